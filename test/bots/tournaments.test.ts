import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { ok, outcome, register, via } from '../support/client.js';
import { move, movesPlugin, playOut } from '../support/moves.js';
import { expectTrueRecord, replayed } from '../support/records.js';
import { eventually, rig } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { LEFTMOST, openFor, playLive, RANDOM } from './support.js';
import { SHORT_CLOCK, UNRULY } from './unruly.js';

const plugin = movesPlugin({
  scored: 'scores: ({ next }) => (next === 1 ? [3, 1] : [1, 3]), forfeitScores: [0, 5], rankBy: "score"',
  brought:
    'entry: { type: "integer" }, start: ({ entries }) => ({ Goal: entries[0] + entries[1], sum: 0, next: 0 })',
  broken: `apply({ state, move }) { if (move === 2) throw new Error('the hidden cause'); return usual.apply({ state, move }); }`,
});
const nextTurn = async (player) => (await ok(player.get('/turns?wait=600')))[0];

onBothBackends('tournaments with moves', (backend) => {
  const site = useServer(backend, { plugins: [plugin] });
  const matchesOf = (path) => ok(site.anyone.get(`${path}/matches`));
  const expectReplay = (path) => expectTrueRecord(site.anyone, path, [plugin]);

  it('plays bots by itself, shows their battles to anyone, and names them by their hashes', async () => {
    const { path, players } = await openFor(site, { Battles: 2 }, [RANDOM, RANDOM, LEFTMOST]);
    expect(await runToEnd(site.admin, path)).toMatchObject({
      Status: 'finished',
      Bots: 'allowed',
      Clock: { Seconds: 300, Increment: 5 },
    });
    const matches = await matchesOf(path);
    expect(matches.map(({ BattleIds, Running }) => [BattleIds.length, Running])).toEqual(
      Array(3).fill([2, false]),
    );
    const records = await ok(site.anyone.get(`${path}/matches/1?format=json`));
    expect(records).toEqual(
      await Promise.all(matches[0].BattleIds.map((id) => ok(site.anyone.get(`/battles/${id}?format=json`)))),
    );
    expect(records[0].Players.map(({ Username }) => Username)).toEqual(
      records[1].Players.map(({ Username }) => Username).reverse(),
    );
    expect(await ok(site.anyone.get(`/battles/${records[0].Id}/turn`))).toMatchObject({
      Clocks: null,
      Result: { Reason: 'rules' },
    });
    expect([
      await ok(players[0].get('/battles')),
      (await ok(players[0].get('/stats?game=connect4'))).Games,
    ]).toEqual([[], 0]);

    const record = await ok(site.anyone.get(`${path}/record`));
    expect(record.Entries.map(({ Bot }) => Bot)).toContain(
      createHash('sha256').update(LEFTMOST).digest('hex'),
    );
    expect(record.Played).toHaveLength(6);
    await expectReplay(path);
    const [first, ...rest] = record.Played;
    for (const Played of [
      rest,
      [...record.Played, first],
      [{ ...first, Moves: first.Moves.slice(1) }, ...rest],
      [{ ...first, Winner: first.Winner === 0 ? 1 : 0 }, ...rest],
    ])
      expect((await replayed({ ...record, Played })).code).toBe(1);
  });

  it('refuses a bot that does not load, with its line, and keeps the old one', async () => {
    const { path, players } = await openFor(site, {}, [LEFTMOST]);
    const { status, body } = await players[0].put(`${path}/bot`, '// mine\nexport default (] => 1;');
    expect({ status, ...body }).toMatchObject({
      status: 400,
      code: 'invalid_bot',
      detail: expect.stringContaining('line 2'),
    });
    expect(await outcome(players[0].put(`${path}/bot`, `//${'x'.repeat(256 * 1024)}`))).toBe(
      '413 body_too_large',
    );
    expect((await ok(players[0].get(`${path}/entry`))).Bot).toBe(LEFTMOST);
    await ok(players[0].put(`${path}/entry`));
    expect((await ok(players[0].get(`${path}/entry`))).Bot).toBe(null);
  });

  it('takes only the kinds of entry that its settings allow', async () => {
    const player = await register(site.url);
    const outcomes = [];
    for (const settings of [{ Bots: 'required' }, { Bots: 'forbidden' }, { Ladder: true }, { Game: 'war' }]) {
      const path = await openWith(site.admin, { Game: 'connect4', ...settings }, []);
      outcomes.push([
        await outcome(player.put(`${path}/entry`)),
        await outcome(player.put(`${path}/bot`, LEFTMOST)),
      ]);
    }
    const wrong = '409 wrong_kind_of_entry';
    expect(outcomes).toEqual([
      [wrong, '200'],
      ['200', wrong],
      [wrong, '200'],
      ['200', wrong],
    ]);
    const { path } = await openFor(site, {}, [null, LEFTMOST]);
    for (const change of [{ Bots: 'required' }, { Bots: 'forbidden' }, { Ladder: true }])
      expect(await outcome(site.admin.put(path, change))).toBe(wrong);
    expect(
      await outcome(
        site.admin.post('/tournaments', { Name: 'Cup', Format: 'swiss', Game: 'war', Bots: 'allowed' }),
      ),
    ).toBe('400 invalid_field');
  });

  it('takes an entry with a bot', async () => {
    const path = await openWith(site.admin, { Game: 'brought' }, []);
    const players = [await register(site.url), await register(site.url)];
    expect(await outcome(players[0].put(`${path}/bot`, LEFTMOST))).toBe('400 invalid_entry');
    for (const [index, player] of players.entries())
      await ok(player.put(`${path}/bot?entry=${index + 1}`, LEFTMOST));
    await runToEnd(site.admin, path);
    expect((await ok(site.anyone.get(`${path}/record`))).Played).toMatchObject([{ Moves: [1, 1, 1] }]);
  });

  it('lists a live match from its start, plays a void battle anew, and lets nobody move for a bot', async () => {
    const { path, players } = await openFor(site, {}, [null, RANDOM]);
    const [live, owner] = players;
    await ok(site.admin.post(`${path}/start`));
    const first = await nextTurn(live);
    expect(await matchesOf(path)).toMatchObject([{ Running: true, Winner: null, BattleIds: [first.Battle] }]);
    expect(await ok(owner.get(`/battles/${first.Battle}/turn`))).toMatchObject({ Seat: null });
    expect(await outcome(owner.post(`/battles/${first.Battle}/resign`))).toBe('403 not_your_battle');
    await ok(site.admin.delete(`/battles/${first.Battle}`));
    await playOut(live, await nextTurn(live));
    await ok(site.anyone.get(`${path}?wait=600`));
    const [voided, played] = await ok(site.anyone.get(`${path}/matches/1?format=json`));
    expect([voided.Reason, played.Reason, voided.Seed === played.Seed]).toEqual(['void', 'rules', false]);
    await expectReplay(path);
  });

  it('gives the rest of a match to the rival of one who never moves, with the scores of a forfeit', async () => {
    const { path, players } = await openFor(site, { Game: 'scored', Battles: 5, Clock: { Seconds: 1 } }, [
      null,
      LEFTMOST,
    ]);
    await runToEnd(site.admin, path);
    const [match] = await matchesOf(path);
    expect(match).toMatchObject({
      Winner: players[1].name,
      Forfeited: [players[0].name],
      BattleIds: [expect.any(String)],
    });
    expect(match.Wins.toSorted()).toEqual([0, 5]);
    expect((await ok(site.anyone.get(`${path}/standings`))).map(({ Score }) => Score)).toEqual([5, 0]);
    await expectReplay(path);
  });

  it('forfeits the running battle of one who leaves, and keeps the pairing of its round', async () => {
    const { path, players } = await openFor(site, { Battles: 3, Format: 'swiss', Rounds: 2 }, [
      null,
      RANDOM,
      RANDOM,
      RANDOM,
    ]);
    await ok(site.admin.post(`${path}/start`));
    const { Battle } = await nextTurn(players[0]);
    const before = (await matchesOf(path)).map(({ Players }) => Players);
    await ok(players[0].delete(`${path}/entry`));
    expect((await ok(site.anyone.get(`${path}?wait=600`))).Status).toBe('finished');
    expect((await ok(site.anyone.get(`/battles/${Battle}/turn`))).Result.Reason).toBe('forfeit');
    expect((await matchesOf(path)).slice(0, 2).map(({ Players }) => Players)).toEqual(before);
    await expectReplay(path);
  });

  it('makes its battles void when it is cancelled', async () => {
    const { path, players } = await openFor(site, {}, [null, LEFTMOST]);
    await ok(site.admin.post(`${path}/start`));
    const { Battle, Number: number } = await nextTurn(players[0]);
    await ok(site.admin.delete(path));
    expect(await outcome(move(players[0], `/battles/${Battle}`, number, 1))).toBe('409 battle_over');
  });

  it('fails, without the words of its game, if that throws between two bots, and goes on once one is removed', async () => {
    const { path, players } = await openFor(site, { Game: 'broken' }, [
      'export default () => 2',
      LEFTMOST,
      LEFTMOST,
    ]);
    const { Failure } = await runToEnd(site.admin, path);
    expect(Failure).toMatchObject({
      Players: expect.arrayContaining([players[0].name]),
      Reason: expect.not.stringContaining('hidden'),
    });
    await ok(site.admin.delete(`${path}/entry?player=${players[0].name}`));
    expect((await runToEnd(site.admin, path)).Status).toBe('finished');
    await expectReplay(path);
  });

  it('fails after three void battles in a match, and goes on when it is started again', async () => {
    const { path, players } = await openFor(site, {}, [null, LEFTMOST]);
    await ok(site.admin.post(`${path}/start`));
    for (let count = 0; count < 3; count++)
      await ok(site.admin.delete(`/battles/${(await nextTurn(players[0])).Battle}`));
    expect((await ok(site.anyone.get(`${path}?wait=600`))).Failure.Reason).toBe(
      '3 of its battles were void.',
    );
    await playOut(players[0], await nextTurn(players[0]));
    expect((await runToEnd(site.admin, path)).Status).toBe('finished');
    await expectReplay(path);
  });
});

onPostgres('a tournament of bots and live players', () => {
  it('finishes in each format through a killed server, though one player never comes, and its record replays', async (test) => {
    const { spawn, serve, expectSound } = await rig(test);
    let server = await spawn();
    const admin = await register(server.url, 'admin');
    const stop = new AbortController();
    test.onTestFinished(() => stop.abort());
    const fields = [];
    for (const Format of ['round-robin', 'swiss', 'knockout']) {
      const field = await openFor(
        { ...server, admin },
        { Format, Battles: 2, Clock: { Seconds: 2, Increment: 2 } },
        [null, null, RANDOM, RANDOM, null],
      );
      for (const player of field.players.slice(0, 2))
        void playLive(() => via(server.url, player), stop.signal);
      fields.push(field);
    }
    for (const { path } of fields) await ok(admin.post(`${path}/start`));
    await eventually(async () => expect(await ok(admin.get(`${fields[0].path}/matches`))).not.toEqual([]));
    await server.stop('SIGKILL');
    server = await serve();

    const watcher = via(server.url, admin);
    for (const { path, players } of fields) {
      expect((await ok(watcher.get(`${path}?wait=600`))).Status).toBe('finished');
      const absent = players.at(-1).name;
      const own = (await ok(watcher.get(`${path}/matches?player=${absent}`))).filter(
        ({ Players }) => Players[1] !== null,
      );
      expect(own.length).toBeGreaterThan(0);
      for (const { Forfeited } of own) expect(Forfeited).toEqual([absent]);
      await expectTrueRecord(watcher, path);
    }
    await expectSound();
  });
});

describe('a tournament of unruly bots', () => {
  const site = useServer(QUICK_BACKEND);

  it('lets each unruly bot lose its own battle alone, with its reason', async () => {
    const unruly = UNRULY.filter(({ deed }) => ['loops', 'hoards', 'recurses'].includes(deed));
    const { path, players } = await openFor(
      site,
      { Format: 'knockout', BotClock: { Seconds: SHORT_CLOCK.seconds } },
      [LEFTMOST, ...unruly.map(({ source }) => source)],
    );
    await runToEnd(site.admin, path);
    expect((await ok(site.anyone.get(`${path}/standings`)))[0]).toMatchObject({
      Username: players[0].name,
      Losses: 0,
    });
    for (const [index, { fault }] of unruly.entries())
      expect((await ok(players[index + 1].get(`${path}/entry`))).Faults).toMatchObject([
        { Reason: expect.stringMatching(fault) },
      ]);
  });
});
