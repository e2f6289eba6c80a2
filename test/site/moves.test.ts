import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, ok, register, untilWaiting } from '../support/client.js';
import { pluginFile } from '../support/plugins.js';
import { rig } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { expectAccessible, expectTexts, inChromium, MARKUP, PHONE, useBrowser } from './browser.js';

/** Two games of four moves. One lists its moves, and has markup wherever a game can put text. The other has a schema. */
const GAMES = `
const markup = ${JSON.stringify(MARKUP)};
const common = {
  start: () => [],
  turn: (made) => (made.length < 4 ? made.length % 2 : null),
  apply: ({ state, move }) => [...state, move],
  winner: () => null,
  view: ({ state }) => state,
};
export default { name: 'trial', version: '1', games: [
  { ...common, name: 'words', description: markup, moves: () => [markup, 'pass'],
    board: () => ({ rows: [[markup, { text: 'pass', colour: 'green', move: 'pass' }, null]], caption: markup }) },
  { ...common, name: 'bids', description: 'Bid.', move: { type: 'integer' }, computerMove: () => 99 },
] };`;

inChromium('a game with moves on the site', () => {
  const visit = useBrowser();
  const untilMyMove = (page, number) =>
    page
      .locator('main', { hasText: `move ${number}` })
      .locator('.to-move.mine')
      .waitFor();
  const column = (page, number) => page.locator(`.board [data-move="${number}"]`).first();

  it.for([
    ['classic', {}],
    ['secure', SECURE],
  ])('goes on through a restart, with %s tokens', async ([, options], context) => {
    const { serve } = await rig(context, QUICK_BACKEND);
    let server = await serve({ ...options, public: true });
    const { url } = server;
    const restart = async (meanwhile) => {
      await server.close();
      await meanwhile();
      server = await serve({ ...options, public: true, port: Number(new URL(url).port) });
    };
    const players = [await register(url, 'Łukasz'), await register(url, 'Jörg')];
    const pages = [
      await visit(url, 'play/connect4', players[0], PHONE),
      await visit(url, 'play/connect4', players[1]),
    ];

    await pages[0].push('Play');
    await untilWaiting(url, 1);
    await restart(() => pages[0].sees('Cut off from the server.'));
    await pages[1].push('Play');
    for (const page of pages) await page.locator('.to-move').waitFor();
    const [turn] = await ok(client(url, encodeURIComponent(players[0].token)).get('/battles?status=running'));
    const [first, second] = turn.Seat === 0 ? pages : pages.toReversed();
    const watcher = await visit(url, `battles/${turn.Battle}`);
    const move = async (page, number, chosen) => {
      await untilMyMove(page, number);
      await column(page, chosen).click();
    };

    await expectAccessible(first);
    await move(first, 1, 1);
    await move(second, 2, 2);
    await untilMyMove(first, 3);
    await restart(async () => {
      await column(first, 1).click();
      await first.sees('Sending your move…');
      await watcher.sees('Cut off from the server.');
    });
    await move(second, 4, 2);
    await first.reload();
    await move(first, 5, 1);
    await move(second, 6, 2);
    await expectTexts(watcher.locator('.piece'), ['red', 'yellow', 'red', 'yellow', 'red', 'yellow']);
    expect(await watcher.getByRole('timer').allTextContents()).toEqual(
      Array(2).fill(expect.stringMatching(/^[45]:\d\d$/)),
    );
    await move(first, 7, 1);

    for (const page of [first, second, watcher]) await page.sees(`${turn.Players[0]} wins`);
    expect(await watcher.getByText('Cut off').count()).toBe(0);
    await watcher.push('First');
    await watcher.push('Next');
    await expectTexts(watcher.locator('.piece'), ['red']);
    await expectAccessible(watcher);
  });

  describe('against the computer', () => {
    const site = useServer(QUICK_BACKEND, { plugins: [pluginFile(GAMES)] });
    async function begin(game) {
      const page = await visit(site.url, `play/${game}?rival=computer`, await register(site.url));
      await page.push('Play');
      await untilMyMove(page, '');
      return page;
    }

    it('is played by keyboard, runs its clock, is found again and can be resigned', async () => {
      const page = await begin('connect4');
      const clock = page.locator('.active .clock');
      const shown = await clock.textContent();
      await expect.poll(() => clock.textContent(), { timeout: 20_000 }).not.toBe(shown);
      const discs = await page.locator('.piece').count();
      await page.getByRole('region', { name: 'Board' }).focus();
      for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
      await untilMyMove(page, discs + 3);
      await page.locator('.board [data-move="2"]:focus').waitFor();

      await page.follow('Games');
      await page.sees('Your running battles');
      await expectAccessible(page);
      await page.follow('Your move against (computer) in Connect Four');
      await page.push('Resign');
      await page.confirm('Resign');
      await page.sees('by resignation');
    });

    it("shows a plugin's text as text, and plays a listed move", async () => {
      const page = await begin('words');
      await expectTexts(page.locator('caption, .sign, .moves button'), [MARKUP, MARKUP, MARKUP, 'pass']);
      await expectAccessible(page);
      const isSecond = (await page.locator('.heading').textContent()).includes('move 2');
      await page.push(MARKUP);
      await untilMyMove(page, isSecond ? 4 : 3);
      await page.push('pass green: play pass');
      await page.sees('Draw');
      expect(await page.locator('.move-list').textContent()).toContain(MARKUP);
    });

    it('takes a typed move where the game lists none', async () => {
      const page = await begin('bids');
      await page.enter({ 'Your move, as JSON': '"seven"' });
      await page.push('Play');
      await page.getByRole('alert').waitFor();
      await page.enter({ 'Your move, as JSON': '7' });
      await page.push('Play');
      await page.sees('7, 99');
    });
  });
});
