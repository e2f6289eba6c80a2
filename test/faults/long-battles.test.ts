import { join } from 'node:path';
import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { ok, pagesOf, register } from '../support/client.js';
import { movesPlugin } from '../support/moves.js';
import { gamePlugin } from '../support/plugins.js';
import { mtcg } from '../support/processes.js';
import { rig, times } from '../support/rig.js';
import { scratchFolder } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { untilIdle } from '../tournaments/ladders.js';

/** Little more than an idle server needs, so that each of these answers would fill it if it were held whole. */
const SMALL_HEAP = ['--max-old-space-size=100'];
const [BATTLES, MOVES] = [40, 150];
/** One character beyond Latin-1 doubles the memory of the whole text. */
const MOVE = '€'.padEnd(4_000, 'x');

const plugin = movesPlugin({
  wordy: `start: () => ({ Goal: ${MOVES}, sum: 0, next: 0 }), moves: undefined, move: { type: 'string' },
    apply: ({ state }) => usual.apply({ state, move: 1 })`,
  wide: `moves: () => ['x'.repeat(250000)], computerMove: () => 1, turn: () => 0, view: () => 'x'.repeat(60000)`,
});
const selfPlaying = gamePlugin({
  talkative: `play: () => ({ winner: 0, rounds: [{ Said: '€'.padEnd(250000, 'x') }] })`,
});

/** How often a character occurs in an answer, which is never held whole. */
async function countIn(url, character) {
  const answer = await fetch(url);
  expect(answer.status).toBe(200);
  let count = 0;
  for await (const text of answer.body.pipeThrough(new TextDecoderStream()))
    count += text.split(character).length - 1;
  return count;
}

async function smallServer(test) {
  const { spawn, store, expectSound } = await rig(test, QUICK_BACKEND);
  const server = await spawn(['--plugin', plugin, '--plugin', selfPlaying], { nodeFlags: SMALL_HEAP });
  const [admin, ...players] = await times(3, (index) =>
    register(server.url, index === 0 ? 'admin' : undefined),
  );
  return { server, admin, players, store, expectSound };
}

it('a ladder and its final play long battles in a small heap, and several clients read them at once', async (test) => {
  const { server, admin, players, store, expectSound } = await smallServer(test);
  const path = await openWith(admin, { Game: 'wordy', Ladder: true, Battles: BATTLES }, []);
  // Without chance, only the first pair would be played.
  for (const player of players)
    await ok(player.put(`${path}/bot`, `Math.random(); export default () => '${MOVE}';`));
  await untilIdle(admin, path);
  expect((await ok(admin.get(`${path}/matches`)))[0].BattleIds).toHaveLength(BATTLES);
  expect((await runToEnd(admin, path)).Status).toBe('finished');

  const [{ BattleIds }] = await ok(admin.get(`${path}/matches`));
  const wholes = ['record', 'record', 'matches/1?format=json', 'matches/1'].map(
    (target) => `${path}/${target}`,
  );
  const singles = BattleIds.map((id) => `/battles/${id}?format=json`);
  expect(
    await Promise.all([...wholes, ...singles].map((target) => countIn(server.url + target, '€'))),
  ).toEqual([...wholes.map(() => BATTLES * MOVES), ...singles.map(() => MOVES)]);
  const turns = await Promise.all(BattleIds.map((id) => ok(admin.get(`/battles/${id}/turn`))));
  expect(turns).toMatchObject(Array(BATTLES).fill({ Number: MOVES + 1 }));

  await server.stop();
  await expectSound();
  const backup = ['backup', join(scratchFolder(), 'backup'), ...store.flags];
  expect(await mtcg(backup, { nodeFlags: ['--max-old-space-size=60'] })).toMatchObject({
    code: 0,
  });
});

it('a long match of a game that plays itself is read by several clients at once', async (test) => {
  const { server, admin, players } = await smallServer(test);
  const path = await openWith(admin, { Game: 'talkative', Battles: 99 }, players, () => ({ Entry: 1 }));
  await runToEnd(admin, path);
  expect(await times(2, () => countIn(`${server.url}${path}/matches/1?format=json`, '€'))).toEqual([99, 99]);
});

it('a list of large Turns ends early, and leads on to the rest', async (test) => {
  const { players } = await smallServer(test);
  const [one, other] = players;
  await times(80, (index) => ok(players[index % 2].post('/battles?game=wide')));
  const pages = await Promise.all([one, other].map((player) => pagesOf(player, '/battles?status=running')));
  for (const own of pages) expect(new Set(own.flat().map(({ Battle }) => Battle)).size).toBe(40);
  for (const page of pages.flat()) expect(JSON.stringify(page).length).toBeLessThan(4_500_000);
});
