import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { PASSWORD } from '../support/client.js';
import { eventually } from '../support/rig.js';
import { apiWordsIn } from './api-words.js';

export function findProgram(...names) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

/** The headless shell is Chromium without windows and toolbars, so it opens a page for a third of the work. */
export const executablePath =
  findProgram('chromium-headless-shell') ?? findProgram('chromium', 'chromium-browser', 'chromium.exe');

export const inChromium = describe.skipIf(!executablePath);

export const PHONE = { viewport: { width: 390, height: 844 }, colorScheme: 'dark' };
export const SMALL_PHONE = { viewport: { width: 360, height: 740 } };
/** Would load a picture, and run, if it became markup. */
export const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

/**
 * One Chromium for a suite. It gives `visit`, which opens an address in a profile of its own, logged in as
 * `player` if given. A test fails on an error in a page, on anything that the page's policy blocks,
 * and on a message in the API's language.
 */
export function useBrowser() {
  const complaints = [];
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(complaints.splice(0)).toEqual([]);
  });

  return async function visit(url, address, player = undefined, options = {}) {
    const value = JSON.stringify(player && { username: player.name, token: player.token });
    const origins = player ? [{ origin: url, localStorage: [{ name: 'mtcg.session', value }] }] : [];
    const context = await browser.newContext({
      reducedMotion: 'reduce',
      ...options,
      storageState: { cookies: [], origins },
    });
    context.setDefaultTimeout(30_000);
    context.on('weberror', (error) => complaints.push(error.error().message));
    context.on('console', (message) => {
      // Chromium reports every refusal of the API as an error.
      if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
        complaints.push(message.text());
    });
    await context.exposeFunction('heard', (text) => apiWordsIn(text).length > 0 && complaints.push(text));
    await context.addInitScript(reportMessages);
    return openTab(context, `${url}/#/${address}`);
  };
}

/** Runs in the page. */
function reportMessages() {
  const reported = new Set();
  new MutationObserver(() => {
    for (const { textContent } of document.querySelectorAll('.problem, .toast, .empty'))
      if (!reported.has(textContent)) reported.add(textContent) && window.heard(textContent);
  }).observe(document, { childList: true, subtree: true, characterData: true });
}

/** Without a window, Chromium shows every tab. */
export function hide(page, isHidden = true) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  }, isHidden);
}

/** A page, with the few things that a user does on one. */
export async function openTab(context, href) {
  const page = await context.newPage();
  await page.goto(href);
  const named = (role, name, within = page) => within.getByRole(role, { name, exact: true });
  const field = (label) => page.getByLabel(label, { exact: true });
  return Object.assign(page, {
    field,
    button: (name, within) => named('button', name, within),
    push: (name, within) => named('button', name, within).click(),
    follow: (name) => named('link', name).first().click(),
    open: (address) => page.goto(new URL(`#/${address}`, href).href),
    sees: (text) => page.getByText(text).first().waitFor(),
    row: (text) => page.getByRole('row').filter({ hasText: text }),
    choose: (label, text) => field(label).selectOption({ label: text }),
    confirm: (name) => named('button', name, page.getByRole('dialog')).click(),
    async enter(values) {
      for (const [label, value] of Object.entries(values)) await field(label).fill(String(value));
    },
    async logIn(name, password = PASSWORD, button = 'Log in') {
      await named('heading', button).waitFor();
      await page.enter({ Username: name, Password: password });
      await page.push(button);
    },
  });
}

/** Waits until the texts of all that match are as expected. */
export function expectTexts(locator, expected) {
  return eventually(async () =>
    expect((await locator.allTextContents()).map((text) => text.trim())).toEqual(expected),
  );
}

/** The name and the text of the file that a button saves. */
export async function download(page, button) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.push(button)]);
  return { name: saved.suggestedFilename(), text: readFileSync(await saved.path(), 'utf8') };
}

export function fileOf(name, content) {
  return { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) };
}

/** axe finds nothing serious on the screen as it is, and nothing is wider than the window. */
export async function expectAccessible(page) {
  await page.getByText('Loading…').first().waitFor({ state: 'detached' });
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const faults = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)
      .concat(document.documentElement.scrollWidth > innerWidth ? ['too wide'] : []);
  });
  expect(faults, page.url()).toEqual([]);
}
