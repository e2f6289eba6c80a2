import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { replayTournament } from '../../src/contests/results/replay.js';
import { seededRoll } from '../../src/games/random.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';
import { succeeds } from '../cli/outcomes.js';
import { expectNoBreach } from '../economy/gate.js';
import { linkOf, ok, outcome, register } from '../support/client.js';
import { DILEMMA, gamePlugin } from '../support/plugins.js';
import { runSql } from '../support/postgres.js';
import { eventually, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onPostgres, scratchFolder } from '../support/stores.js';
import { openWith, runToEnd, scoresIn, TALL } from '../support/tournaments.js';
import { byName, naiveTable } from './naive.js';

const LUCK =
  'play: ({ roll }) => ({ winner: [0, 1, null][roll(3)], rounds: [], scores: [roll(9) / 4, roll(9) - 4] })';
const HOUR = 3_600;

onPostgres('a fair tournament', () => {
  const plugins = [gamePlugin({ tall: TALL, luck: LUCK, first: '' }), DILEMMA];
  const site = useServer('postgres', { plugins });
  const sql = (text, values) => runSql(site.store.url, text, values);
  const read = (path) => ok(site.anyone.get(path));
  let versions;
  beforeAll(async () => {
    ({ versions } = await loadPlugins(plugins));
  });

  async function withEntries(settings, entries) {
    const players = await times(entries.length, () => register(site.url));
    const path = await openWith(site.admin, { Game: 'tall', ...settings }, players, (index) => ({
      Entry: entries[index],
    }));
    return { path, players, names: players.map(({ name }) => name) };
  }
  const untilRound = (path, Round) =>
    eventually(async () => {
      const now = await read(path);
      expect(now.Round >= Round || now.Status === 'finished').toBe(true);
      return now;
    });
  const endPause = (path) =>
    sql(
      `update tournaments set due_at = now() where '/tournaments/' || public_id = $1 and status = 'running'`,
      [path],
    );

  it('is won by the best of a Swiss of five, who had a bye', async () => {
    const { path, names } = await withEntries({ Format: 'swiss' }, [4, 3, 2, 1, 5]);
    await runToEnd(site.admin, path);
    expect((await read(`${path}/standings`))[0]).toMatchObject({ Username: names[4], Byes: 1, Rank: 1 });
  });

  it('shares the first seat evenly in a round robin', async () => {
    const { path } = await withEntries({ Game: 'first' }, [1, 1, 1, 1, 1]);
    await runToEnd(site.admin, path);
    expect((await read(`${path}/standings`)).map(({ Points }) => Points)).toEqual([2, 2, 2, 2, 2]);
  });

  it.concurrent.for(['ban', 'deletion'])('goes to the other finalist after a %s of the best', async (how) => {
    const { path, players, names } = await withEntries(
      { Format: 'knockout', RoundSeconds: HOUR },
      [9, 8, 7, 6],
    );
    await ok(site.admin.post(`${path}/start`));
    await untilRound(path, 1);
    await ok(how === 'ban' ? site.admin.put(`/bans/${names[0]}`) : site.admin.delete(`/users/${names[0]}`));
    const last = (await read(`${path}/standings`)).at(-1);
    expect(last).toMatchObject({ Rank: 4, Points: 1, Out: 'removed' });
    expect((await read(path)).Round).toBe(1);
    await endPause(path);
    await read(`${path}?wait=600`);

    expect((await read(`${path}/standings`))[0]).toMatchObject({ Username: names[1], Rank: 1, Out: null });
    const own = await read(`${path}/matches?player=${encodeURIComponent(last.Username)}`);
    expect(own).toMatchObject([
      { Winner: last.Username },
      { Winner: names[1], Forfeited: [last.Username], Wins: [0, 0] },
    ]);
    expect(await read(`${path}/matches/3`)).toContain('no battles');
    expect(await ok(players[1].get(`/battles?opponent=${encodeURIComponent(last.Username)}`))).toEqual([]);
    expect(await sql('select from events where player_id in (select id from players where deleted)')).toEqual(
      [],
    );
    const file = join(scratchFolder(), 'record.json');
    writeFileSync(file, JSON.stringify(await read(`${path}/record`)));
    expect(await succeeds(['replay', file, '--plugin', plugins[0]])).toMatch(/ removed\n$/);
  });

  it('refuses an entry that breaks the game by itself, and finishes without one that breaks it against others', async () => {
    const { path, players, names } = await withEntries({}, [1, 2, 3, 13, 5, 6]);
    expect((await players[0].put(`${path}/entry`, { Entry: 666 })).body).toMatchObject({
      code: 'invalid_entry',
      detail: expect.stringContaining('unlucky'),
    });
    expect(await ok(players[0].get(`${path}/entry`))).toMatchObject({ Username: names[0], Entry: 1 });
    const { Status, Failure } = await runToEnd(site.admin, path);
    expect([Status, Failure.Players.length, Failure.Players.includes(names[3])]).toEqual(['failed', 2, true]);
    await ok(site.admin.delete(`${path}/entry?player=${names[3]}`));
    expect(await runToEnd(site.admin, path)).toMatchObject({ Status: 'finished', Failure: null });
    expect((await read(`${path}/standings`)).map(({ Username }) => names.indexOf(Username))).toEqual([
      5, 4, 2, 1, 0, 3,
    ]);
  });

  it('ranks the dilemma by its payoff, unless the organiser chooses points', async () => {
    const table = (moves) =>
      Object.fromEntries(['First', 'CC', 'CD', 'DC', 'DD'].map((key, index) => [key, moves[index]]));
    const entries = ['DDDDD', ...Array(6).fill('CCDCD')].map(table);
    const ranks = [];
    for (const RankBy of [undefined, 'points']) {
      const { path, names } = await withEntries({ Game: 'dilemma', Battles: 9, RankBy }, entries);
      await runToEnd(site.admin, path);
      ranks.push(byName(await read(`${path}/standings`))[names[0]].Rank);
    }
    expect(ranks).toEqual([7, 1]);
  });

  it('takes no entry after its time, though no server has started it yet', async () => {
    const { path, players } = await withEntries({ StartsAt: '2999-01-01T00:00Z' }, [1, 2]);
    await sql(`update tournaments set starts_at = now() where '/tournaments/' || public_id = $1`, [path]);
    expect(await outcome(players[0].put(`${path}/entry`, { Entry: 3 }))).toBe('409 tournament_closed');
    expect((await read(path)).Status).toBe('open');
  });

  it('skips no row of its list when a player leaves, and refuses a cursor into a table that has changed', async () => {
    const { path, players, names } = await withEntries({ RoundSeconds: HOUR }, [1, 2, 3, 4]);
    const nextPage = async () => linkOf(await site.anyone.get(`${path}/standings?limit=2`), 'next');
    const next = await nextPage();
    await ok(players[0].delete(`${path}/entry`));
    expect((await read(next)).map(({ Username }) => Username)).toEqual(names.slice(2));
    await ok(site.admin.post(`${path}/start`));
    await untilRound(path, 1);
    const later = await nextPage();
    await ok(players[3].delete(`${path}/entry`));
    for (const stale of [next, later]) expect(await outcome(site.anyone.get(stale))).toBe('409 stale_cursor');
  });

  it('is found by its players, who alone with the admin see their entry', async () => {
    const { path, players, names } = await withEntries({}, [1, 2]);
    expect(
      (await read(`/tournaments?player=${names[1]}&status=open`)).map(({ Id }) => `/tournaments/${Id}`),
    ).toEqual([path]);
    expect(await ok(site.admin.get(`${path}/entry?player=${names[1]}`))).toMatchObject({
      Username: names[1],
      Entry: 2,
    });
    for (const method of ['GET', 'DELETE'])
      expect(await outcome(players[0].send(method, `${path}/entry?player=${names[1]}`))).toBe(
        '403 not_your_account',
      );
    expect(await outcome(site.admin.get(`${path}/entry`))).toBe('404 not_entered');
  });

  it('ends in every format, whoever leaves or is removed at whichever round', async () => {
    const everyone = await times(8, () => register(site.url));
    await times(36, async (seed) => {
      const roll = seededRoll(seed.toString(16));
      const Format = ['round-robin', 'swiss', 'knockout'][seed % 3];
      const RankBy = Format === 'knockout' || roll(2) ? 'points' : 'score';
      const players = everyone.slice(roll(7));
      const settings = {
        Game: 'luck',
        Format,
        RankBy,
        Battles: 1 + roll(3),
        Rounds: Format === 'swiss' ? 1 + roll(8) : null,
        RoundSeconds: HOUR,
      };
      const path = await openWith(site.admin, settings, players, () => ({ Entry: 0 }));
      const outs = {};
      await ok(site.admin.post(`${path}/start`));
      for (let round = 1; (await untilRound(path, round)).Status === 'running'; round++) {
        for (const player of players.filter(() => roll(7) === 0)) {
          const isRemoved = roll(2) === 0;
          await ok((isRemoved ? site.admin : player).delete(`${path}/entry?player=${player.name}`));
          outs[player.name] = isRemoved ? 'removed' : (outs[player.name] ?? 'withdrew');
        }
        await endPause(path);
      }

      const [standings, matches] = [await read(`${path}/standings`), await read(`${path}/matches`)];
      const couples = matches
        .filter(({ Players }) => Players[1])
        .map(({ Players }) => Players.toSorted().join());
      expect(new Set(couples).size, `seed ${seed}`).toBe(couples.length);
      if (Format === 'swiss')
        expect(
          matches.flatMap(({ Forfeited }) => Forfeited),
          `seed ${seed}`,
        ).toEqual([]);
      const known = { outs, rankBy: RankBy, scores: await scoresIn(site.anyone, path, matches) };
      expect(byName(standings), `seed ${seed}`).toEqual(
        naiveTable(
          Format,
          players.map(({ name }) => name),
          matches,
          known,
        ),
      );
      expect(replayTournament(await read(`${path}/record`), versions), `seed ${seed}`).toMatchObject({
        standings,
        mismatch: undefined,
      });
    });
    await expectNoBreach(site.store);
  });
});
