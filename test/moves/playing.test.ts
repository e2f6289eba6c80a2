import { expect, it } from 'vitest';
import { befriend, idsOf, keyed, ok, outcome, register, tally, via } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { FOUR_DOWN, meet, meetOn, move, movesPlugin, playAll, playOut } from '../support/moves.js';
import { replayed } from '../support/records.js';
import { eventually, times } from '../support/rig.js';
import { onOneAndTwoServers } from '../support/servers.js';

const plugin = movesPlugin({
  quick: 'clock: { seconds: 1, increment: 0 }',
  growing: 'clock: { seconds: 100, increment: 50 }',
  broken: `apply({ state, move }) { if (move === 2) throw new Error('oh no'); return usual.apply({ state, move }); }`,
  slow: `apply(table) { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 35); return usual.apply(table); }`,
  sticky: `apply({ state }) { for (;;); }`,
  typed: `moves: undefined, move: { type: 'object', properties: { Add: { type: 'integer' } }, required: ['Add'] },
    checkMove: ({ move }) => (move.Add > 5 ? 'Add 5 at most.' : undefined),
    apply: ({ state, move }) => usual.apply({ state, move: move.Add })`,
  keyed: `moves: () => [{ a: 1, b: 2 }, null], apply: ({ state }) => usual.apply({ state, move: 1 })`,
});

onOneAndTwoServers('battles with moves', { plugins: [plugin], metricsPort: 0 }, (site, other) => {
  const statsOf = (player, game = 'connect4') => ok(player.get(`/stats?game=${game}`));

  it('starts with a Turn for each seat, ends by the rules, counts once, and replays offline', async () => {
    const battle = await meetOn(site, other);
    const { path, seats, turns } = battle;
    const names = seats.map(({ name }) => name);
    const View = { Columns: Array(7).fill([]) };
    const common = { Game: 'connect4', Players: names, Number: 1, ToMove: 0, View, Result: null };
    expect(turns).toMatchObject([
      { ...common, Seat: 0, Moves: [1, 2, 3, 4, 5, 6, 7] },
      { ...common, Seat: 1, Moves: null },
    ]);
    expect(await outcome(seats[0].get(path))).toBe('409 battle_running');
    expect(await ok(seats[0].get('/battles'))).toEqual([]);
    expect(await ok(seats[1].get('/battles?status=running'))).toMatchObject([{ Seat: 1, Number: 1 }]);
    expect((await statsOf(seats[0])).Games).toBe(0);

    const Result = { Winner: names[0], Reason: 'rules' };
    expect(await playAll(battle, FOUR_DOWN)).toMatchObject({ Number: 8, ToMove: null, Moves: null, Result });
    expect(await ok(seats[1].get(`${path}/turn`))).toMatchObject({ Seat: 1, Result });
    expect([await statsOf(seats[0]), await statsOf(seats[1])]).toMatchObject([
      { Games: 1, Elo: 103 },
      { Games: 1, Elo: 95 },
    ]);
    expect(await ok(seats[1].get('/battles?status=running'))).toEqual([]);
    expect(await ok(seats[1].get('/battles'))).toMatchObject([{ Id: turns[0].Battle, ...Result }]);
    expect(await ok(seats[0].get(`${path}/turn?number=3`))).toMatchObject({
      Number: 3,
      ToMove: 0,
      View: { Columns: [[0], [1], [], [], [], [], []] },
    });
    expect(await outcome(seats[0].get(`${path}/turn?number=9`))).toBe('400 invalid_parameter');
    expect(await metric(site, 'mtcg_moves_total{game="connect4"}')).toBeGreaterThanOrEqual(3);

    const record = await ok(seats[0].get(`${path}?format=json`));
    expect(record).toMatchObject({
      ...Result,
      Moves: FOUR_DOWN.map((Move, index) => ({ Seat: index % 2, Move })),
    });
    expect(await replayed(record)).toMatchObject({ code: 0, stdout: await ok(seats[0].get(path)) });
  });

  it("gives a finished battle's Turns together, in pages, and marks the winning line", async () => {
    const battle = await meetOn(site, other);
    const { path, seats } = battle;
    expect(await outcome(seats[1].get(`${path}/turns`))).toBe('409 battle_running');
    await playAll(battle, FOUR_DOWN);
    const singly = await times(8, (index) => ok(seats[1].get(`${path}/turn?number=${index + 1}`)));
    for (const limit of [100, 7, 3]) {
      const together = [];
      for (let next = `${path}/turns?limit=${limit}`; next; ) {
        const { body, headers } = await seats[1].get(next);
        expect(body.length).toBeLessThanOrEqual(limit);
        together.push(...body);
        next = /<(.+)>/.exec(headers.get('link'))?.[1];
      }
      expect(together).toEqual(singly);
    }
    expect(await ok(seats[1].get(`${path}/turns?cursor=8`))).toEqual([]);
    const marked = singly.map(({ Board }) => Board.rows.flat().filter(({ marked }) => marked).length);
    expect(marked).toEqual([0, 0, 0, 0, 0, 0, 0, 4]);
  });

  it('draws the seats', async () => {
    const [one, rival] = [await register(site.url), await register(other.url)];
    const inPractice = new Set();
    for (let tries = 0; tries < 40 && inPractice.size < 2; tries++)
      inPractice.add((await ok(one.post('/battles?game=connect4&computer=now'))).Seat);
    expect(inPractice.size).toBe(2);
    const seats = new Set();
    for (let tries = 0; tries < 40 && seats.size < 2; tries++) {
      const waiting = one.post('/battles?game=connect4');
      await eventually(async () => expect((await ok(site.anyone.get('/health'))).Waiting).toBe(1));
      await ok(rival.post('/battles?game=connect4'));
      seats.add((await ok(waiting)).Seat);
    }
    expect(seats.size).toBe(2);
  });

  it('refuses each wrong move with its own code, and takes a repeat as the same move', async () => {
    const battle = await meetOn(site, other);
    const { path, seats } = battle;
    const [first, second] = seats;
    const refused = await Promise.all(
      [
        move(second, path, 1, 1),
        move(first, path, 2, 1),
        move(first, path, 1, 8),
        move(first, path, 1, '1'),
        move(first, path, 1, undefined),
        move(site.admin, path, 1, 1),
        move(first, '/battles/nothing', 1, 1),
      ].map(outcome),
    );
    expect(refused).toEqual([
      '409 not_your_turn',
      '409 stale_move',
      '400 illegal_move',
      '400 illegal_move',
      '400 missing_field',
      '403 not_your_battle',
      '404 unknown_battle',
    ]);
    await playAll(battle, FOUR_DOWN.slice(0, 2));
    expect(await ok(move(first, path, 1, 1))).toMatchObject({ Number: 3 });
    expect([await outcome(move(first, path, 1, 2)), await outcome(move(first, path, 2, 2))]).toEqual([
      '409 stale_move',
      '409 stale_move',
    ]);
    await playAll(battle, FOUR_DOWN.slice(2), 3);
    expect(await ok(move(second, path, 6, 2))).toMatchObject({ Number: 8, Result: { Winner: first.name } });
    expect(await outcome(move(second, path, 8, 2))).toBe('409 battle_over');
    expect(await outcome(second.post(`${path}/resign`))).toBe('409 battle_over');
  });

  it('lets one of many moves with the same number count, on whichever servers they come', async () => {
    const { path, seats } = await meetOn(site, other);
    const answers = await times(14, (index) =>
      move(via([site, other][index % 2].url, seats[0]), path, 1, (index % 7) + 1),
    );
    expect(tally(answers)).toEqual({ 200: 2, '409 stale_move': 12 });
    const { Number: next, View } = await ok(seats[1].get(`${path}/turn`));
    expect([next, View.Columns.flat()]).toEqual([2, [0]]);
  });

  it('answers a parked request when it is awaited, and at the end of its wait otherwise', async () => {
    const { path, seats } = await meetOn(site, other);
    const [first, second] = seats;
    expect(await ok(second.get('/turns?wait=0.05'))).toEqual([]);
    expect(await ok(second.get(`${path}/turn?after=1&wait=0.05`))).toMatchObject({ Number: 1 });
    const [due, next] = [second.get('/turns?wait=600'), second.get(`${path}/turn?after=1&wait=600`)];
    const again = move(first, path, 1, 4, '?wait=600');
    expect([await ok(due), await ok(next)]).toMatchObject([[{ Number: 2, Seat: 1 }], { Number: 2 }]);
    expect(await ok(second.get('/turns?game=quick'))).toEqual([]);
    await ok(move(second, path, 2, 4));
    expect(await ok(again)).toMatchObject({ Number: 3, ToMove: 0 });
    const ends = await Promise.all([
      playOut(first, await ok(again)),
      playOut(second, await ok(second.get(`${path}/turn`))),
    ]);
    expect(ends[0].Result).toEqual(ends[1].Result);
  });

  it('lists the most urgent turn first', async () => {
    const [one, rival] = [await register(site.url), await register(other.url)];
    const ids = [];
    for (const game of ['connect4', 'growing']) {
      const battle = await meet(one, rival, game);
      if (battle.seats[0] !== one) await playAll(battle, [1]);
      ids.unshift(battle.turns[0].Battle);
    }
    expect((await ok(one.get('/turns'))).map(({ Battle }) => Battle)).toEqual(ids);
    expect(await ok(rival.get('/turns'))).toEqual([]);
  });

  it('adds the increment, and ends a battle on time without a request from anyone', async () => {
    const growing = await meetOn(site, other, 'growing');
    const { Clocks } = await playAll(growing, [1]);
    expect(Clocks[0]).toBeGreaterThan(100);
    expect(Clocks[0]).toBeLessThanOrEqual(150);
    expect(Clocks[1]).toBeLessThanOrEqual(100);

    const { path, seats } = await meetOn(site, other, 'quick');
    await eventually(async () => expect(await statsOf(seats[1], 'quick')).toMatchObject({ Wins: 1 }));
    expect(await outcome(move(seats[0], path, 1, 1))).toBe('409 battle_over');
    expect(await ok(seats[0].get(`${path}/turn`))).toMatchObject({
      Clocks: [0, 1],
      Result: { Winner: seats[1].name, Reason: 'time' },
    });
  });

  it('is stopped by neither a logout nor DELETE /battles, and ends once if both resign at once', async () => {
    const battle = await meetOn(site, other);
    const { path, seats } = battle;
    for (const player of seats) await ok(player.delete('/battles').then(() => player.delete('/sessions')));
    await playAll(battle, [1, 1]);
    const answers = await Promise.all([...seats, ...seats].map((player) => player.post(`${path}/resign`)));
    expect(tally(answers)).toEqual({ 200: 2, '409 battle_over': 2 });
    const stats = [await statsOf(seats[0]), await statsOf(seats[1])];
    expect(stats.map(({ Elo }) => Elo).sort()).toEqual([103, 95]);
    expect(await ok(seats[0].get(path))).toMatch(/wins: \S+ resigned\./);
  });

  it.each([
    ['a ban', (name) => site.admin.put(`/bans/${name}`)],
    ['a deletion', (name) => site.admin.delete(`/users/${name}`)],
  ])('is forfeited by %s', async (_, remove) => {
    const { path, seats } = await meetOn(site, other);
    const waiting = seats[1].get(`${path}/turn?after=1&wait=600`);
    await ok(remove(seats[0].name));
    expect((await ok(waiting)).Result).toEqual({ Winner: seats[1].name, Reason: 'forfeit' });
    expect((await statsOf(seats[1])).Elo).toBe(103);
    const listed = await ok(seats[1].get('/scoreboard?game=connect4&limit=1000'));
    expect(JSON.stringify(listed)).not.toMatch(new RegExp(`${seats[0].name}|deleted`));
  });

  it('lets the admin make a battle void, which rates nobody', async () => {
    const { path, seats } = await meetOn(site, other);
    expect(await ok(site.admin.delete(path))).toMatchObject({
      Seat: null,
      Result: { Winner: null, Reason: 'void' },
    });
    expect(await ok(seats[0].get(`${path}?format=json`))).toMatchObject({
      Rated: false,
      Reason: 'void',
      Moves: [],
    });
    expect((await statsOf(seats[0])).Games).toBe(0);
  });

  it('takes a friendly challenge, and gives an Idempotency-Key its battle again', async () => {
    const [one, rival] = [await register(site.url), await register(other.url)];
    await befriend(one, rival);
    const ask = (player, friend) =>
      player.post('/battles', { game: 'connect4', opponent: friend.name, rated: false }, keyed('k'));
    const [{ body, headers }] = await Promise.all([ask(one, rival), ask(rival, one)]);
    expect(headers.get('location')).toBe(`/battles/${body.Battle}/turn`);
    await ok(one.post(`/battles/${body.Battle}/resign`));
    expect(await ask(via(other.url, one), rival)).toMatchObject({
      status: 201,
      body: { Battle: body.Battle, Result: { Reason: 'resigned' } },
    });
    expect((await statsOf(one)).Games).toBe(0);
    expect(idsOf(await ok(one.get('/battles')))).toEqual([body.Battle]);
  });

  it('has a computer to practise against, which counts for nothing', async () => {
    const player = await register(site.url);
    const ask = () => ok(player.post('/battles?game=connect4&computer=now', undefined, keyed('k')));
    const first = await ask();
    expect((await ask()).Battle).toBe(first.Battle);
    const last = await playOut(via(other.url, player), first);
    expect(last.Players[1 - last.Seat]).toBe('(computer)');
    expect(await ok(player.get(`/battles/${first.Battle}?format=json`))).toMatchObject({
      Rated: false,
      Reason: 'rules',
    });
    expect([(await statsOf(player)).Games, await ok(player.get('/battles'))]).toEqual([0, []]);
    expect(await outcome(player.post('/battles?game=typed&computer=now'))).toBe('409 no_computer');
  });

  it.each(['broken', 'sticky'])(
    'answers 503 if the game %s fails on a move, and the battle runs on',
    async (game) => {
      const { path, seats } = await meetOn(site, other, game);
      expect(await outcome(move(seats[0], path, 1, 2))).toBe('503 play_failed');
      expect(await ok(seats[0].get(`${path}/turn`))).toMatchObject({
        Number: 1,
        ClockRuns: true,
        Result: null,
      });
    },
  );

  it('judges a move by a schema, or by a list whatever the order of its keys', async () => {
    const typed = await meetOn(site, other, 'typed');
    const detailOf = async (Move) => (await move(typed.seats[0], typed.path, 1, Move)).body.detail;
    expect([
      await detailOf({ Add: 'x' }),
      await detailOf({ Add: 6 }),
      await detailOf({ Add: 1, Pad: 'x'.repeat(5_000) }),
    ]).toEqual(['Move.Add must be integer.', 'Add 5 at most.', 'Move must have at most 4096 bytes as JSON.']);
    expect(await playAll(typed, [{ Add: 5, Say: '\\u0000 "é"' }, { Add: 5 }])).toMatchObject({
      Moves: null,
      Result: { Reason: 'rules' },
    });
    const listed = await meetOn(site, other, 'keyed');
    await playAll(listed, [{ b: 2, a: 1 }, null]);
    expect(await ok(move(listed.seats[0], listed.path, 1, { b: 2, a: 1 }))).toMatchObject({ Number: 3 });
  });

  it('shows a battle again whose moves together take longer than one may', async () => {
    const battle = await meetOn(site, other, 'slow');
    await playAll(battle, Array(10).fill(1));
    const record = await ok(battle.seats[0].get(`${battle.path}?format=json`));
    expect(record).toMatchObject({ Rounds: [], Reason: 'rules' });
    expect(await ok(battle.seats[0].get(`${battle.path}/turn?number=10`))).toMatchObject({
      View: { Sum: 9 },
    });
    expect(await replayed(record, ['--plugin', plugin])).toMatchObject({ code: 0 });
  });

  it('shows a board as text', async () => {
    const battle = await meetOn(site, other);
    await playAll(battle, [4, 4]);
    expect(await ok(battle.seats[0].get(`${battle.path}/turn?format=plain`))).toContain(
      '. . . Y . . .\n. . . R . . .\n1 2 3 4 5 6 7\nRed begins.\n\nMove 3 is yours, one of [1,2,3,4,5,6,7].\n',
    );
  });

  it('keeps a battle from strangers, and has no turns for a game that plays itself', async () => {
    const { path, seats } = await meetOn(site, other);
    const stranger = await register(site.url);
    expect([
      await outcome(site.anyone.get(`${path}/turn`)),
      await outcome(stranger.get(`${path}/turn`)),
    ]).toEqual(['401 missing_token', '403 not_your_battle']);
    const [{ Id }] = await Promise.all(
      seats.map((player) => ok(player.post('/battles?game=war&format=json'))),
    );
    expect(await outcome(seats[0].get(`/battles/${Id}/turn`))).toBe('409 no_moves');
  });
});
