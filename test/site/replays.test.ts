import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battle, ok, playerWithDeck, register, STRONG, untilWaiting, WEAK } from '../support/client.js';
import { FOUR_DOWN, meet, move, movesPlugin, playAll } from '../support/moves.js';
import { DILEMMA, KUHN } from '../support/plugins.js';
import { eventually, times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { expectAccessible, expectTexts, inChromium, SMALL_PHONE, useBrowser } from './browser.js';
import { LEFTMOST, openLadder, RIGHTMOST, sendBot } from './contest.js';

const TIT_FOR_TAT = { First: 'C', CC: 'C', CD: 'D', DC: 'C', DD: 'D' };
/** 40 of its boards are more than one page. */
const LARGE = `start: () => ({ Goal: 40, sum: 0, next: 0 }),
  board: ({ Sum }) => ({ rows: [[String(Sum)]], caption: ' '.repeat(200_000) })`;

inChromium('a battle on the site', () => {
  const visit = useBrowser();
  const plugins = [KUHN, DILEMMA, movesPlugin({ large: LARGE })];
  const site = useServer(QUICK_BACKEND, { ...SECURE, plugins });
  const newBattle = async (game) => meet(...(await times(2, () => register(site.url))), game);
  const isInWindow = (locator) =>
    locator.evaluate((element) => {
      const { top, left, right, bottom } = element.getBoundingClientRect();
      return top >= 0 && left >= 0 && right <= innerWidth && bottom <= innerHeight;
    });

  it('gives each name its colour, marks the last move and the winning line, and fits a phone', async () => {
    const played = await newBattle();
    const { path, seats } = played;
    const page = await visit(site.url, path.slice(1), seats[1], SMALL_PHONE);
    await expectTexts(page.locator('.seats li:has(.dot.red) .player'), [seats[0].name]);
    await expectTexts(page.locator('.seats small'), ['Red', 'Yellow, you']);
    await ok(move(seats[0], path, 1, 1));
    await expectTexts(page.locator('.changed'), ['red']);
    await expectAccessible(page);
    expect(await isInWindow(page.locator('.board tbody'))).toBe(true);

    for (const [index, column] of [...FOUR_DOWN.entries()].slice(1))
      await ok(move(seats[index % 2], path, index + 1, column));
    await page.sees('Move 7 of 7');
    await expectTexts(page.locator('.movers > span'), [`${seats[0].name} Red`, `${seats[1].name} Yellow`]);
    await expectTexts(page.locator('.marked'), Array(4).fill('red'));
    await page.follow('Play again').then(() => page.goBack());
    await page.sees('Move 7 of 7');
    expect(await isInWindow(page.locator('.board tbody'))).toBe(true);
    await expectAccessible(page);
    await page.push('Previous');
    await expectTexts(page.locator('.marked, .changed'), ['yellow']);
  });

  it("keeps the board of a ladder's battle on a phone's screen too", async () => {
    const path = await openLadder(site.admin);
    for (const bot of [LEFTMOST, RIGHTMOST]) await sendBot(await register(site.url), path, bot);
    const [{ BattleIds }] = await ok(site.anyone.get(`${path}/matches`));
    const page = await visit(site.url, `battles/${BattleIds[1]}`, undefined, SMALL_PHONE);
    await page.getByRole('region', { name: 'Match' }).waitFor();
    expect(await isInWindow(page.locator('.board tbody'))).toBe(true);
    const { Players } = await ok(site.anyone.get(`/battles/${BattleIds[1]}?format=json`));
    await expectTexts(page.locator('.movers > span:has(.dot.red) > bdi'), [Players[0].Username]);
  });

  it("calls a plugin's seats as its game does", async () => {
    const { path, seats } = await newBattle('kuhn');
    const page = await visit(site.url, path.slice(1), seats[1]);
    await expectTexts(page.locator('.seats small'), ['Opener', 'Dealer, you']);
    await expectTexts(page.locator('.board td:first-child'), ['Opener', 'Dealer']);
  });

  it('reads its positions together, and changes the address seldom under a slider', async () => {
    const played = await newBattle();
    await playAll(played, FOUR_DOWN);
    const page = await visit(site.url, 'friends', played.seats[0]);
    const reads = [];
    page.on('request', (request) => request.url().includes(`${played.path}/turn`) && reads.push(request));
    await page.open(played.path.slice(1));
    await page.sees('Move 7 of 7');
    const changes = await page.getByRole('slider').evaluate((slider) => {
      let count = 0;
      navigation.addEventListener('navigate', () => count++);
      for (let step = 0; step <= 500; step++) {
        slider.value = step % 7;
        slider.dispatchEvent(new Event('input'));
      }
      return count;
    });
    expect(changes).toBe(3);
    await page.sees('Move 3 of 7');
    await expectTexts(page.locator('.piece'), ['red', 'red', 'yellow']);
    await page.waitForURL(/step=3$/);
    expect(reads).toHaveLength(1);
  });

  it('keeps its counter with its board while the server is slow', async () => {
    const played = await newBattle('large');
    await playAll(played, Array(40).fill(1));
    const page = await visit(site.url, `${played.path.slice(1)}?step=40`, played.seats[0]);
    const shown = page.locator('.stepper label, .sign');
    await expectTexts(shown, ['40', 'Move 40 of 40']);
    await page.open(`${played.path.slice(1)}?step=2`);
    await page.reload();
    await expectTexts(shown, ['2', 'Move 2 of 40']);

    const held = [];
    await page.route('**/turns?*', (route) => held.push(route));
    await page.push('Last');
    await eventually(() => expect(held).not.toEqual([]));
    await expectTexts(shown, ['2', 'Move 2 of 40']);
    await page.unroute('**/turns?*');
    await expectTexts(shown, ['40', 'Move 40 of 40']);
  });

  it('says why a round of cards was won, in letters that a phone can show', async () => {
    const [strong, weak] = [await playerWithDeck(site.admin, STRONG), await playerWithDeck(site.admin, WEAK)];
    // Only in the first round is it certain which cards meet, because a captured card may be drawn later.
    const firstRound = `battles/${(await battle(strong, weak)).Id}?step=1`;
    const page = await visit(site.url, firstRound, strong, SMALL_PHONE);
    await page.sees(`${strong.name} takes the round, and captures Water Troll.`);
    await page.sees('Fire Troll deals more damage');
    await page.push('Last');
    await page.sees(`${strong.name} now holds all the cards, and wins.`);
    const sizes = await page
      .locator('.card :is(b, small)')
      .evaluateAll((all) => all.map((text) => Number.parseFloat(getComputedStyle(text).fontSize)));
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(12);
    await expectAccessible(page);
  });

  it("takes a table of choices, and shows a plugin's entries and rounds with no JSON", async () => {
    const players = await times(2, () => register(site.url));
    const page = await visit(site.url, 'play/dilemma', players[0]);
    await page.choose('First', 'D');
    await expectAccessible(page);
    await page.push('Play');
    await untilWaiting(site.url, 1);
    await ok(players[1].post('/battles?game=dilemma', { Entry: TIT_FOR_TAT }));
    await expectTexts(page.getByRole('columnheader'), ['#', 'Moves', 'Points']);
    await expectTexts(page.locator('.panel', { hasText: `Entry of ${players[0].name}` }).locator('dd'), [
      ...'DCDCD',
    ]);
    expect(await page.locator('main').textContent()).not.toMatch(/["{[]/);
    await expectAccessible(page);
  });
});
