import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { seededRoll } from '../../src/games/random.js';
import { backupOf, restoredFrom } from '../store/backups.js';
import { client, ok, outcome, register, via } from '../support/client.js';
import { gamePlugin } from '../support/plugins.js';
import { rig, times } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';
import { openWith, TALL } from '../support/tournaments.js';
import { allOf, expectTable, namesIn, send, tallTable, until, untilIdle } from './ladders.js';
import { naiveTable } from './naive.js';

/** `TALL`, whose battles take a while and no processor time. */
const slowTall = (ms) =>
  TALL.replace('\n', `\nAtomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`);
const PLUGIN = gamePlugin({ tall: TALL, slow: slowTall(2) });
const HOLD = "update tournaments set held_until = now() + interval '1 hour'";
const RELEASE = 'update tournaments set held_until = null';

onPostgres("a ladder's placements", () => {
  /** The players enter with 1, 2, 3 and so on. */
  async function ladderOn(test, count, settings = {}, plugins = [PLUGIN]) {
    const tools = await rig(test);
    const server = await tools.serve({ plugins });
    const admin = await register(server.url, 'admin');
    const players = [];
    while (players.length < count) players.push(await register(server.url));
    const path = await openWith(admin, { Game: 'tall', Ladder: true, ...settings }, players, (index) => ({
      Entry: index + 1,
    }));
    await untilIdle(admin, path);
    await tools.untilCount('tournaments where held_until > now()', 0);
    return { ...tools, server, admin, players, path };
  }

  it('show only whole round robins while entries come and go on two servers, one of which is killed', async (test) => {
    const { spawn, untilCount, expectSound } = await rig(test);
    const [doomed, lasting] = await times(2, () => spawn(['--plugin', PLUGIN]));
    const admin = await register(lasting.url, 'admin');
    const players = await times(16, () => register(lasting.url));
    const path = await openWith(admin, { Game: 'slow', Ladder: true, Battles: 2 }, []);
    const roll = seededRoll('1adde7');
    const [entries, sizes] = [{}, new Set()];
    let isOver = false;

    // A player's score in this game is their entry, so each table tells what it must be.
    async function watch() {
      while (!isOver) {
        const table = await ok(admin.get(`${path}/standings`));
        const shown = Object.fromEntries(table.map(({ Username, Score }) => [Username, Score]));
        expectTable(table, tallTable(shown));
        sizes.add(table.length);
        await sleep(20);
      }
    }
    async function act({ url }, player, deed, Entry) {
      if (deed < 32) await ok(via(url, player).put(`${path}/entry`, { Entry }));
      else if (deed < 39) await ok(via(url, player).delete(`${path}/entry`));
      else await ok(via(url, admin).put(`/bans/${player.name}`));
      entries[player.name] = deed < 32 ? Entry : undefined;
      if (deed === 39) players.splice(players.indexOf(player), 1);
    }
    async function play(servers, bursts) {
      for (let burst = 0; burst < bursts; burst++) {
        const acting = new Set(Array.from({ length: 4 }, () => players[roll(players.length)]));
        await Promise.all(
          [...acting].map((one) => act(servers[roll(servers.length)], one, roll(40), 1 + roll(12))),
        );
        if (roll(3) === 0) await untilIdle(admin, path);
      }
    }
    async function playAll() {
      await play([doomed, lasting], 25);
      await untilIdle(admin, path);
      // Only the server that takes these is woken by them, so it is the one at work when it is killed.
      for (const player of players.slice(0, 8)) await act(doomed, player, 0, 20 + roll(12));
      await untilCount('tournaments where held_until > now()', 1);
      await doomed.stop('SIGKILL');
      await play([lasting], 15);
      await untilIdle(admin, path);
    }
    await Promise.all([watch(), playAll().finally(() => (isOver = true))]);

    const last = Object.fromEntries(Object.entries(entries).filter(([, entry]) => entry));
    expectTable(await ok(admin.get(`${path}/standings`)), tallTable(last));
    expect(players.length).toBeLessThan(16);
    expect(sizes.size).toBeGreaterThan(5);
    await expectSound();
  });

  it('cost others one turn for 100 entries in a row, and the store nothing', async (test) => {
    const { sql, admin, players, path, untilCount } = await ladderOn(test, 4);
    const [eager, patient] = players;
    const turns = async () => (await sql('select table_revision from tournaments'))[0].table_revision;
    const before = await turns();
    await sql(HOLD);
    for (let Entry = 101; Entry <= 200; Entry++) {
      await ok(eager.put(`${path}/entry`, { Entry }));
      if (Entry === 110) await ok(patient.put(`${path}/entry`, { Entry: 50 }));
    }
    expect(await ok(eager.get(`${path}/entry?wait=0.05`))).toMatchObject({
      Entry: 200,
      Pending: true,
      Standing: { Score: 1 },
    });
    expect((await ok(admin.get(path))).Pending).toBe(2);
    await sql(RELEASE);
    await untilIdle(admin, path);
    expect(await turns()).toBe(before + 2);
    expect((await sql('select entry from ladder_entries order by turn')).map(({ entry }) => entry)).toEqual([
      '3',
      '4',
      '200',
      '50',
    ]);
    await untilCount('tournaments where due_at is null', 1);
  });

  it('rank a player who keeps sending, and those behind them, when one takes several steps', async (test) => {
    const { admin, players, path, expectSound } = await ladderOn(test, 3, { Game: 'slow', Battles: 80 });
    const [eager, patient] = players;
    let Entry = 100;
    const sendAgain = () => ok(eager.put(`${path}/entry`, { Entry: ++Entry }));
    await sendAgain();
    await ok(patient.put(`${path}/entry`, { Entry: 50 }));
    while ((await ok(patient.get(`${path}/entry?wait=0.02`))).Pending) await sendAgain();
    expect(Entry).toBeGreaterThan(102);
    expect((await ok(eager.get(`${path}/entry`))).Standing.Score).toBeGreaterThan(100);
    await untilIdle(admin, path);
    expect((await ok(admin.get(`${path}/standings`))).map(({ Score }) => Score)).toEqual([Entry, 50, 3]);
    await expectSound();
  });

  it('are all played after the deadline, before the final is seeded', async (test) => {
    const { sql, admin, players, path, expectSound } = await ladderOn(test, 3, { Format: 'swiss' });
    await sql(HOLD);
    await ok(players[0].put(`${path}/entry`, { Entry: 9 }));
    expect(await ok(admin.post(`${path}/start`))).toMatchObject({ Status: 'running', Pending: 1 });
    expect(await outcome(players[1].put(`${path}/entry`, { Entry: 10 }))).toBe('409 tournament_closed');
    await expectSound();
    await sql(RELEASE);
    await ok(admin.get(`${path}?wait=60`));
    expect((await ok(players[0].get(`${path}/entry`))).Standing).toMatchObject({ Rank: 1, Seeding: 1 });
    expect((await ok(players[0].get('/events'))).map(({ Status }) => Status)).toEqual([
      'running',
      'finished',
    ]);
    await expectSound();
  });

  it('fail only the match that has ended its server three times, and the ladder goes on', async (test) => {
    const deadly = slowTall(130).replace('\n', "\nif (a * b === 27) process.kill(process.pid, 'SIGKILL');");
    const plugin = gamePlugin({ tall: deadly });
    const { sql, spawn, server, players, path } = await ladderOn(test, 3, { Battles: 2 }, [plugin]);
    await sql(HOLD);
    await ok(players[0].put(`${path}/entry`, { Entry: 9 }));
    await server.close();
    let [crashes, player, entry] = [0];
    // Each in a process of its own, so that no crash can end the test's.
    for (;;) {
      const { url, ended } = await spawn(['--plugin', plugin]);
      player = via(url, players[0]);
      await sql(RELEASE);
      entry = (await player.get(`${path}/entry?wait=60`).catch(() => ({}))).body;
      if (entry) break;
      expect(await ended).toBe('SIGKILL');
      await sql(HOLD);
      crashes++;
    }
    const { Standing, Faults } = entry;
    // A try that meets a busy store is not counted.
    expect(crashes).toBeGreaterThanOrEqual(3);
    expect(Standing).toMatchObject({ Points: 1, Losses: 1 });
    expect(Faults).toMatchObject([{ Reason: expect.stringContaining('A server stopped each time') }]);
    expect((await send(player, path, 10)).Standing).toMatchObject({ Points: 2 });
  });

  const LOSE_TRIES = 'update tournaments set tries = 3, failed_match = 1';

  it('outlast more outages than that in a built-in game', async (test) => {
    const { serve, sql, expectSound } = await rig(test);
    const { url } = await serve();
    const [admin, early, late] = [await register(url, 'admin'), await register(url), await register(url)];
    const path = await openWith(admin, { Game: 'war', Ladder: true }, [early]);
    await untilIdle(admin, path);
    await sql(HOLD);
    await ok(late.put(`${path}/entry`));
    await sql(LOSE_TRIES);
    await sql(RELEASE);
    await untilIdle(admin, path);
    expect(await ok(admin.get(`${path}/matches`))).toMatchObject([{ Forfeited: [] }]);
    await expectSound();
  });

  it('that outages have failed are made good by the same entry, from either player', async (test) => {
    const { sql, admin, players, path, expectSound } = await ladderOn(test, 3);
    const forfeits = async () =>
      (await ok(admin.get(`${path}/matches`))).filter(({ Forfeited }) => Forfeited.length > 0);
    await sql(HOLD);
    await ok(players[0].put(`${path}/entry`, { Entry: 9 }));
    await sql(LOSE_TRIES);
    await sql(RELEASE);
    await untilIdle(admin, path);
    expect(await forfeits()).toHaveLength(1);
    await send(players[1], path, 2);
    expect(await forfeits()).toHaveLength(0);
    expect(await send(players[0], path, 9)).toMatchObject({ Standing: { Points: 2 }, Faults: [] });
    expect((await ok(players[0].put(`${path}/entry`, { Entry: 9 }))).Pending).toBe(0);
    await expectSound();
  });

  it("keep to the plugin's version, and are played anew once no server has it", async (test) => {
    const { sql, serve, server, admin, players, path, expectSound } = await ladderOn(test, 3);
    const short = gamePlugin({ tall: TALL.replace('a > b', 'a < b') }, { version: '2' });
    const scoresAt = async ({ url }) =>
      (await ok(client(url).get(`${path}/standings`))).map(({ Score }) => Score);
    await server.close();
    const both = await serve({ plugins: [PLUGIN, short] });
    await send(via(both.url, players[0]), path, 4);
    expect(await scoresAt(both)).toEqual([4, 3, 2]);
    const query = `game=tall&computer=now&format=json&ladder=${path.split('/').at(-1)}`;
    expect((await ok(via(both.url, players[1]).post(`/battles?${query}`, { Entry: 9 }))).Winner).toBe(
      players[1].name,
    );

    await both.close();
    const newer = await serve({ plugins: [short] });
    await ok(via(newer.url, players[0]).put(`${path}/entry`, { Entry: 5 }));
    await sql("update tournaments set due_at = now() - interval '1 minute'");
    await untilIdle(via(newer.url, admin), path);
    expect(await scoresAt(newer)).toEqual([2, 3, 5]);
    await expectSound();
  });

  it('wait for a missing plugin, which fails the ladder only at its deadline', async (test) => {
    const { sql, serve, server, admin, players, path } = await ladderOn(test, 2);
    await sql(HOLD);
    await ok(players[0].put(`${path}/entry`, { Entry: 9 }));
    await ok(admin.post(`${path}/start`));
    await server.close();
    await sql(`${RELEASE}, due_at = now() - interval '1 minute'`);
    const bare = await serve();
    const failed = await until(client(bare.url), path, ({ Status }) => Status === 'failed');
    expect(failed).toMatchObject({ Pending: 1, Failure: { Reason: expect.stringContaining('trial') } });
    const mended = via((await serve({ plugins: [PLUGIN] })).url, admin);
    await ok(mended.post(`${path}/start`));
    await ok(mended.get(`${path}?wait=60`));
    expect((await ok(mended.get(`${path}/standings`)))[0]).toMatchObject({ Score: 9, Seeding: 1 });
  });

  it('go on after a backup and a restore', async (test) => {
    const { sql, store, admin, players, path } = await ladderOn(test, 4);
    await send(players[3], path, 13);
    await sql(HOLD);
    await ok(players[0].put(`${path}/entry`, { Entry: 9 }));
    const copy = await restoredFrom(test, await backupOf(store));
    await copy.sql(RELEASE);
    const { url } = await copy.serve({ plugins: [PLUGIN] });
    await untilIdle(client(url), path);
    const entries = Object.fromEntries(players.map(({ name }, index) => [name, [9, 2, 3, 13][index]]));
    expectTable(await ok(via(url, admin).get(`${path}/standings`)), tallTable(entries));
    expect((await ok(via(url, players[1]).get(`${path}/entry`))).Faults).toHaveLength(1);
    await copy.expectSound();
  });

  it('reach every rival on a ladder of several slices', async (test) => {
    const { admin, players, path, expectSound } = await ladderOn(test, 131, { Game: 'tall' });
    await ok(players[5].delete(`${path}/entry`));
    await send(players[0], path, 1_000);
    const table = await allOf(admin, `${path}/standings`);
    const matches = await allOf(admin, `${path}/matches?limit=1000`);
    expect(matches).toHaveLength((130 * 129) / 2);
    expectTable(
      table.map((standing) => ({ ...standing, Score: null })),
      naiveTable('round-robin', namesIn(table), matches),
    );
    await expectSound();
  });
});
