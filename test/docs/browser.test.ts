import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { PASSWORD, register } from '../support/client.js';
import { SECURE, useServer } from '../support/servers.js';
import { QUICK_BACKEND } from './tools.js';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'chromium.exe'].map((name) => join(folder, name)))
  .find(existsSync);

const site = useServer(QUICK_BACKEND, SECURE);

async function tryOut(page, operationId, body = undefined) {
  const operation = page.locator(`[id^="operations-"][id$="-${operationId}"]`);
  await operation.locator('.opblock-summary-control').click();
  if (body) await operation.locator('textarea').fill(JSON.stringify(body));
  await operation.getByRole('button', { name: 'Execute' }).click();
  return operation.locator('.live-responses-table tbody').innerText();
}

it('/docs logs a person in and makes their calls, with no outside host', async ({ skip }) => {
  skip(!executablePath, 'chromium is not on the PATH');
  await register(site.url, 'red');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(80_000);
  const complaints = [];
  // A request that the page's own policy blocks shows only on the console.
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.route(
    (url) => url.origin !== site.url,
    (route) => {
      complaints.push(route.request().url());
      return route.abort();
    },
  );

  await page.goto(`${site.url}/docs`);
  expect(await tryOut(page, 'logIn', { Username: 'red', Password: PASSWORD })).toMatch(/^200/);
  expect(await tryOut(page, 'getWallet')).toMatch(/^200.*"Coins": 20/s);
  expect(await page.locator('.opblock-tag').count()).toBeGreaterThan(1);
  expect(complaints).toEqual([]);
}, 180_000);
