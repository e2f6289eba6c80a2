import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { findTournaments } from '../../src/contests/queries/tournaments.js';
import { failIfUnchanged } from '../../src/contests/running/stages.js';
import { openDatabase } from '../../src/db/open.js';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { backupOf, restoredFrom } from '../store/backups.js';
import { client, ok, outcome, register, via } from '../support/client.js';
import { BLOTTO, EVEN_PLAN, gamePlugin, pluginFile, STEEP_PLAN } from '../support/plugins.js';
import { mtcg } from '../support/processes.js';
import { STEPS } from '../support/proxy.js';
import { expectTrueRecord, mismatchIn } from '../support/records.js';
import { rig, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onPostgres, scratchFolder } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';

async function cast(url, count) {
  return [await register(url, 'admin'), await times(count, () => register(url))];
}

async function expectReplays(caller, path, plugins = []) {
  expect(await ok(caller.get(`${path}?wait=600`))).toMatchObject({ Status: 'finished' });
  await expectTrueRecord(caller, path, plugins);
}

/** A game in which the entries 2 and 3 do `mischief` when they meet, for as long as a file exists. */
function moodyGame(mischief) {
  const mood = join(scratchFolder(), 'mood');
  writeFileSync(mood, '');
  const members = `play({ entries: [a, b], roll }) {
    if (a * b === 6 && existsSync(${JSON.stringify(mood)})) ${mischief};
    return { winner: roll(2), rounds: [] };
  }`;
  const plugin = pluginFile(
    `import { existsSync } from 'node:fs';\n${readFileSync(gamePlugin({ moody: members }), 'utf8')}`,
  );
  return { plugin, mend: () => rmSync(mood) };
}

onPostgres('a tournament', () => {
  it.concurrent('is carried on by another server when its own is killed', async (test) => {
    const { spawn, serve, untilCount, expectSound } = await rig(test);
    const first = await spawn();
    const [admin, players] = await cast(first.url, 9);
    const path = await openWith(admin, { Format: 'swiss', Rounds: 5, RoundSeconds: 1, Battles: 3 }, players);
    await ok(admin.post(`${path}/start`));
    await untilCount('tournaments where round >= 2', 1);
    await first.stop('SIGKILL');
    await expectReplays(client((await serve()).url), path);
    await expectSound();
  });

  it.concurrent('counts a round once that two servers have played, and one whose answer was lost', async (test) => {
    const { proxy, serve, untilCount, count, sql, expectSound } = await rig(test);
    const through = await proxy();
    const slow = await serve({ through });
    const [admin, players] = await cast(slow.url, 4);
    const path = await openWith(admin, { RoundSeconds: 0.2 }, players);
    const holding = through.holdAt(STEPS.storeRounds, STEPS.commit);
    await ok(admin.post(`${path}/start`));
    const commit = await holding;
    const holdingNext = through.holdAt(STEPS.begin);
    await commit.loseAnswer();
    const begin = await holdingNext;

    const other = await serve();
    await sql('update tournaments set due_at = now(), held_until = null');
    await untilCount('tournaments where round >= 2', 1);
    begin.pass();
    await expectReplays(client(other.url), path);
    expect(await count('tournament_rounds')).toBe(3);
    await expectSound();
  });

  it.concurrent('is not failed by a late server over a round that another has stored', async (test) => {
    const { store, serve, untilCount } = await rig(test);
    const [admin, players] = await cast((await serve()).url, 4);
    const path = await openWith(admin, { Id: 'cup', RoundSeconds: 3_600 }, players);
    await ok(admin.post(`${path}/start`));
    await untilCount('tournament_rounds', 1);

    const db = await openDatabase(store.storage);
    test.onTestFinished(() => db.backend.close());
    const [stored] = await findTournaments(db, ['cup']);
    const failure = { reason: 'it timed out' };
    const isCounted = await db.transaction((sql) =>
      failIfUnchanged(sql, { ...stored, revision: stored.revision - 1 }, failure),
    );
    expect(isCounted).toBe(false);
    expect(await ok(admin.get(path))).toMatchObject({ Status: 'running', Round: 1 });
  });

  // Not concurrent, nor is the next: while a plugin loads in this thread, the clock throws for other tests too.
  it.for([
    ['throws', 'throw new Error("not today")', /not today/],
    ['loops', 'for (;;)', /timed out/],
    ['ends its thread', 'process.exit(1)', /exited/],
  ])(
    'fails at the match where its game %s, keeps the rounds before, and goes on when started again',
    async ([, mischief, Reason], test) => {
      const { serve, expectSound } = await rig(test);
      const { plugin, mend } = moodyGame(mischief);
      const [admin, players] = await cast((await serve({ plugins: [plugin] })).url, 6);
      const path = await openWith(admin, { Game: 'moody' }, players, (Entry) => ({
        Entry: [0, 1, 4, 2, 3, 5][Entry],
      }));
      const failed = await runToEnd(admin, path);
      expect(failed).toMatchObject({
        Status: 'failed',
        Round: 1,
        Seed: null,
        Failure: { Match: 6, Reason: expect.stringMatching(Reason) },
      });
      const before = await ok(admin.get(`${path}/matches`));
      expect(before).toHaveLength(3);
      await expectSound();

      mend();
      expect(await runToEnd(admin, path)).toMatchObject({ Status: 'finished', Failure: null });
      expect((await ok(admin.get(`${path}/matches`))).slice(0, 3)).toEqual(before);
      await expectReplays(admin, path, [plugin]);
      expect((await ok(players[0].get('/events'))).map(({ Status }) => Status)).toEqual([
        'running',
        'failed',
        'running',
        'finished',
      ]);
    },
  );

  it('keeps the version that it started with, and fails visibly where no server has that', async (test) => {
    const { serve, untilCount, sql } = await rig(test);
    const [v1, v2] = [0, 1].map((winner) =>
      gamePlugin(
        { duel: `play: () => ({ winner: ${winner}, rounds: [] })` },
        { version: String(winner + 1) },
      ),
    );
    const first = await serve({ plugins: [v1] });
    const [admin, players] = await cast(first.url, 4);
    const path = await openWith(admin, { Game: 'duel', RoundSeconds: 3_600 }, players, (Entry) => ({
      Entry,
    }));
    const later = await openWith(admin, { Game: 'duel' }, players, (Entry) => ({ Entry }));
    await ok(admin.post(`${path}/start`));
    await untilCount('tournament_rounds', 1);
    await first.close();

    const bare = via((await serve()).url, admin);
    await sql(
      `update tournaments set round_seconds = 0, due_at = now() - interval '1 minute' where status = 'running'`,
    );
    expect(await ok(bare.get(`${path}?wait=600`))).toMatchObject({
      Status: 'failed',
      Failure: { Reason: expect.stringContaining('trial 1') },
    });
    expect(await outcome(bare.get(`${path}/matches/1`))).toBe('409 match_unavailable');
    expect(await outcome(bare.post(`${later}/start`))).toBe('409 game_not_loaded');
    expect(await outcome(bare.put(`${later}/entry`, { Entry: 1 }))).toBe('409 game_not_loaded');

    const both = via((await serve({ plugins: [v1, v2] })).url, admin);
    await runToEnd(both, path);
    await expectReplays(both, path, [v1]);
  });

  it.concurrent.for([
    [{ Format: 'knockout' }, 4_095, '4096 players'],
    [{ Format: 'round-robin' }, 1_999, '2000000 battles'],
    [{ Format: 'swiss', Battles: 99, Rounds: 50 }, 808, '2000000 battles'],
  ])('as %o is full with one more than %i players', async ([settings, entered, limit], test) => {
    const { serve, sql, count } = await rig(test);
    const [admin, [last, refused]] = await cast((await serve()).url, 2);
    const path = await openWith(admin, settings, []);
    await sql('update tournaments set players = $1', [entered]);
    for (const _ of [1, 2]) await ok(last.put(`${path}/entry`));
    expect((await refused.put(`${path}/entry`)).body).toMatchObject({
      code: 'tournament_full',
      detail: expect.stringContaining(limit),
    });
    expect(await count('tournament_entries')).toBe(1);
  });

  it.concurrent('goes on from a backup with the same result, and is gone after a reset', async (test) => {
    const source = await rig(test);
    const [admin, players] = await cast((await source.serve()).url, 6);
    const path = await openWith(admin, { Format: 'swiss', RoundSeconds: 3_600, Rounds: 2 }, players);
    await ok(admin.post(`${path}/start`));
    await source.untilCount('tournament_rounds', 1);
    await source.sql(`update tournaments set due_at = now() + '5 s'`);
    const target = await restoredFrom(test, await backupOf(source.store));
    const copy = client((await target.serve()).url);
    for (const caller of [admin, copy]) await expectReplays(caller, path);
    expect(await ok(copy.get(`${path}/record`))).toEqual(await ok(admin.get(`${path}/record`)));

    const waiting = admin.get(`${await openWith(admin, {}, [])}?wait=600`);
    await succeeds(['reset', '--yes', ...source.store.flags]);
    expect(await outcome(waiting)).toBe('404 unknown_tournament');
    expect(await ok(client(admin.url).get('/tournaments'))).toEqual([]);
  });

  it.concurrent.for([
    [
      'a changed score',
      'update tournament_rounds set first_wins[1] = 9 * (first_wins[1] = 0)::int, second_wins[1] = 1 where round = 2',
      'Tables',
    ],
    ['a changed table', 'update tournaments set lines[3] = lines[3] + 1', 'Tables'],
    ['a lost entry', 'delete from tournament_entries where seed = 1', 'Tournaments'],
    ['a lost round', 'delete from tournament_rounds where round = 1', 'Tournaments'],
  ])('fails the audit with %s', async ([, damage, rule], test) => {
    const { serve, sql, store, expectSound } = await rig(test);
    const [admin, players] = await cast((await serve()).url, 3);
    await runToEnd(admin, await openWith(admin, { Format: 'knockout' }, players));
    await expectSound();
    await sql(damage);
    expect(await mtcg(['audit', ...store.flags])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`BREACH  ${rule}`),
    });
  });
});

describe('mtcg replay', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [BLOTTO] });
  let text;
  let table;
  beforeAll(async () => {
    const players = await times(3, () => register(site.url));
    const path = await openWith(site.admin, { Game: 'blotto' }, players, (index) => ({
      Entry: index === 0 ? STEEP_PLAN : EVEN_PLAN,
    }));
    await runToEnd(site.admin, path);
    text = (await site.anyone.get(`${path}/record`)).text;
    table = await ok(site.anyone.get(`${path}/standings?format=plain`));
  });

  function replayOf(change = () => {}) {
    const [file, record] = [join(scratchFolder(), 'record.json'), JSON.parse(text)];
    change(record);
    writeFileSync(file, JSON.stringify(record, null, 2));
    return ['replay', file, '--plugin', BLOTTO];
  }

  it("prints a true record's table", async () => {
    expect(await succeeds(replayOf())).toBe(table.replace(/.*/, 'Cup'));
  });

  it('fails a changed record, and says where it differs', async () => {
    expect(await mtcg(replayOf(({ Standings }) => Standings[2].Draws++))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('its replay: Standings[2].Draws is'),
    });
  });

  it.for([
    [
      'an entry that changes no result',
      ({ Entries }) => Entries[0].Entry.splice(8, 2, 21, 21),
      'EntriesHash',
    ],
    ['a name', ({ Entries }) => Object.assign(Entries[0], { Username: 'me' }), 'Standings[0].Username'],
    ['a missing line', ({ Standings }) => Standings.pop(), 'Standings[2]'],
    ['the seed', (record) => Object.assign(record, { Seed: 'mine' }), 'SeedHash'],
    ['the format', (record) => Object.assign(record, { Format: 'knockout' }), 'Rounds'],
    [
      'who has left',
      ({ Departures }) => Departures.push({ Seeding: 1, Out: 'removed', AfterRound: 3 }),
      'Standings[0].Username',
    ],
  ])('finds a change to %s', async ([, change, place]) => {
    const record = JSON.parse(text);
    change(record);
    expect((await mismatchIn(record, [BLOTTO])).split(' is ')[0]).toBe(place);
  });

  it.concurrent.for([
    [{ FormatVersion: 99 }, 'needs version 99 of the tournament formats'],
    [{ Plugins: [{ Name: 'blotto', Version: '0.1' }] }, 'needs the plugin blotto 0.1'],
    [{ Entries: [] }, "not a tournament's record. Entries:"],
  ])('says why it cannot play one with %o', async ([changes, reason]) => {
    expect(await complaintOf(replayOf((record) => Object.assign(record, changes)))).toContain(reason);
  });
});
