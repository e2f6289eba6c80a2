import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { ok, PASSWORD, playerWithDeck, register, untilWaiting } from '../support/client.js';
import { SECURE, useServer } from '../support/servers.js';
import { QUICK_BACKEND } from './tools.js';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'chromium.exe'].map((name) => join(folder, name)))
  .find(existsSync);

describe.skipIf(!executablePath)('the docs page, in Chromium', () => {
  const site = useServer(QUICK_BACKEND, SECURE);
  let browser;
  let page;
  let complaints;

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  beforeEach(async () => {
    page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    complaints = [];
    // A request that the page's own policy blocks shows only on the console.
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on(
      'request',
      (request) =>
        /^http/.test(request.url()) && !request.url().startsWith(site.url) && complaints.push(request.url()),
    );
    await page.goto(site.url);
  });

  afterEach(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });

  async function open(operationId) {
    const operation = page.locator(`[id^="operations-"][id$="-${operationId}"]`);
    await operation.locator('.opblock-summary-control').click();
    return operation;
  }

  async function execute(operation, body = undefined) {
    if (body) await operation.locator('textarea').fill(JSON.stringify(body));
    await operation.getByRole('button', { name: 'Execute' }).click();
  }

  const answerOf = (operation) => operation.locator('.live-responses-table tbody').innerText();

  async function tryOut(operationId, body = undefined) {
    const operation = await open(operationId);
    await execute(operation, body);
    return answerOf(operation);
  }

  const logIn = ({ name }) => tryOut('logIn', { Username: name, Password: PASSWORD });
  const untilPadlock = (state) => page.locator(`.auth-wrapper .authorize.${state}`).waitFor();

  it('leads to a battle with its examples as they are, and shows the log whole on a phone', async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    expect(await tryOut('register')).toMatch(/^201/);
    expect(await tryOut('logIn')).toMatch(/^200/);
    const battle = await open('battle');
    await execute(battle);
    expect(await answerOf(battle)).toMatch(/^200.*WAR: red vs \(computer\)/s);
    expect(
      await battle.locator('.responses-table:not(.live-responses-table) select').first().inputValue(),
    ).toBe('text/plain');
    expect(await page.locator('.opblock-tag').count()).toBeGreaterThan(1);

    const log = battle.locator('.live-responses-table .highlight-code .microlight');
    const [box, button] = [await log.boundingBox(), await battle.locator('.download-contents').boundingBox()];
    expect(button.y).toBeGreaterThanOrEqual(box.y + box.height);
    expect(box.x + box.width).toBeLessThanOrEqual(360);
    expect(await log.evaluate((element) => getComputedStyle(element).wordBreak)).toBe('normal');
  });

  it('keeps a login through a reload, and drops it with a logout', async () => {
    await logIn(await register(site.url));
    await page.reload();
    await untilPadlock('locked');
    expect(await tryOut('getWallet')).toMatch(/^200.*"Coins": 20/s);
    expect(await tryOut('logOut')).toMatch(/^200/);
    await untilPadlock('unlocked');
    await page.reload();
    await untilPadlock('unlocked');
  });

  it('withdraws a battle request with Cancel, and gets the media type that is chosen', async () => {
    const player = await playerWithDeck(site.admin);
    await logIn(player);
    const battle = await open('battle');
    await execute(battle, { wait: 600 });
    await untilWaiting(site.url, 1);
    await battle.getByRole('button', { name: 'Cancel' }).click();
    await untilWaiting(site.url, 0);
    expect(await ok(player.get('/battles'))).toEqual([]);

    const deck = await open('getDeck');
    await deck.locator('.responses-table select').first().selectOption('text/plain');
    await execute(deck);
    expect(await answerOf(deck)).toContain(`Deck of ${player.name}`);
  });
});
