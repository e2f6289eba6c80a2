import puppeteer from 'puppeteer-core';
import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { ok, PASSWORD, register } from '../support/client.js';
import { meet, move, movesPlugin, playAll } from '../support/moves.js';
import { eventually, times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { findProgram } from './browser.js';
import { openLadder } from './contest.js';

const executablePath = findProgram('firefox-esr', 'firefox');
/** Firefox refuses the 201st change of an address within ten seconds. */
const MOVES = 300;
const LONG = `start: () => ({ Goal: ${MOVES}, sum: 0, next: 0 }), board: ({ Sum }) => ({ rows: [[String(Sum)]] })`;

describe.skipIf(!executablePath)('the site in Firefox', () => {
  const site = useServer(QUICK_BACKEND, { ...SECURE, plugins: [movesPlugin({ long: LONG })] });

  it("logs in, plays a move, tries a bot and drags a long replay's slider", { timeout: 180_000 }, async ({
    onTestFinished,
  }) => {
    const players = await times(2, () => register(site.url));
    const long = await meet(...players, 'long');
    const [browser] = await Promise.all([
      puppeteer.launch({ browser: 'firefox', executablePath, timeout: 90_000 }),
      playAll(long, Array(MOVES).fill(1)),
    ]);
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.setViewport({ width: 1280, height: 900 });
    const open = (address) => page.evaluate((hash) => location.assign(hash), `#${address}`);
    const sees = (text) =>
      page.waitForFunction((wanted) => document.body.textContent.includes(wanted), {}, text);

    const { path, seats } = await meet(...players);
    await page.goto(`${site.url}/#/login?next=${encodeURIComponent(`#${path}`)}`);
    await page.locator('[name=Username]').fill(seats[0].name);
    await page.locator('[name=Password]').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await page.locator('.board [data-move="4"]').click();
    await sees(`${seats[1].name} to move`);
    await ok(move(seats[1], path, 2, 4));
    await page.waitForSelector('.piece.yellow.changed');

    await open(`${await openLadder(site.admin)}/entry`);
    await page.locator('>>> .cm-content').click();
    await page.keyboard.down('Control');
    await page.keyboard.press('a');
    await page.keyboard.up('Control');
    await page.keyboard.type('export default turn => console.log(6 * 7, turn.seat) ?? turn.moves[0];');
    await page.locator('button::-p-text(Try)').click();
    await sees('Your try against (computer)');
    await page.waitForSelector('.output ::-p-text(42 0)');

    await open(long.path);
    await sees(`Move ${MOVES} of ${MOVES}`);
    const slider = await page.$('[type=range]');
    const { x, y, width, height } = await slider.boundingBox();
    await page.mouse.move(x + width - 4, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x, y + height / 2, { steps: MOVES });
    await page.mouse.up();
    await sees(`Move 0 of ${MOVES}`);
    expect(await page.$eval('.sign', (cell) => cell.textContent)).toBe('0');
    await eventually(async () => expect(await page.evaluate(() => location.hash)).toMatch(/step=0$/));
    expect(errors).toEqual([]);
  });
});
