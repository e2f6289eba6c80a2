import { expect, it, vi } from 'vitest';
import { OutcomeUnknown } from '../../src/lib/errors.js';
import { pass, World } from './world.js';

// Before the imports, as the awake clock starts with its module.
vi.hoisted(() => vi.useFakeTimers());

const SEEDS = Array.from({ length: Number(process.env.SIMULATED_SEEDS ?? 25) }, (_, index) => index + 1);
const WAITS_MS = [0, 30, 700, 600_000, 600_000];
const PLAYERS = 40;

const WEATHER = {
  'sound notices': { slowestMs: 5 },
  'notices that are lost, late and repeated': { lostNotices: 30, repeatedNotices: 30, slowestMs: 80 },
  'no notices at all': { lostNotices: 100, slowestMs: 5 },
  'statements and battles that fail too': {
    lostNotices: 20,
    repeatedNotices: 20,
    failedStatements: 15,
    failedBattles: 10,
    slowestMs: 40,
  },
};

function act(world, players) {
  const { below, requests, servers } = world;
  if (below(6) === 0) return void requests[below(requests.length || 1)]?.leave();
  if (below(12) === 0) return void world.revoked.add(requests[below(requests.length || 1)]?.name);
  const player = below(players);
  const opponent = player < 2 && below(2) === 0 ? 1 - player : null;
  world.join(below(servers.length), player, {
    waitMs: WAITS_MS[below(WAITS_MS.length)],
    rating: 1_000 + below(1_000),
    game: below(4) === 0 ? 'mtcg' : 'war',
    opponent,
    poolName: opponent === null && below(4) === 0 ? `pool-${below(2)}` : undefined,
  });
}

/** Bursts and lulls of requests, withdrawals and logouts on two to four servers, and then some quiet seconds. */
async function simulate(seed, faults) {
  const world = new World(seed);
  await world.start(2 + world.below(3), [0, 1_000][world.below(2)]);
  const players = [2, 3, PLAYERS][world.below(3)];
  Object.assign(world.faults, faults);
  for (let step = 0; step < 120; step++) {
    act(world, players);
    await pass([0, 0, 2, 20, 150][world.below(5)]);
  }
  // The notices stay as bad as they were.
  Object.assign(world.faults, { failedStatements: 0, failedBattles: 0 });
  await pass(8_000);
  return world;
}

function expectNoTwoThatCouldMeet({ requests }) {
  const waiting = requests.filter(({ endings }) => endings.length === 0).map(({ ticket }) => ticket);
  const stranded = waiting.filter(({ lane, player }) =>
    waiting.some((other) => other.lane === lane && other.player !== player),
  );
  expect(stranded.map(({ request, state }) => `${request.participant.name} is ${state}`)).toEqual([]);
}

function expectTrueEndings({ requests, battles }) {
  const stored = [...battles.values()];
  for (const { name, endings } of requests) {
    expect(endings, name).toHaveLength(1);
    const [ending] = endings;
    const own = stored.filter(({ names }) => names.includes(name));
    if (ending instanceof OutcomeUnknown) expect(own.length, name).toBeLessThan(2);
    else expect(own, name).toEqual(ending.battle ? [ending.battle] : []);
  }
}

it.for(Object.entries(WEATHER))(
  'with %s, each ticket ends once, and two that could meet do',
  async ([, faults]) => {
    let battles = 0;
    for (const seed of SEEDS) {
      const world = await simulate(seed, faults);
      try {
        expectNoTwoThatCouldMeet(world);
        const open = [...world.rows.values()].map(({ request }) => request.participant.name);
        const waiting = world.requests.filter(({ endings }) => endings.length === 0).map(({ name }) => name);
        expect(open.sort()).toEqual(waiting.sort());
        expect(waiting.filter((name) => world.revoked.has(name))).toEqual([]);
        await world.stop();
        expectTrueEndings(world);
        if (!faults.failedStatements)
          expect(world.requests.filter(({ endings }) => endings[0] instanceof Error)).toEqual([]);
      } catch (error) {
        throw Object.assign(error, { message: `Seed ${seed}: ${error.message}` });
      }
      battles += world.battles.size;
    }
    expect(battles).toBeGreaterThan(15 * SEEDS.length);
  },
);
