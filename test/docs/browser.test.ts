import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { executablePath } from '../site/browser.js';
import { ok, PASSWORD, playerWithDeck, register, stock, untilWaiting } from '../support/client.js';
import { SECURE, useServer } from '../support/servers.js';
import { QUICK_BACKEND } from './tools.js';

describe.skipIf(!executablePath)('the docs page, in Chromium', () => {
  const site = useServer(QUICK_BACKEND, SECURE);
  const classic = useServer(QUICK_BACKEND);
  let browser;
  let page;
  let complaints;

  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath,
      // A player's browser keeps a page that was left, and its connections with it.
      args: ['--disable-gpu', '--disable-quic', '--enable-bfcache'],
      ignoreDefaultArgs: ['--disable-back-forward-cache'],
    });
  });
  afterAll(() => browser?.close());

  beforeEach(async () => {
    page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    complaints = [];
    // A request that the page's own policy blocks shows only on the console.
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('request', (request) => {
      const url = request.url();
      if (/^http/.test(url) && !url.startsWith(site.url) && !url.startsWith(classic.url))
        complaints.push(url);
    });
    await page.goto(`${site.url}/docs`);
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

  const press = (operation, name) => operation.getByRole('button', { name, exact: true }).click();

  async function execute(operation, body = undefined) {
    if (body) await operation.locator('textarea').fill(JSON.stringify(body));
    await press(operation, 'Execute');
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

  it('works for a name beyond ASCII, with a login or a pasted token', async () => {
    await page.goto(`${classic.url}/docs`);
    await logIn(await register(classic.url, 'Łukasz'));
    const wallet = await open('getWallet');
    await execute(wallet);
    expect(await answerOf(wallet)).toMatch(/^200/);

    await register(classic.url, 'Jörg');
    for (const token of ['Łukasz-mtcgToken', '%C5%81ukasz-mtcgToken', 'Jörg-mtcgToken']) {
      await press(wallet, 'Clear');
      await page.locator('.auth-wrapper .authorize').click();
      const dialog = page.locator('.modal-ux');
      await dialog.getByText('Logout').click();
      await dialog.locator('input').fill(token);
      await dialog.locator('button.authorize').click();
      await press(dialog, 'Close');
      await execute(wallet);
      expect(await answerOf(wallet), token).toMatch(/^200/);
    }

    const battle = await open('battle');
    await battle.getByPlaceholder('Idempotency-Key').fill('żółw');
    await execute(battle, { game: 'war', computer: 'now' });
    expect(await answerOf(battle)).toMatch(/^200/);
  });

  it('withdraws a battle request that is dropped in any way', async () => {
    await logIn(await register(site.url));
    const battle = await open('battle');
    await execute(battle, { game: 'war', computer: 'now' });
    await answerOf(battle);
    async function dropWith(drop) {
      await execute(battle, { game: 'war', wait: 600 });
      await untilWaiting(site.url, 1);
      await drop();
      await untilWaiting(site.url, 0);
    }

    await dropWith(() => press(battle, 'Clear'));
    await dropWith(() => press(battle, 'Reset'));
    expect(await answerOf(battle)).toContain('You cancelled this call.');
    await dropWith(() => press(battle, 'Cancel'));
    await press(battle, 'Try it out');
    await dropWith(() => page.goto(site.url));
  });

  it('buys one package with a double click or a held key, and another with the next press', async () => {
    const player = await register(site.url);
    for (let count = 0; count < 4; count++) await stock(site.admin);
    await logIn(player);
    const purchase = await open('buyPackage');
    const button = purchase.getByRole('button', { name: 'Execute' });
    let calls = 0;
    page.on('request', (request) => request.url().includes('/transactions/packages') && calls++);

    async function expectPackages(count) {
      await expect.poll(() => ok(player.get('/cards')), { timeout: 20_000 }).toHaveLength(5 * count);
      expect(await answerOf(purchase)).toMatch(/^20/);
      await expect.poll(() => button.isEnabled(), { timeout: 20_000 }).toBe(true);
      expect(calls).toBe(count);
    }
    // A server on the same machine answers between the two clicks.
    async function doubleClick(share, count) {
      const { width, height } = await button.boundingBox();
      await button.click({ position: { x: width * share, y: height / 2 } });
      await expectPackages(count);
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      await expectPackages(count);
    }

    // The first answer puts Clear where the right half of Execute was.
    await doubleClick(0.75, 1);
    await doubleClick(0.5, 2);
    for (const _press of ['first', 'repeated']) {
      await button.focus();
      await page.keyboard.down('Enter');
      await expectPackages(3);
    }
  });

  it('gets the media type that is chosen', async () => {
    const player = await playerWithDeck(site.admin);
    await logIn(player);
    const deck = await open('getDeck');
    await deck.locator('.responses-table select').first().selectOption('text/plain');
    await execute(deck);
    expect(await answerOf(deck)).toContain(`Deck of ${player.name}`);
  });
});
