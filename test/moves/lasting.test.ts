import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { backupOf, restoredFrom } from '../store/backups.js';
import { client, ok, outcome, register, via } from '../support/client.js';
import { FOUR_DOWN, meet, meetOn, move, movesPlugin, playAll, playOut } from '../support/moves.js';
import { STEPS } from '../support/proxy.js';
import { eventually, rig } from '../support/rig.js';
import { onBothBackends, onPostgres } from '../support/stores.js';

const SHORT = 'clock: { seconds: 3, increment: 0 }';
const plugin = movesPlugin({ short: SHORT, count: '' });
/** In which the goal is nearer, so that a battle would end sooner. */
const newer = movesPlugin(
  { short: SHORT, count: 'turn: ({ sum, next }) => (sum < 2 ? next : null)' },
  { version: '2' },
);

const movedTo = ({ url }, battle) => ({ ...battle, seats: battle.seats.map((player) => via(url, player)) });

onBothBackends('a battle with moves', (backend) => {
  it('goes on after a kill, and gets back the time of the outage', async (test) => {
    const { spawn, expectSound } = await rig(test, backend);
    const server = await spawn(['--plugin', plugin]);
    const long = await meetOn(server, server);
    await playAll(long, FOUR_DOWN.slice(0, 3));
    const { seats, path } = await meet(...long.seats, 'short');
    const { Clocks } = await ok(seats[0].get(`${path}/turn`));
    await server.stop('SIGKILL');
    await sleep(3_200);

    const next = await spawn(['--plugin', plugin]);
    const startedMs = performance.now();
    const turn = await ok(via(next.url, seats[0]).get(`${path}/turn`));
    // The server beats just before it says that it listens.
    expect(turn.Clocks[0]).toBeGreaterThan(Clocks[0] - 1 - (performance.now() - startedMs) / 1000);
    expect(turn.Result).toBe(null);
    expect((await playAll(movedTo(next, long), FOUR_DOWN.slice(3), 4)).Result.Reason).toBe('rules');
    await next.stop();
    await expectSound();
  });
});

describe('a running battle with moves', () => {
  it('is in a backup, and goes on in the store that is restored', async (test) => {
    const { serve, store } = await rig(test, QUICK_BACKEND);
    const server = await serve();
    const battle = await meetOn(server, server);
    await playAll(battle, FOUR_DOWN.slice(0, 4));
    await server.close();
    const copy = await restoredFrom(test, await backupOf(store));
    await copy.expectSound();
    const restored = movedTo(await copy.serve(), battle);
    await playAll(restored, FOUR_DOWN.slice(4), 5);
    const { Moves } = await ok(restored.seats[0].get(`${battle.path}?format=json`));
    expect(Moves.map(({ Move }) => Move)).toEqual(FOUR_DOWN);
  });
});

onPostgres('a battle with moves on several servers', () => {
  it('stays under the version that it began with', async (test) => {
    const { serve } = await rig(test);
    const [old, both, onlyNewer] = [
      await serve({ plugins: [plugin] }),
      await serve({ plugins: [plugin, newer] }),
      await serve({ plugins: [newer] }),
    ];
    const battle = await meetOn(old, old, 'count');
    expect(await outcome(move(via(onlyNewer.url, battle.seats[0]), battle.path, 1, 2))).toBe(
      '409 game_not_loaded',
    );
    expect(await playAll(movedTo(both, battle), [2, 2])).toMatchObject({ View: { Sum: 4 }, Result: null });
  });

  it('is void, and lost by nobody, if no server has its version when its time runs out', async (test) => {
    const { serve, sql } = await rig(test);
    const old = await serve({ plugins: [plugin] });
    const { seats, path } = await meetOn(old, old, 'short');
    await old.close();
    const next = await serve({ plugins: [newer] });
    await sql(`update running_battles set clocks = '{0,0}', due_at = now() - interval '1 minute'`);
    const record = await eventually(async () => ok(via(next.url, seats[0]).get(`${path}?format=json`)));
    expect(record).toMatchObject({ Reason: 'void', Rated: false, Moves: [] });
  });

  it('ends on time within 2 s by the other server, and wakes the poll there', async (test) => {
    const { serve, spawn, sql } = await rig(test);
    const [doomed, other] = [await spawn(['--plugin', plugin]), await serve({ plugins: [plugin] })];
    const { seats, path } = await meetOn(doomed, doomed, 'short');
    await doomed.stop('SIGKILL');
    const { Result, Clocks } = await ok(via(other.url, seats[1]).get(`${path}/turn?wait=600`));
    expect({ Result, Clocks }).toEqual({ Result: { Winner: seats[1].name, Reason: 'time' }, Clocks: [0, 3] });
    const [{ took }] = await sql(
      `select date_part('epoch', s.played_at - b.played_at) as took from battles b, standings s where s.wins = 1`,
    );
    expect(took).toBeGreaterThanOrEqual(3);
    expect(took).toBeLessThan(3 + 2);
  });

  it('counts a move once whose answer was lost, and still wakes the rival', async (test) => {
    const { serve, proxy, count } = await rig(test);
    const through = await proxy();
    const server = await serve({ through });
    const { seats, path } = await meetOn(server, server);
    const waiting = seats[1].get(`${path}/turn?after=1&wait=600`);
    const holding = through.holdAt(STEPS.storeMoves);
    const first = move(seats[0], path, 1, 4);
    await (await holding).loseAnswer();
    expect(await outcome(first)).toBe('503 outcome_unknown');
    expect([await ok(waiting), await ok(move(seats[0], path, 1, 4))]).toMatchObject([
      { Number: 2 },
      { Number: 2 },
    ]);
    expect(await count('moves')).toBe(1);
  });

  it('shows a move to nobody before its commit, and wakes the rival if that comes late', async (test) => {
    const { serve, proxy } = await rig(test);
    const through = await proxy();
    const server = await serve({ through });
    const { seats, path } = await meetOn(server, server);
    const waiting = seats[1].get(`${path}/turn?after=1&wait=600`);
    const holding = through.holdAt(STEPS.storeMoves);
    const first = move(seats[0], path, 1, 4);
    const held = await holding;
    expect(await ok(seats[1].get(`${path}/turn`))).toMatchObject({ Number: 1 });
    held.cutSender();
    expect(await outcome(first)).toBe('503 outcome_unknown');
    held.pass();
    expect(await ok(waiting)).toMatchObject({ Number: 2 });
  });

  it('gives back the time in which the database was away', async (test) => {
    const { serve, proxy } = await rig(test);
    const through = await proxy();
    const server = await serve({ through, plugins: [plugin] });
    const { seats, path } = await meetOn(server, server, 'short');
    through.down();
    await sleep(3_500);
    through.up();
    expect(await eventually(() => ok(move(seats[0], path, 1, 1)))).toMatchObject({ Number: 2, Result: null });
  });

  it("is not void in a built-in game because outages have ended three tries at the computer's move", async (test) => {
    const { serve, sql } = await rig(test);
    const site = await serve();
    await meetOn(site, site);
    await sql('update running_battles set server_seat = 0, tries = 3, due_at = now()');
    await eventually(async () =>
      expect(await sql('select number, reason from running_battles')).toEqual([{ number: 2, reason: null }]),
    );
  });

  it("has another server make the computer's move, and settle a battle, that a dead one left undone", async (test) => {
    const { serve, spawn, proxy, expectSound } = await rig(test);
    const through = await proxy();
    const [doomed, other] = [await spawn([], { through }), await serve()];
    const battle = await meetOn(doomed, doomed);
    await playAll(battle, FOUR_DOWN.slice(0, -1));
    const { Battle, Seat } = await ok(battle.seats[0].post('/battles?game=connect4&computer=now'));
    const number = Seat + 1;
    await ok(battle.seats[0].get(`/battles/${Battle}/turn?after=1&wait=${600 * Seat}`));
    for (const [path, next] of [
      [battle.path, 7],
      [`/battles/${Battle}`, number],
    ]) {
      const holding = through.holdAt(STEPS.storeMoves);
      const moving = move(battle.seats[0], path, next, 1);
      await (await holding).loseAnswer();
      expect(await outcome(moving)).toBe('503 outcome_unknown');
    }
    await doomed.stop('SIGKILL');
    const player = via(other.url, battle.seats[0]);
    await eventually(async () => expect((await ok(player.get('/stats?game=connect4'))).Wins).toBe(1));
    expect((await playOut(player, await ok(player.get(`/battles/${Battle}/turn`)))).Result.Reason).toBe(
      'rules',
    );
    await expectSound();
  });

  it("settles at the start whether it is rated, by the pair's allowance", async (test) => {
    const { serve } = await rig(test);
    const server = await serve({ ratedPerPair: 1 });
    const [one, other] = [await register(server.url), await register(server.url)];
    const battles = [await meet(one, other), await meet(one, other)];
    for (const { path } of battles.toReversed()) await ok(one.post(`${path}/resign`));
    const records = await Promise.all(battles.map(({ path }) => ok(one.get(`${path}?format=json`))));
    expect(records.map(({ Rated }) => Rated)).toEqual([true, false]);
  });

  it('is open to anyone under --public, as are the scoreboard and the players', async (test) => {
    const { serve } = await rig(test);
    const [open, closed] = [await serve({ public: true }), await serve()];
    const battle = await meetOn(open, closed);
    const reads = [`${battle.path}/turn`, '/scoreboard', '/score', `/players/${battle.seats[0].name}`];
    const outcomesOn = ({ url }) => Promise.all(reads.map((path) => outcome(client(url).get(path))));
    expect(await outcomesOn(open)).toEqual(reads.map(() => '200'));
    expect(await outcomesOn(closed)).toEqual(reads.map(() => '401 missing_token'));
    await playAll(battle, FOUR_DOWN);
    expect(await ok(client(open.url).get(battle.path))).toContain('wins.');
    expect(await outcome(client(open.url).get('/scoreboard?around=me'))).toBe('401 missing_token');
    expect([
      (await ok(client(open.url).get('/'))).Public,
      (await ok(client(closed.url).get('/'))).Public,
    ]).toEqual([true, false]);
  });
});
