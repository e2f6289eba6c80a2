import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battleWith, ok, register } from '../support/client.js';
import { meet, movesPlugin, playAll } from '../support/moves.js';
import { gamePlugin } from '../support/plugins.js';
import { rig } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { untilIdle } from '../tournaments/ladders.js';

/** The higher entry wins. `worth` is what an entry counts for. */
const higher = (worth, options) =>
  gamePlugin(
    {
      higher: `play({ entries }) { const [a, b] = entries.map(${worth}); return { winner: a > b ? 0 : 1, rounds: [], scores: [a, b] }; }`,
    },
    options,
  );
const [FIRST, REWORDED, ONLY_SEVEN_DIFFERS] = [
  '(x) => x',
  '(entry) => entry + 0',
  '(x) => (x === 7 ? 0 : x)',
];
const counting = (factor) =>
  movesPlugin({ counting: `apply: ({ state, move }) => usual.apply({ state, move: move * ${factor} })` });

const fight = (players, ...entries) =>
  battleWith('higher', ...players.map((player, index) => [player, entries[index]]));
const open = (admin, players, settings) =>
  openWith(admin, { Game: 'higher', ...settings }, players, (index) => ({ Entry: [7, 3][index] }));

/** Has a server with this plugin store what `play` makes. Gives a way to start the next. */
async function storeWith(test, plugin, play, backend = QUICK_BACKEND) {
  const { serve, sql } = await rig(test, backend);
  const server = await serve({ plugins: [plugin] });
  const { url } = server;
  await play(await register(url, 'admin'), [await register(url), await register(url)]);
  await server.close();
  return { sql, start: async (...plugins) => (await serve({ plugins })).close() };
}

it('a start is refused if an older battle comes out differently, until the plugin has a new version', async (test) => {
  const { start } = await storeWith(test, higher(FIRST), async (_, players) => {
    await fight(players, 7, 3);
    await fight(players, 1, 2);
  });
  await expect(start(higher(ONLY_SEVEN_DIFFERS))).rejects.toThrow(
    /trial has changed under its version 1: battle .* a new "version"/,
  );
  await start(higher(REWORDED));
  await start(higher(FIRST), higher(ONLY_SEVEN_DIFFERS, { version: '2' }));
});

it.for([
  ['a tournament', async (admin, players) => runToEnd(admin, await open(admin, players))],
  ['a ladder', async (admin, players) => untilIdle(admin, await open(admin, players, { Ladder: true }))],
])('a start is refused if only the scores of %s come out differently', async ([, play], test) => {
  const { start } = await storeWith(test, higher(FIRST), play);
  await expect(start(higher('(x) => x + 1'))).rejects.toThrow('match 1 of tournament');
  await start(higher(REWORDED));
});

it.for(['runs', 'has ended'])(
  'a start is refused if a battle with moves that %s comes out differently',
  async (state, test) => {
    const { start } = await storeWith(test, counting('1'), async (_, players) => {
      const battle = await meet(...players, 'counting');
      await playAll(battle, [1, 2]);
      if (state === 'has ended') await ok(players[0].post(`${battle.path}/resign`));
    });
    await expect(start(counting('2'))).rejects.toThrow('now comes out differently');
    await start(counting('1.0'));
  },
);

onPostgres('a store of an earlier release', () => {
  it('opens though its rules had changed before its last battle, and is guarded from then on', async (test) => {
    const play = async (_, players) => [await fight(players, 7, 3), await fight(players, 1, 2)];
    const { start, sql } = await storeWith(test, higher(FIRST), play, 'postgres');
    await sql('delete from plugin_checks');
    await expect(start(higher('(x) => -x'))).rejects.toThrow('has changed');
    await start(higher(ONLY_SEVEN_DIFFERS));
    await start(higher(`${ONLY_SEVEN_DIFFERS} + 0`));
    await expect(start(higher('(x) => (x === 2 ? 0 : x)'))).rejects.toThrow('has changed');
  });
});
