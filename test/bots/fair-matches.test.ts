import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { complaintOf } from '../cli/outcomes.js';
import { inJavaScript, inPython, python } from '../sandbox/support.js';
import { ok, outcome, register, via } from '../support/client.js';
import { movesPlugin } from '../support/moves.js';
import { mtcg } from '../support/processes.js';
import { expectTrueRecord, replayed } from '../support/records.js';
import { eventually, rig, times } from '../support/rig.js';
import { onBothBackends, onPostgres, scratchFolder } from '../support/stores.js';
import { runToEnd } from '../support/tournaments.js';
import { allOf, until, untilIdle } from '../tournaments/ladders.js';
import { LEFTMOST, openFor, RANDOM, sendBot } from './support.js';

const KUHN = packageFile('examples/games/kuhn.js');
const RIGHTMOST = 'export default ({ moves }) => moves.at(-1);';
const THINKS = inJavaScript('while (fuel() > 0); return moves[roll(moves.length)];');
const THINKING = { BotClock: { Seconds: 1, Increment: 0.002 } };

async function siteOf(test, backend = 'postgres', options = {}) {
  const tools = await rig(test, backend);
  const server = await tools.serve(options);
  return { ...server, ...tools, admin: await register(server.url, 'admin') };
}

async function played(site, settings, sources) {
  const { path, players } = await openFor(site, { Bots: 'required', ...settings }, sources);
  const tournament = await runToEnd(site.admin, path);
  const record = await expectTrueRecord(site.admin, path);
  return { path, players, tournament, record };
}

onPostgres('two bots', () => {
  it('play pairs with the same dice and opening, which differ from pair to pair', async (test) => {
    const site = await siteOf(test);
    const { path, tournament, record } = await played(site, { Battles: 11 }, [LEFTMOST, RIGHTMOST]);
    expect(tournament).toMatchObject({ Opening: 4, RankBy: 'battles' });
    const battles = await ok(site.admin.get(`${path}/matches/1?format=json`));
    const begun = battles.map(({ Seed, Moves }) => [Seed, ...Moves.slice(0, 4).map(({ Move }) => Move)]);
    for (const first of [0, 2, 4, 6, 8]) {
      expect(begun[first + 1]).toEqual(begun[first]);
      expect(battles[first + 1].Players[0].Username).toBe(battles[first].Players[1].Username);
    }
    expect(new Set(begun.slice(0, 10).map((start) => String(start.slice(1)))).size).toBe(5);
    expect(['1,7,1,7', '7,1,7,1']).toContain(String(begun[10].slice(1)));
    const [best] = record.Standings;
    expect([best.Battles, best.WinRateRange[0] < best.WinRate]).toEqual([11, true]);

    const sheet = await ok(site.admin.get(`${path}/standings?format=csv`));
    expect(sheet).toContain(`Battles,WinRate,WinRateLow,WinRateHigh,ScoreLow,ScoreHigh`);
    expect(sheet).toContain(`,11,${best.WinRate},${best.WinRateRange},,`);

    const forged = {
      ...record,
      Opening: 5,
      Seed: record.Seed.replace(/^./, (digit) => (digit === '0' ? '1' : '0')),
    };
    expect((await replayed(forged)).stderr).toContain('does not begin with its opening');
  });

  it('play a pair again only if one of them has drawn chance, and then with new dice', async (test) => {
    const site = await siteOf(test);
    const drawers = [
      RANDOM,
      inJavaScript('return moves[Math.floor(Math.random() * moves.length)];'),
      inPython('return turn.moves[turn.roll(len(turn.moves))]'),
      python('from random import choice\ndef move(turn): return choice(turn.moves)'),
    ];
    for (const rival of [RIGHTMOST, inPython('return turn.moves[-1]'), ...drawers]) {
      const { record } = await played(site, { Battles: 8, Opening: 0 }, [LEFTMOST, rival]);
      const games = new Set(record.Played.map(({ Moves }) => String(Moves)));
      expect(record.Standings[0].Battles).toBe(8);
      if (drawers.includes(rival)) expect([record.Played.length, games.size > 4]).toEqual([8, true]);
      else expect(record.Played.map(({ Repeats }) => Repeats)).toEqual([3, 3]);
    }
    const { record } = await played(site, { Battles: 20, Opening: 1 }, [LEFTMOST, RIGHTMOST]);
    expect([record.Played.length, record.Standings[0].Battles]).toEqual([14, 20]);
    await site.expectSound();
  });

  it('get equal scores in poker if they are copies, and no opening', async (test) => {
    const site = await siteOf(test, 'postgres', { plugins: [KUHN] });
    const copies = Array(4).fill('export default ({ moves }) => moves[1];');
    const { path } = await openFor(site, { Game: 'kuhn', Battles: 10, Ladder: true }, copies);
    expect(await untilIdle(site.admin, path)).toMatchObject({ Opening: 0, RankBy: 'score' });
    await runToEnd(site.admin, path);
    for (const query of ['', '?stage=ladder'])
      expect(await ok(site.admin.get(`${path}/standings${query}`))).toMatchObject(
        Array(4).fill({ Rank: 1, Score: 0, ScoreRange: [0, 0] }),
      );
  });

  it('get an opening of 2 in a game without secrets, and settings that cannot work are refused', async (test) => {
    const site = await siteOf(test, 'postgres', { plugins: [movesPlugin({ counting: '' })] });
    const open = (body) => site.admin.post('/tournaments', { Name: 'Cup', Format: 'round-robin', ...body });
    expect(await ok(open({ Game: 'counting' }))).toMatchObject({ Opening: 2, RankBy: 'points' });
    for (const body of [
      { Game: 'war', Opening: 2 },
      { Game: 'war', RankBy: 'battles' },
      { Game: 'connect4', Opening: 21 },
      { Game: 'connect4', Format: 'knockout', RankBy: 'battles' },
    ])
      expect(await outcome(open(body))).toBe('400 invalid_field');
  });
});

onBothBackends('a ladder of bots', (backend) => {
  it('ranks a bot before it has met all, begins its final on time, and stays readable', async (test) => {
    const site = await siteOf(test, backend, { botThreads: 1 });
    const BotClock = { Seconds: 0.5, Increment: 0.0005 };
    const settings = { BotClock, Ladder: true, Format: 'knockout', Battles: 60 };
    const { path, players } = await openFor(site, settings, [THINKS, THINKS, THINKS]);
    const [, , entry] = await Promise.all(
      players.map((player) => ok(player.get(`${path}/entry?until=ranked&wait=600`))),
    );
    expect([entry.Pending, entry.Standing.Battles >= 10, entry.Standing.WinRateRange.length]).toEqual([
      true,
      true,
      2,
    ]);

    // This one passes its trial, but is too slow to have a place by the start.
    await ok(sendBot(players[0], path, inJavaScript('while (seat === 0); return moves[0];')));
    await ok(site.admin.post(`${path}/start`));
    expect((await until(site.admin, path, ({ Stage }) => Stage === 'rounds')).Pending).toBe(0);
    const seeding = await ok(site.admin.get(`${path}/standings`));
    expect(seeding.find(({ Username }) => Username === players[0].name).Seeding).toBe(3);
    await ok(site.admin.delete(path));
    const [table, matches] = await Promise.all(
      ['standings', 'matches'].map((part) => ok(site.admin.get(`${path}/${part}?stage=ladder`))),
    );
    const ids = matches.flatMap(({ BattleIds }) => BattleIds);
    expect([table.length, table.reduce((sum, { Battles }) => sum + Battles, 0)]).toEqual([3, 2 * ids.length]);
    const { Number: number, BattleIds } = matches.find((match) => match.BattleIds.length > 0);
    const battles = await ok(site.admin.get(`${path}/matches/${number}?stage=ladder&format=json`));
    expect(battles.map(({ Id }) => Id)).toEqual(BattleIds);
  });

  it("gives a bot that is sent again new dice, and keeps the earlier one's battles readable", async (test) => {
    const site = await siteOf(test, backend);
    const { path, players } = await openFor(site, { Ladder: true, Battles: 2 }, [RANDOM, RANDOM]);
    const seeds = new Set();
    const ids = [];
    for (const source of [LEFTMOST, RANDOM, LEFTMOST, null, LEFTMOST]) {
      await ok(source ? sendBot(players[1], path, source) : players[1].delete(`${path}/entry`));
      await untilIdle(site.admin, path);
      for (const { BattleIds } of await ok(site.admin.get(`${path}/matches`))) ids.push(...BattleIds);
    }
    for (const id of ids) seeds.add((await ok(players[0].get(`/battles/${id}?format=json`))).Seed);
    expect([ids.length, seeds.size]).toEqual([8, 4]);
  });
});

onPostgres('a ladder of bots on two servers', () => {
  it('ends at the table that its matches give, through uploads and a kill, and then does no work', async (test) => {
    const { spawn, sql, untilCount, count, expectSound } = await rig(test);
    const [doomed, lasting] = await times(2, () => spawn(['--bot-threads', '1']));
    const site = { ...lasting, admin: await register(lasting.url, 'admin') };
    const { path, players } = await openFor(site, { ...THINKING, Ladder: true, Battles: 5 }, [
      THINKS,
      RANDOM,
      LEFTMOST,
      THINKS,
      RANDOM,
      RIGHTMOST,
    ]);
    for (const [index, source] of [RANDOM, THINKS, THINKS].entries())
      await ok(sendBot(via(doomed.url, players[index]), path, source));
    await ok(players[5].delete(`${path}/entry`));
    await eventually(async () =>
      expect(await count('bot_battles where held_until > now()')).toBeGreaterThan(1),
    );
    await doomed.stop('SIGKILL');
    await ok(sendBot(players[3], path, LEFTMOST));
    expect((await untilIdle(site.admin, path)).Progress).toMatchObject({ Played: 50, Total: 50 });

    const matches = await allOf(site.admin, `${path}/matches`);
    expect(matches.map(({ BattleIds }) => BattleIds.length)).toEqual(Array(10).fill(5));
    const rateOf = (name) =>
      matches.reduce(
        (sum, { Players, Wins, Draws }) =>
          sum + (Players.includes(name) ? Wins[Players.indexOf(name)] + Draws / 2 : 0),
        0,
      ) / 20;
    for (const { Username, WinRate, Battles, Rank } of await ok(site.admin.get(`${path}/standings`))) {
      expect([WinRate, Battles]).toEqual([rateOf(Username), 20]);
      expect(Rank).toBeGreaterThan(players.slice(0, 5).filter(({ name }) => rateOf(name) > WinRate).length);
    }
    await untilCount('tournaments where due_at is null and (held_until > now()) is not true', 1);
    expect(await sql('select from bot_battles union all select from bot_shares where is_waiting')).toEqual(
      [],
    );
    await expectSound();
  });
});

describe('mtcg play --battles', () => {
  const play = (one, other, ...flags) =>
    mtcg([
      'play',
      'connect4',
      ...[one, other].map((file) => packageFile(`examples/bots/${file}`)),
      '--seed',
      '7',
      '--bot-clock',
      '1+0.01',
      ...flags,
    ]);

  it('tells a stronger bot, and names no winner between copies', async () => {
    expect((await play('look-ahead.js', 'alpha-beta.js', '--battles', '20')).stdout).toMatch(
      /alpha-beta\.js is stronger\.\n$/,
    );
    for (const file of ['alpha-beta.js', 'random.js'])
      expect((await play(file, file, '--battles', '10')).stdout).toContain('any difference is luck');
    expect((await play('random.js', 'random.py', '--battles', '4')).stdout).toContain(
      'More battles are needed',
    );
  });

  it('prints JSON, and saves records that replay', async () => {
    const folder = join(scratchFolder(), 'records');
    const { stdout } = await play(
      'look-ahead.js',
      'random.js',
      '--battles',
      '5',
      '--opening',
      '6',
      '--json',
      '--out',
      folder,
    );
    const { Wins, Draws, WinRate, WinRateRange, ...rest } = JSON.parse(stdout);
    expect([rest, WinRate, WinRateRange[0] < WinRate]).toEqual([
      { Battles: 5, Forfeits: [0, 0] },
      (Wins[0] + Draws / 2) / 5,
      true,
    ]);
    expect(readdirSync(folder)).toHaveLength(5);
    expect(await mtcg(['replay', join(folder, 'battle-2.json')])).toMatchObject({ code: 0 });
    expect(await complaintOf(['play', 'connect4', 'computer', 'computer', '--json'])).toContain(
      '--json goes with --battles',
    );
  });
});
