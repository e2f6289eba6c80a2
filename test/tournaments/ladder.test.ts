import { expect, it } from 'vitest';
import { replayTournament } from '../../src/contests/results/replay.js';
import { limitPassedBy } from '../../src/contests/rules/limits.js';
import { GameVersions } from '../../src/games/game-versions.js';
import { ok, outcome, playerWithDeck, register, STRONG, via, WEAK } from '../support/client.js';
import { gamePlugin } from '../support/plugins.js';
import { times } from '../support/rig.js';
import { onOneAndTwoServers } from '../support/servers.js';
import { openWith, runToEnd, scoresIn, TALL } from '../support/tournaments.js';
import { allOf, expectTable, namesIn, send, tallTable, untilIdle } from './ladders.js';
import { naiveTable } from './naive.js';

const LUCK =
  'play: ({ roll }) => ({ winner: [0, 1, null][roll(3)], rounds: [], scores: [roll(9) / 4, roll(9) - 4] })';

it('a ladder takes 1,024 players', () => {
  const settings = {
    format: 'swiss',
    battles: 1,
    rounds: null,
    isLadder: true,
    references: [],
    referenceBattles: 20,
  };
  expect([1_024, 1_025].map((players) => limitPassedBy(players, settings))).toEqual([
    undefined,
    '1024 players',
  ]);
});

onOneAndTwoServers('a ladder', { plugins: [gamePlugin({ tall: TALL, luck: LUCK })] }, (site, other) => {
  const read = (path) => ok(site.anyone.get(path));

  async function ladderOf(settings, entries) {
    const players = [];
    while (players.length < entries.length)
      players.push(via((players.length % 2 ? site : other).url, await register(site.url)));
    const path = await openWith(
      site.admin,
      { Game: 'tall', Ladder: true, ...settings },
      players,
      (index) => ({
        Entry: entries[index],
      }),
    );
    await untilIdle(site.anyone, path);
    const names = players.map(({ name }) => name);
    const expectEntries = async (now, rankBy = undefined) =>
      expectTable(
        await read(`${path}/standings`),
        tallTable(
          Object.fromEntries(now.flatMap((entry, at) => (entry ? [[names[at], entry]] : []))),
          rankBy,
        ),
      );
    return { path, players, names, expectEntries };
  }

  it('ranks an entry at once, and replaces the earlier one', async () => {
    const { path, players, names, expectEntries } = await ladderOf({}, [3, 1, 2, 2]);
    await expectEntries([3, 1, 2, 2]);
    expect(await send(players[1], path, 9)).toEqual({
      Username: names[1],
      Entry: 9,
      Bot: null,
      Language: null,
      Submission: null,
      ReferenceBattleIds: {},
      Pending: false,
      Standing: expect.objectContaining({ Rank: 1, Wins: 3, Score: 9, Seeding: null }),
      Faults: [],
    });
    await expectEntries([3, 9, 2, 2]);
    expect(await read(path)).toMatchObject({
      Status: 'open',
      Ladder: true,
      Players: 4,
      Pending: 0,
      Seed: null,
    });
    expect(await read(`${path}/standings?format=plain`)).toContain('Cup (tall, ladder): open, 4 entered');
  });

  it('is not changed by the same entry again', async () => {
    const { path, players } = await ladderOf({}, [1, 2]);
    const before = await read(path);
    expect(await ok(players[0].put(`${path}/entry`, { Entry: 1 }))).toEqual(before);
  });

  it('shows matches that add up to its table, and their battles', async () => {
    const { path, players, names } = await ladderOf(
      { Game: 'luck', Battles: 3, RankBy: 'score' },
      [1, 1, 1, 2, 3, 4, 5],
    );
    await send(players[2], path, 7);
    await ok(players[1].delete(`${path}/entry`));
    const matches = await allOf(site.anyone, `${path}/matches?limit=2`);
    expect(matches).toHaveLength(15);
    expect(matches).toEqual(await read(`${path}/matches`));
    const scores = await scoresIn(site.anyone, path, matches);
    expectTable(
      await read(`${path}/standings`),
      naiveTable('round-robin', names.toSpliced(1, 1), matches, { scores, rankBy: 'score' }),
    );
    for (const name of names)
      expect(await allOf(site.anyone, `${path}/matches?limit=2&player=${name}`)).toEqual(
        matches.filter(({ Players }) => Players.includes(name)),
      );
    expect(await read(`${path}/matches?round=1`)).toEqual([]);
    const gone = [...Array(22).keys()].find((at) => !matches.some((match) => match.Number === at + 1)) + 1;
    for (const number of [gone, 9_999_999])
      expect(await outcome(site.anyone.get(`${path}/matches/${number}`))).toBe('404 unknown_match');
  });

  it('gives new dice to a changed entry, even to one that was sent before', async () => {
    const { path, players } = await ladderOf({ Game: 'luck', Battles: 3 }, [1, 1, 1, 1, 1, 1]);
    const seedsOf = async ({ name }) => {
      const matches = await read(`${path}/matches?player=${name}`);
      const records = await Promise.all(
        matches.map((match) => read(`${path}/matches/${match.Number}?format=json`)),
      );
      return records.flat().map(({ Seed }) => Seed);
    };
    const seeds = await seedsOf(players[0]);
    for (const entry of [2, 1, null, 1]) {
      await (entry ? send(players[0], path, entry) : ok(players[0].delete(`${path}/entry`)));
      if (entry) seeds.push(...(await seedsOf(players[0])));
    }
    expect(new Set(seeds).size).toBe(60);
  });

  it('can still be read once its final has begun', async () => {
    const { path } = await ladderOf({ Game: 'luck', Battles: 3, Format: 'knockout' }, [1, 1, 1]);
    const parts = ['standings?', 'matches?', 'matches/2?format=json&'];
    const readAll = () => Promise.all(parts.map((part) => read(`${path}/${part}stage=ladder`)));
    const before = await readAll();
    await runToEnd(site.admin, path);
    expect(await readAll()).toEqual(before);
    expect(await read(`${path}/matches`)).not.toEqual(before[1]);
  });

  it('gives no point for a match that the game fails, and tells both players', async () => {
    const entries = [...Array(12).keys()].map((entry) => entry + 1);
    const { path, players, names, expectEntries } = await ladderOf({}, [...entries, 20]);
    const { Faults } = await send(players[12], path, 13);
    await expectEntries([...entries, 13]);
    expect(Faults).toHaveLength(10);
    const [match] = await read(`${path}/matches?player=${names[0]}&cursor=66`);
    expect(match).toMatchObject({ Winner: null, Wins: [0, 0], Forfeited: match.Players });
    expect((await ok(players[0].get(`${path}/entry`))).Faults).toEqual([
      { Match: match.Number, Reason: expect.stringContaining('unlucky'), Output: '' },
    ]);
    expect((await send(players[12], path, 14)).Faults).toEqual([]);
    await expectEntries([...entries, 14]);
  });

  it('drops the matches of one who leaves, is banned or is deleted', async () => {
    const { path, players, names, expectEntries } = await ladderOf({}, [1, 2, 3, 4, 5]);
    await ok(players[4].delete(`${path}/entry`));
    await expectEntries([1, 2, 3, 4]);
    await ok(site.admin.put(`/bans/${names[0]}`));
    await expectEntries([0, 2, 3, 4]);
    await ok(site.admin.delete(`/users/${names[2]}`));
    await expectEntries([0, 2, 0, 4]);
    expect(await read(`${path}/matches`)).toMatchObject([{ Winner: names[3] }]);
  });

  it('follows its settings', async () => {
    const { path, expectEntries } = await ladderOf({ Ladder: false }, [1, 13, 13, 2]);
    const change = (settings) => ok(site.admin.put(path, settings));
    expect(await change({ Ladder: true })).toMatchObject({ Pending: 4 });
    await untilIdle(site.anyone, path);
    await expectEntries([1, 13, 13, 2]);
    expect(await change({ RankBy: 'score', Name: 'Renamed' })).toMatchObject({ Pending: 0 });
    await expectEntries([1, 13, 13, 2], 'score');
    expect(await change({ Battles: 2 })).toMatchObject({ Pending: 4 });
    await untilIdle(site.anyone, path);
    expect((await read(`${path}/matches`)).map(({ Draws }) => Draws)).toEqual([0, 0, 2, 0, 0, 0]);
    await change({ Ladder: null });
    expect(await read(`${path}/matches`)).toEqual([]);
    expect((await read(`${path}/standings`)).map(({ Points }) => Points)).toEqual([0, 0, 0, 0]);
  });

  it('seeds its final, which is played in its format and has a record', async () => {
    const { path } = await ladderOf({ Game: 'war', Format: 'knockout' }, Array(6).fill(undefined));
    const ladder = namesIn(await read(`${path}/standings`));
    expect(await runToEnd(site.admin, path)).toMatchObject({ Status: 'finished', Rounds: 3, Ladder: true });
    const record = await read(`${path}/record`);
    expect(namesIn(record.Entries)).toEqual(ladder);
    expect(namesIn(record.Standings.toSorted((a, b) => a.Seeding - b.Seeding))).toEqual(ladder);
    expect(replayTournament(record, new GameVersions()).mismatch).toBeUndefined();
    expect(await read(`${path}/matches`)).toHaveLength(7);
  });

  it('keeps its table and matches when it is cancelled', async () => {
    const { path, expectEntries } = await ladderOf({}, [1, 2, 3]);
    await ok(site.admin.delete(path));
    await expectEntries([1, 2, 3]);
    expect(await read(`${path}/matches/3?format=json`)).toHaveLength(1);
  });

  it('works in the card game', async () => {
    const players = [await playerWithDeck(site.admin, WEAK), await playerWithDeck(site.admin, STRONG)];
    const path = await openWith(site.admin, { Game: 'mtcg', Ladder: true }, players);
    expect((await ok(players[1].get(`${path}/entry?wait=60`))).Standing).toMatchObject({ Rank: 1, Wins: 1 });
    expect(await read(`${path}/matches/1`)).toContain('FireTroll');
  });

  it('answers a wait for another revision once there is one', async () => {
    const [player] = await times(1, () => register(other.url));
    const path = await openWith(site.admin, { Game: 'tall' }, [player], () => ({ Entry: 1 }));
    const { Revision } = await read(path);
    expect((await read(`${path}?after=${Revision}&wait=0.05`)).Revision).toBe(Revision);
    expect((await read(`${path}?after=${Revision + 9}&wait=600`)).Revision).toBe(Revision);
    const waiting = read(`${path}?after=${Revision}&wait=600`);
    const changed = await ok(player.put(`${path}/entry`, { Entry: 2 }));
    expect(await waiting).toEqual(changed);
    expect(await ok(player.get(`${path}/entry?wait=600`))).toMatchObject({ Pending: false, Standing: null });
  });
});
