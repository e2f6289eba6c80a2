import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { battleWith, ok, outcome, playerWithDeck, register, via } from '../support/client.js';
import { GREMLINS, gamePlugin, gremlinPlugin, pluginFile } from '../support/plugins.js';
import { enrol, expectBattle, OPEN_TICKETS, rig, times } from '../support/rig.js';
import { onPostgres, scratchFolder } from '../support/stores.js';

/** The higher number wins in version 1, and the lower in version 2. */
const [V1, V2] = ['>', '<'].map((sign, index) =>
  gamePlugin(
    {
      duel: `play: ({ entries: [a, b] }) => ({ winner: a ${sign} b ? 0 : 1, rounds: [{ Text: '${sign}' }] })`,
    },
    { version: String(index + 1) },
  ),
);

function gremlins(version, factor) {
  const source = readFileSync(
    gremlinPlugin(`return { code: 'mischief', text: 'Mischief', factor: ${factor} };`),
    'utf8',
  );
  return pluginFile(source.replace('1.0.0', version));
}

onPostgres('two versions of a plugin', () => {
  it('let the last play and the other replay, and a game that is gone keeps its results', async (test) => {
    const { serve, expectSound } = await rig(test);
    const first = await serve({ plugins: [V1] });
    const [red, blue] = await times(2, () => register(first.url));
    const duelOn = async ({ url }) =>
      ok((await battleWith('duel', [via(url, red), 2], [via(url, blue), 1]))[0]);
    const recordOn = ({ url }, { Id }) => ok(via(url, red).get(`/battles/${Id}?format=json`));
    const old = await duelOn(first);
    await first.close();

    const both = await serve({ plugins: [V1, V2] });
    const rebalanced = await duelOn(both);
    expect([old, rebalanced]).toMatchObject([
      { Winner: red.name, Plugins: [{ Version: '1' }] },
      { Winner: blue.name, Plugins: [{ Version: '2' }] },
    ]);
    expect([await recordOn(both, old), await recordOn(both, rebalanced)]).toEqual([old, rebalanced]);
    const board = await ok(via(both.url, red).get('/scoreboard?game=duel'));

    const unavailable = (reason) => ({ ...old, Rounds: null, Unavailable: expect.stringContaining(reason) });
    expect(await recordOn(await serve({ plugins: [V2] }), old)).toEqual(
      unavailable('trial 1; version 2 is loaded'),
    );
    const without = await serve();
    expect(await recordOn(without, old)).toEqual(unavailable('trial 1; load it with --plugin'));
    expect(await ok(via(without.url, red).get('/scoreboard?game=duel'))).toEqual(board);
    expect(await ok(via(without.url, red).get('/stats?game=duel'))).toMatchObject({ Wins: 1, Losses: 1 });
    expect(await outcome(via(without.url, red).post('/battles?game=duel'))).toBe('400 invalid_parameter');
    await expectSound();

    const file = join(scratchFolder(), 'record.json');
    writeFileSync(file, JSON.stringify(old));
    expect(await succeeds(['replay', file, '--plugin', V1, '--plugin', V2])).toContain(`${red.name} wins`);
    expect(await complaintOf(['replay', file, '--plugin', V2])).toContain('version 2 is loaded');
  });

  it('do the same for species', async (test) => {
    const { serve } = await rig(test);
    const [strong, weak] = [gremlins('1.0.0', 100), gremlins('2.0.0', 0)];
    const first = await serve({ plugins: [strong] });
    const [admin, rival] = await enrol(first.url, 1);
    const owner = await playerWithDeck(admin, GREMLINS);
    const path = `/battles/${await expectBattle(owner, rival)}`;
    const log = await ok(owner.get(path));

    const { url } = await serve({ plugins: [strong, weak] });
    await first.close();
    expect(await ok(via(url, owner).get(path))).toBe(log);
    const id = await expectBattle(via(url, owner), via(url, rival));
    expect(await ok(via(url, owner).get(`/battles/${id}?format=json`))).toMatchObject({
      Winner: rival.name,
      Plugins: [{ Version: '2.0.0' }],
    });
  });

  it('on two servers keep their players apart, and give those who meet the same battle', async (test) => {
    const { serve, untilCount } = await rig(test);
    const [older, newer, alsoNewer] = await times(3, (index) =>
      serve({ plugins: index === 0 ? [V1] : [V1, V2] }),
    );
    const [red, blue, green] = await times(3, () => register(older.url));
    const ask = ({ url }, player, Entry, wait) =>
      via(url, player).post('/battles', { game: 'duel', Entry, wait });
    const waiting = [ask(older, red, 2, 600), ask(newer, blue, 1, 600)];
    await untilCount(OPEN_TICKETS, 2);

    expect(await ok(ask(alsoNewer, green, 3, 0))).toBe(await ok(waiting[1]));
    expect(await outcome(ask(alsoNewer, green, 3, 0))).toBe('409 no_opponent');
    expect(await ok(ask(older, green, 3, 0))).toBe(await ok(waiting[0]));
  });

  it('that differ though they claim one version never show two players different battles', async (test) => {
    const { serve } = await rig(test);
    const impostor = pluginFile(readFileSync(V2, 'utf8').replace("version: '2'", "version: '1'"));
    const servers = await times(2, (index) => serve({ plugins: [[V1, impostor][index]] }));
    const players = await times(2, (index) => register(servers[index].url));
    const records = await Promise.all((await battleWith('duel', [players[0], 2], [players[1], 1])).map(ok));
    const [played, other] = records[0].Rounds ? records : records.toReversed();
    expect(other).toEqual({
      ...played,
      Rounds: null,
      Unavailable: expect.stringContaining('no longer give'),
    });
  });
});
