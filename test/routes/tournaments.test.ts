import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { replay } from '../../src/battles/replay.js';
import { replayTournament } from '../../src/contests/results/replay.js';
import { packageFile } from '../../src/lib/package-file.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';
import {
  battle,
  client,
  idsOf,
  ok,
  outcome,
  pagesOf,
  playerWithDeck,
  register,
  STRONG,
  tally,
  WEAK,
} from '../support/client.js';
import { metric } from '../support/metrics.js';
import { BLOTTO, DILEMMA, EVEN_PLAN, STEEP_PLAN } from '../support/plugins.js';
import { eventually, times } from '../support/rig.js';
import { onOneAndTwoServers } from '../support/servers.js';
import { openWith, runToEnd, scoresIn } from '../support/tournaments.js';
import { byName, naiveTable } from '../tournaments/naive.js';

const plugins = [BLOTTO, DILEMMA, packageFile('examples/plugin')];
const tableOf = (index) => ({
  First: 'C',
  CC: 'C',
  CD: 'CD'[index % 2],
  DC: 'CD'[(index >> 1) % 2],
  DD: 'CD'[(index >> 2) % 2],
});

onOneAndTwoServers('a tournament', { plugins, metricsPort: 0 }, (here, there) => {
  let versions;
  let players;
  let watcher;
  beforeAll(async () => {
    versions = (await loadPlugins(plugins)).versions;
    players = await times(7, () => register(here.url));
    watcher = client(there.url);
  });
  const all = async (path) => (await pagesOf(watcher, path)).flat();
  const statusesOf = async (player, path) =>
    (await ok(player.get('/events?limit=1000')))
      .filter(({ Tournament }) => path === `/tournaments/${Tournament}`)
      .map(({ Status }) => Status);

  it.for([
    ['round-robin', 7],
    ['swiss', 3],
    ['knockout', 3],
  ])('as %s runs by itself, adds up in pages of any size, and replays', async ([Format, Rounds]) => {
    const path = await openWith(here.admin, { Format, Game: 'dilemma', Battles: 3 }, players, (index) => ({
      Entry: tableOf(index),
    }));
    const open = await ok(watcher.get(path));
    expect(open).toMatchObject({ Status: 'open', Players: 7, Round: 0, Rounds: null, Seed: null });
    const ended = await runToEnd(here.admin, path, watcher);
    expect(ended).toMatchObject({
      Status: 'finished',
      Round: Rounds,
      Rounds,
      SeedHash: open.SeedHash,
      Failure: null,
    });
    expect(createHash('sha256').update(ended.Seed).digest('hex')).toBe(open.SeedHash);

    const [standings, matches] = [await all(`${path}/standings`), await all(`${path}/matches`)];
    expect(byName(standings)).toEqual(
      naiveTable(
        Format,
        players.map(({ name }) => name),
        matches,
        {
          scores: await scoresIn(watcher, path, matches),
          rankBy: Format === 'knockout' ? 'points' : 'score',
        },
      ),
    );
    for (const limit of [1, 2, 5]) {
      expect(await all(`${path}/standings?limit=${limit}`)).toEqual(standings);
      expect(await all(`${path}/matches?limit=${limit}`)).toEqual(matches);
      const { name } = players[limit];
      const [inRound, own] = [({ Round }) => Round === 2, ({ Players }) => Players.includes(name)];
      expect(await all(`${path}/matches?limit=${limit}&round=2`)).toEqual(matches.filter(inRound));
      expect(await all(`${path}/matches?limit=${limit}&player=${name}`)).toEqual(matches.filter(own));
      expect(await all(`${path}/matches?limit=${limit}&player=${name}&round=2`)).toEqual(
        matches.filter(own).filter(inRound),
      );
    }
    expect(await all(`${path}/matches?player=admin`)).toEqual([]);

    for (const { Number: number, Players, Wins, Draws } of matches) {
      const records = await ok(watcher.get(`${path}/matches/${number}?format=json`));
      const count = (name) => records.filter(({ Winner }) => Winner === name).length;
      expect([...Players.map((name) => count(name ?? '')), count(null)]).toEqual([...Wins, Draws]);
      const replays = records.map((record) => replay(record, versions));
      expect(replays.filter(({ mismatch }) => mismatch)).toEqual([]);
      const text =
        Players[1] === null ? expect.stringContaining('bye') : replays.map(({ log }) => log).join('\n');
      expect(await ok(watcher.get(`${path}/matches/${number}`))).toEqual(text);
    }
    for (const number of [0, matches.length + 1, 'one'])
      expect(await outcome(watcher.get(`${path}/matches/${number}`))).toBe('404 unknown_match');

    expect(replayTournament(await ok(watcher.get(`${path}/record`)), versions)).toEqual({
      name: 'Cup',
      standings,
      mismatch: undefined,
    });
    expect(await statusesOf(players[0], path)).toEqual(['running', 'finished']);
    expect([
      await ok(players[0].get('/battles')),
      (await ok(players[0].get('/stats?game=dilemma'))).Games,
    ]).toEqual([[], 0]);
  });

  it('seeds by rating at the start, then by who entered first, and takes the deck as it was entered', async () => {
    const decks = [STRONG, WEAK, ['Vampire:30', 'Curse:20', 'Ork:25', 'Elf:15', 'Elf:1'], WEAK];
    const entrants = [];
    for (const cards of decks) entrants.push(await playerWithDeck(here.admin, cards));
    const [strong, weak, spooky, late] = entrants;
    const path = await openWith(here.admin, { Game: 'mtcg', Format: 'knockout' }, [
      weak,
      spooky,
      late,
      strong,
    ]);
    await ok(spooky.put(`${path}/entry`, { boost: spooky.deck[1].Id }));
    await ok(spooky.put('/deck', idsOf([spooky.spare, ...spooky.deck.slice(1)])));
    await battle(strong, weak);
    await runToEnd(here.admin, path);

    const record = await ok(watcher.get(`${path}/record`));
    expect(record.Entries.map(({ Username }) => Username)).toEqual(
      [strong, spooky, late, weak].map(({ name }) => name),
    );
    expect(record.Entries[1]).toEqual({ Username: spooky.name, Deck: spooky.deck, Boost: spooky.deck[1].Id });
    expect(record.Plugins).toEqual([{ Name: 'crypt', Version: '1.0.0' }]);
    expect(replayTournament(record, versions).mismatch).toBeUndefined();
    for (const number of [1, 2]) {
      const [first] = await ok(watcher.get(`${path}/matches/${number}?format=json`));
      expect(replay(first, versions).mismatch).toBeUndefined();
    }
  });

  it('takes, changes and drops entries while it is open, shows none of them, and then fixes them', async () => {
    const [red, blue, green] = players;
    const path = await openWith(here.admin, { Game: 'blotto' }, [red, green], () => ({ Entry: EVEN_PLAN }));
    await ok(red.put(`${path}/entry`, { Entry: STEEP_PLAN }));
    for (const _ of [1, 2]) expect(await ok(green.delete(`${path}/entry`))).toMatchObject({ Players: 1 });
    expect(await outcome(here.admin.post(`${path}/start`))).toBe('409 too_few_players');
    for (const body of [undefined, {}, { Entry: [1] }])
      expect(await outcome(blue.put(`${path}/entry`, body))).toBe('400 invalid_entry');
    expect(await outcome(blue.put(`${path}/entry`, { Entyr: EVEN_PLAN }))).toBe('400 unknown_field');
    expect(await outcome(blue.put(`${path}/entry`, { Entry: EVEN_PLAN, Boost: 'a' }))).toBe(
      '400 invalid_field',
    );
    await ok(blue.put(`${path}/entry`, { Entry: EVEN_PLAN }));
    expect(await all(`${path}/standings?limit=1`)).toMatchObject(
      [red, blue].map(({ name }) => ({ Rank: 1, Username: name, Points: 0 })),
    );
    expect(await outcome(watcher.get(`${path}/record`))).toBe('409 tournament_unfinished');
    expect(await outcome(watcher.get(`${path}/matches/1`))).toBe('404 unknown_match');

    await runToEnd(here.admin, path);
    expect(await all(`${path}/matches`)).toMatchObject([{ Winner: red.name }]);
    const late = [
      green.put(`${path}/entry`, { Entry: EVEN_PLAN }),
      red.delete(`${path}/entry`),
      here.admin.post(`${path}/start`),
      here.admin.delete(path),
    ];
    expect(tally(await Promise.all(late))).toEqual({ '409 tournament_closed': 4 });
  });

  it('has exactly the players whose entries were answered, when they race its start', async () => {
    const path = await openWith(here.admin, {}, players.slice(0, 2));
    const entering = players.slice(2).map((player) => client(there.url, player.token).put(`${path}/entry`));
    await Promise.race(entering);
    const [{ Players }, ...answers] = await Promise.all([runToEnd(here.admin, path), ...entering]);
    expect(Players).toBe(2 + tally(answers)[200]);
    expect(await all(`${path}/matches`)).toHaveLength((Players * (Players - 1)) / 2);
  });

  it('pauses between rounds, shows its table so far as text, and keeps its rounds when it is cancelled', async () => {
    const entrants = [...players.slice(0, 2), await register(here.url, 'x')];
    const path = await openWith(
      here.admin,
      { Name: 'Late \u200f night', Format: 'swiss', RoundSeconds: 3_600 },
      entrants,
    );
    await ok(here.admin.post(`${path}/start`));
    await eventually(async () =>
      expect(await ok(watcher.get(`${path}?wait=0.01`))).toMatchObject({
        Status: 'running',
        Round: 1,
        Seed: null,
      }),
    );
    const standings = await ok(watcher.get(`${path}/standings?format=plain`));
    expect(standings).toMatch(
      /^Late \\u200f night \(war, swiss\): running, after round 1 of 2\n\nRank {2}Player {11}Points.*\n( {3}\d {2}.*\n){3}$/,
    );
    expect(await ok(watcher.get(`${path}/matches?format=plain`))).toMatch(/\n +2 +1 {2}x +\(bye\) +x\n$/);

    const waiting = ok(watcher.get(`${path}?wait=600`));
    await eventually(async () => expect(await metric(there, 'mtcg_waiting_polls')).toBe(1));
    const cancelled = await ok(here.admin.delete(path));
    expect([await waiting, await ok(here.admin.delete(path))]).toEqual([cancelled, cancelled]);
    expect(cancelled).toMatchObject({ Status: 'cancelled', Round: 1, Seed: expect.any(String) });
    expect(await all(`${path}/matches`)).toHaveLength(2);
    expect(await statusesOf(players[0], path)).toEqual(['running', 'cancelled']);
    expect((await all('/tournaments?status=cancelled&limit=1'))[0]).toEqual(cancelled);
  });

  it('starts at its time, or is cancelled then if it has too few players', async () => {
    const StartsAt = new Date(Date.now() + 3_000).toISOString();
    const [full, lonely] = await Promise.all(
      [2, 1].map((count) => openWith(here.admin, { StartsAt }, players.slice(0, count))),
    );
    expect(await ok(watcher.get(`${full}?wait=600`))).toMatchObject({ Status: 'finished', StartsAt });
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(StartsAt));
    expect(await ok(watcher.get(`${lonely}?wait=600`))).toMatchObject({ Status: 'cancelled' });
    expect(await statusesOf(players[0], lonely)).toEqual(['cancelled']);
  });

  describe('that is asked for', () => {
    const create = (settings) =>
      here.admin.post('/tournaments', { Name: 'Cup', Format: 'swiss', ...settings });

    it('is listed first, and keeps its id from others', async () => {
      const made = await ok(
        create({ Id: 'Spring', Format: 'SWISS', Rounds: '5', StartsAt: '2999-01-01T12:00:00+01:00' }),
      );
      expect(made).toMatchObject({
        Game: 'mtcg',
        Format: 'swiss',
        Battles: 1,
        Rounds: 5,
        StartsAt: '2999-01-01T11:00:00.000Z',
      });
      expect([(await all('/tournaments?limit=2'))[0], await ok(watcher.get('/tournaments/spring'))]).toEqual([
        made,
        made,
      ]);
      expect(await outcome(create({ Id: 'SPRING' }))).toBe('409 tournament_exists');
      expect(await outcome(players[0].put('/tournaments/spring/entry'))).toBe('409 no_deck');
      expect(await outcome(watcher.get('/tournaments/summer/standings'))).toBe('404 unknown_tournament');
    });

    it.for([
      '2130-01-31T19:00+01:00',
      '2130-01-31T19:00:00+0100',
      '2130-01-31 19:00 +01',
      '2130-01-31t18:00:00.000z',
    ])('may start at %s', async (StartsAt) => {
      expect((await ok(create({ StartsAt }))).StartsAt).toBe('2130-01-31T18:00:00.000Z');
    });

    it('can be changed while it is open, also by sending back what was fetched', async () => {
      const made = await ok(create({ Game: 'dilemma', Rounds: 4, StartsAt: '2999-01-01T12:00:00Z' }));
      const change = (body) => here.admin.put(`/tournaments/${made.Id}`, body);
      expect(await ok(change({ ...made, Battles: 7 }))).toEqual({
        ...made,
        Battles: 7,
        RankBy: 'score',
        Revision: made.Revision + 1,
      });
      expect(await ok(change({ Format: 'knockout', StartsAt: null }))).toMatchObject({
        Battles: 7,
        Rounds: null,
        RankBy: 'points',
        StartsAt: null,
      });
      for (const body of [{ Game: 'war' }, { Rounds: 3 }, { StartsAt: '2020-01-01T12:00Z' }])
        expect(await outcome(change(body))).toBe('400 invalid_field');
      await ok(change({ StartsAt: new Date(Date.now() + 1_500).toISOString() }));
      expect(await ok(watcher.get(`/tournaments/${made.Id}?wait=600`))).toMatchObject({
        Status: 'cancelled',
      });
      expect(await outcome(change({ Battles: 1 }))).toBe('409 tournament_closed');
    });

    it.for([
      { Format: 'ladder' },
      { Name: ' ' },
      { Game: 'chess' },
      { Battles: 100 },
      { Rounds: 0 },
      { Rounds: 300 },
      { RankBy: 'score' },
      { Game: 'dilemma', Format: 'knockout', RankBy: 'score' },
      { StartsAt: '2020-01-01T12:00:00Z' },
      { StartsAt: '2030-02-30T12:00:00Z' },
      { Format: 'knockout', Rounds: 3 },
      { StartsAt: '2030-01-01T12:00:00' },
      { StartsAt: '0000-01-01T12:00:00Z' },
      { RoundSeconds: -1 },
    ])('is refused with %o', async (settings) => {
      expect(await outcome(create(settings))).toBe('400 invalid_field');
    });
  });
});
