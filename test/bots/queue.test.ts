import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { inJavaScript } from '../sandbox/support.js';
import { backupOf, restoredFrom } from '../store/backups.js';
import { client, ok, register, via } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { movesPlugin, playOut } from '../support/moves.js';
import { expectTrueRecord } from '../support/records.js';
import { eventually, rig, times } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';
import { runToEnd } from '../support/tournaments.js';
import { LEFTMOST, openFor, RANDOM, sendBot } from './support.js';

const THINKS = inJavaScript('while (fuel() > 0); return moves[roll(moves.length)];');
const THINKING = { BotClock: { Seconds: 1, Increment: 0.001 } };
/** Its first move alone outlasts any of these tests. */
const ENDLESS = inJavaScript('for (;;);');
const LONG_CLOCK = { BotClock: { Seconds: 60 } };
const OF_TABLES = 'bot_battles where side_match is null';
const FINISHED = `${OF_TABLES} and result is not null`;

const siteOn = async (server) => ({ ...server, admin: await register(server.url, 'admin') });
const placed = (path, player) => ok(player.get(`${path}/entry?wait=600`));

onPostgres("the queue of bots' battles", () => {
  it('is shared by two servers, which each play a part of one ladder', async (test) => {
    const { serve, expectSound } = await rig(test);
    const servers = await times(2, () => serve({ botThreads: 1, metricsPort: 0 }));
    const { path, players } = await openFor(
      await siteOn(servers[0]),
      { ...THINKING, Ladder: true, Battles: 4 },
      Array(6).fill(THINKS),
    );
    for (const player of players) await placed(path, player);
    const played = await Promise.all(
      servers.map((server) => metric(server, `mtcg_batch_size_sum{kind="bots' results"}`)),
    );
    // Each bot also has the two battles of its trial.
    expect(played[0] + played[1]).toBe(60 + 12);
    expect(Math.min(...played)).toBeGreaterThan(12);
    await expectSound();
  });

  it("keeps a placement's finished battles through any number of kills, and counts none twice", async (test) => {
    const { spawn, sql, count, expectSound } = await rig(test);
    let server = await spawn(['--bot-threads', '1']);
    const site = await siteOn(server);
    const { path, players } = await openFor(site, { ...THINKING, Ladder: true, Battles: 30 }, [
      RANDOM,
      RANDOM,
    ]);
    await placed(path, players[1]);
    const late = await register(server.url);
    await ok(sendBot(late, path, THINKS));
    const kept = new Set();
    for (let kills = 0; kills < 2; kills++) {
      await eventually(async () => expect(await count(FINISHED)).toBeGreaterThan(kept.size));
      await server.stop('SIGKILL');
      for (const { battle_id } of await sql(`select battle_id from ${FINISHED}`)) kept.add(battle_id);
      await sql('update bot_battles set held_until = null, tries = tries + 100');
      server = await spawn(['--bot-threads', '1']);
    }
    expect((await placed(path, via(server.url, late))).Faults).toEqual([]);
    const matches = await ok(client(server.url).get(`${path}/matches`));
    expect(matches.map(({ BattleIds, Forfeited }) => [BattleIds.length, Forfeited])).toEqual(
      Array(3).fill([30, []]),
    );
    expect(matches.flatMap(({ BattleIds }) => BattleIds)).toEqual(expect.arrayContaining([...kept]));
    expect([
      await count('battles'),
      await count('bot_battles'),
      await count('bot_shares where is_waiting'),
    ]).toEqual([90, 0, 0]);
    await expectSound();
  });

  it('goes on after a backup and a restore, with the battles that were played', async (test) => {
    const origin = await rig(test);
    const server = await origin.serve({ botThreads: 1 });
    const settings = { ...THINKING, Ladder: true, Battles: 60 };
    const { path, players } = await openFor(await siteOn(server), settings, [RANDOM, THINKS]);
    await eventually(async () => expect(await origin.count(FINISHED)).toBeGreaterThan(0));
    await server.close();
    const copy = await restoredFrom(test, await backupOf(origin.store));
    const kept = (await origin.sql(`select battle_id from ${FINISHED}`)).map((row) => row.battle_id);
    const { url } = await copy.serve();
    await placed(path, via(url, players[1]));
    const [{ BattleIds }] = await ok(client(url).get(`${path}/matches`));
    expect([kept.length < 60, BattleIds.length]).toEqual([true, 60]);
    expect(BattleIds).toEqual(expect.arrayContaining(kept));
    await copy.expectSound();
  });

  it('lets a quick bot get ahead of a slow one that was sent earlier, and drops the battles of a replaced one', async (test) => {
    const { serve, count, untilCount, expectSound } = await rig(test);
    const site = await siteOn(await serve({ botThreads: 1 }));
    const { path, players } = await openFor(
      site,
      { Ladder: true, Battles: 40, BotClock: { Seconds: 0.05 } },
      [RANDOM, RANDOM],
    );
    await placed(path, players[1]);
    const [slow, quick] = await times(2, () => register(site.url));
    await ok(sendBot(slow, path, ENDLESS));
    await eventually(async () => expect(await count(FINISHED)).toBeGreaterThan(0));
    await ok(sendBot(quick, path, RANDOM));
    await ok(quick.get(`${path}/entry?until=ranked&wait=600`));
    await eventually(async () =>
      expect((await ok(site.admin.get(path))).Progress.Played).toBeGreaterThanOrEqual(120),
    );
    const { Stage, Pending, Progress } = await ok(site.admin.get(path));
    expect({ Stage, Pending, ...Progress }).toMatchObject({ Stage: 'ladder', Pending: 2, Total: 240 });
    expect([
      Progress.Played < 240,
      Progress.SecondsLeft >= 0,
      Progress.FinalSeconds >= Progress.SecondsLeft,
    ]).toEqual([true, true, true]);

    await ok(sendBot(slow, path, LEFTMOST));
    expect((await placed(path, slow)).Faults).toEqual([]);
    await untilCount('battles where match is not null', 240);
    await expectSound();
  });

  it("plays a final's rounds between the trials of a player who has sent many bots", async (test) => {
    const { serve, count, untilCount } = await rig(test);
    const site = await siteOn(await serve({ botThreads: 1 }));
    const final = await openFor(site, { Format: 'knockout', Battles: 2 }, Array(4).fill(RANDOM));
    await untilCount('bot_battles', 0);
    const inbox = await openFor(site, { BotClock: { Seconds: 1, Increment: 0.04 } }, [THINKS]);
    for (let sent = 0; sent < 15; sent++) await ok(sendBot(inbox.players[0], inbox.path, THINKS));
    expect((await runToEnd(site.admin, final.path)).Status).toBe('finished');
    expect(await count('bot_battles where side_match is not null and result is null')).toBeGreaterThan(0);
    await ok(site.admin.delete(inbox.path));
  });

  it('charges a player for a battle that their next bot has cut short', async (test) => {
    const { serve, untilCount } = await rig(test);
    const site = await siteOn(await serve({ botThreads: 2 }));
    // It is quick in its trial, whose battles have an opening.
    const slow = inJavaScript('while (view.Columns.flat().length < 2); return moves[0];');
    const { path, players } = await openFor(site, { ...LONG_CLOCK, Ladder: true }, [RANDOM, slow]);
    await untilCount(`${OF_TABLES} and held_until > now() and due_at < now() - interval '1 second'`, 1);
    await ok(sendBot(players[1], path, RANDOM));
    await untilCount('bot_shares where used_ms > 1000', 1);
  });

  it("lets live players go on while other people's bots keep every thread", async (test) => {
    const { serve, count, untilCount } = await rig(test);
    const site = await siteOn(await serve({ botThreads: 1 }));
    const { path, players } = await openFor(site, { ...LONG_CLOCK, Format: 'knockout', Battles: 3 }, [
      null,
      ENDLESS,
      ENDLESS,
      LEFTMOST,
    ]);
    await ok(site.admin.post(`${path}/start`));
    for (let battle = 0; battle < 3; battle++)
      await playOut(players[0], (await ok(players[0].get('/turns?wait=600')))[0]);
    expect([await count(OF_TABLES), await count(FINISHED)]).toEqual([3, 0]);
    await ok(site.admin.delete(path));
    await untilCount(OF_TABLES, 0);
  });

  it('leaves a tournament that waits for a player alone', async (test) => {
    const { serve, sql, untilCount } = await rig(test);
    const site = await siteOn(await serve());
    const { path, players } = await openFor(site, { Clock: { Seconds: 1_000_000 } }, [null, LEFTMOST]);
    await ok(site.admin.post(`${path}/start`));
    const [turn] = await ok(players[0].get('/turns?wait=600'));
    await untilCount('tournaments where due_at is null and (held_until > now()) is not true', 1);
    const version = () => sql('select xmin::text from tournaments');
    const before = await version();
    await sleep(2_200);
    expect(await version()).toEqual(before);
    await playOut(players[0], turn);
    expect((await ok(site.admin.get(`${path}?wait=600`))).Status).toBe('finished');
  });

  it("shows a tournament's stage and progress, and plays a knockout's tie-breaks in pairs", async (test) => {
    const site = await siteOn(await (await rig(test)).serve());
    const { path } = await openFor(site, { Format: 'knockout', Battles: 2, Opening: 0 }, [
      LEFTMOST,
      LEFTMOST,
    ]);
    const open = await ok(site.admin.get(path));
    expect(open).toMatchObject({
      Stage: 'entries',
      Progress: { Played: 0, Total: 0, SecondsLeft: null, FinalSeconds: null },
    });
    await ok(site.admin.put(path, { ...open, Progress: { Played: 9 } }));
    expect(await ok(site.admin.post(`${path}/start`))).toMatchObject({
      Stage: 'rounds',
      Progress: { Played: 0, Total: 2 },
    });
    // Whoever begins wins, so every pair is drawn.
    const { Stage, Progress } = await ok(site.admin.get(`${path}?wait=600`));
    expect([Stage, Progress]).toEqual(['over', { Played: 12, Total: 12, SecondsLeft: 0 }]);
    await expectTrueRecord(site.admin, path);
    const live = await openFor(site, { Bots: 'forbidden' }, [null, null]);
    expect((await ok(site.admin.get(live.path))).Progress).toBe(null);
  });

  it('fails a tournament whose plugin is gone, and goes on once it is back', async (test) => {
    const { serve, sql } = await rig(test);
    const plugins = [movesPlugin({ counting: '' })];
    const first = await serve({ plugins });
    const site = await siteOn(first);
    const { path } = await openFor(site, { Game: 'counting', BotClock: { Seconds: 0.15 } }, [
      ENDLESS,
      LEFTMOST,
      LEFTMOST,
    ]);
    await ok(site.admin.post(`${path}/start`));
    await first.close();
    for (const table of ['tournaments', 'bot_battles'])
      await sql(`update ${table} set due_at = due_at - interval '1 hour'`);
    const bare = await serve();
    await eventually(async () => {
      await sql("update tournaments set due_at = due_at - interval '1 hour'");
      expect((await ok(via(bare.url, site.admin).get(path))).Failure?.Reason).toMatch('is not loaded');
    });
    await bare.close();
    expect((await runToEnd(via((await serve({ plugins })).url, site.admin), path)).Status).toBe('finished');
  });
});
