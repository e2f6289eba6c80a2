import { expect, it, vi } from 'vitest';
import { BattlePool } from '../../src/workers/pool.js';
import { client, ok, register, via } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { gamePlugin, pluginFile } from '../support/plugins.js';
import { eventually, rig, times } from '../support/rig.js';
import { openSocket } from '../support/sockets.js';
import { onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';

/** A battle takes `ms` of its thread, since a plugin's is played twice. */
const slowGame = (ms) =>
  gamePlugin({
    slow: `play() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms / 2}); return { winner: 0, rounds: [] }; }`,
  });

async function cast(url, count) {
  return [await register(url, 'admin'), await times(count, () => register(url))];
}

onPostgres('a tournament', () => {
  it('fails after three tries when its pairing overruns, and goes on when it no longer does', async (test) => {
    const { serve } = await rig(test);
    const [admin, players] = await cast((await serve()).url, 4);
    const path = await openWith(admin, { Format: 'swiss' }, players);
    const [{ runLong }, endless] = [BattlePool.prototype, pluginFile('export function pair() { for (;;); }')];
    const tasks = vi
      .spyOn(BattlePool.prototype, 'runLong')
      .mockImplementation(function (name, task, runsPlugins, file) {
        return runLong.call(this, name, task, runsPlugins, name === 'pair' ? endless : file);
      });
    test.onTestFinished(() => tasks.mockRestore());
    expect(await runToEnd(admin, path)).toMatchObject({
      Status: 'failed',
      Failure: { Match: null, Players: [], Reason: expect.stringContaining('3 tries made no progress') },
    });
    expect(tasks).toHaveBeenCalledTimes(3);
    tasks.mockRestore();
    expect((await runToEnd(admin, path)).Status).toBe('finished');
  });

  it.concurrent.for([
    [3, 'finished'],
    [100, 'failed'],
  ])('without plugins, after %i tries that outages have ended, is %s', async ([tries, Status], test) => {
    const { serve, sql } = await rig(test);
    const [admin, players] = await cast((await serve()).url, 2);
    const path = await openWith(admin, { Game: 'war' }, players);
    await sql(`update tournaments set tries = ${tries}`);
    expect((await runToEnd(admin, path)).Status).toBe(Status);
  });

  it.concurrent('fails after three tries when its plugin ends the process, and names the match', async (test) => {
    const { spawn, sql, expectSound } = await rig(test);
    const members = `play: ({ entries: [a, b] }) => (a * b === 6 && process.kill(process.pid, 'SIGKILL'), { winner: 0, rounds: [] })`;
    const flags = ['--plugin', gamePlugin({ deadly: members })];
    const first = await spawn(flags);
    const [admin, players] = await cast(first.url, 6);
    const path = await openWith(admin, { Game: 'deadly' }, players, (index) => ({
      Entry: [0, 1, 4, 2, 3, 5][index],
    }));
    await admin.post(`${path}/start`).catch(() => {});
    await first.ended;
    let [crashes, survivor, answer] = [0];
    // A slow server may store a round before it reaches the match, and then the tries are counted afresh.
    while (!answer) {
      expect(++crashes).toBeLessThan(10);
      await sql('update tournaments set held_until = null');
      try {
        survivor = via((await spawn(flags)).url, admin);
        answer = await survivor.get(`${path}?wait=600`);
      } catch {
        // The plugin has ended this server too.
      }
    }
    const { Status, Failure } = await ok(answer);
    expect(crashes).toBeGreaterThanOrEqual(3);
    expect([Status, Failure.Players.toSorted()]).toEqual([
      'failed',
      [players[3].name, players[4].name].sort(),
    ]);
    await ok(survivor.delete(`${path}/entry?player=${players[3].name}`));
    expect((await runToEnd(survivor, path)).Status).toBe('finished');
    await expectSound();
  });

  it.concurrent('takes turns with slow ones, which keep a round that is half played', async (test) => {
    const { serve, count, untilCount } = await rig(test);
    const [admin, players] = await cast((await serve({ plugins: [slowGame(100)] })).url, 2);
    const slow = await times(20, () =>
      openWith(admin, { Game: 'slow', Battles: 99 }, players, () => ({ Entry: 1 })),
    );
    for (const path of slow) await ok(admin.post(`${path}/start`));
    const quick = await openWith(admin, { Game: 'slow' }, players, () => ({ Entry: 1 }));
    const cup = await openWith(admin, { Format: 'knockout' }, players);
    await ok(admin.put(cup, { StartsAt: new Date(Date.now() + 1_000).toISOString() }));
    expect((await ok(admin.get(`${cup}?wait=600`))).Status).toBe('finished');
    expect((await runToEnd(admin, quick)).Status).toBe('finished');
    await untilCount('tournament_matches where first_wins > 0', 20);
    expect(await count(`tournaments where status = 'running'`)).toBe(20);
  });
});

it("a match's replay holds up nobody on the embedded store, and stops when its reader hangs up", async (test) => {
  const { serve } = await rig(test, 'embedded');
  const server = await serve({ plugins: [slowGame(60)], metricsPort: 0 });
  const [admin, players] = await cast(server.url, 2);
  const path = await openWith(admin, { Game: 'slow', Battles: 70 }, players, () => ({ Entry: 1 }));
  await runToEnd(admin, path);
  const plays = () => metric(server, 'mtcg_batch_size_sum{kind="battles"');
  const answered = () => metric(server, 'mtcg_requests_total{route="GET /tournaments/{id}/matches/{number}"');
  const before = await plays();
  const { socket } = openSocket(server.port, `GET ${path}/matches/1 HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  await eventually(async () => expect(await plays()).toBeGreaterThan(before));
  await ok(players[0].get('/friends'));
  expect(await answered()).toBe(0);
  socket.destroy();
  await eventually(async () => expect(await answered()).toBe(1));
  expect((await plays()) - before).toBeLessThan(70);
  await ok(client(server.url).get(path));
});
