import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BATTLE_MS, LAST_LOOK_MS } from '../../src/lib/deadlines.js';
import { OutcomeUnknown } from '../../src/lib/errors.js';
import { RENEWAL_MS } from '../../src/matchmaking/cluster/peers.js';
import { TRANSITIONS } from '../../src/matchmaking/queue/ticket.js';
import { textOf } from '../docs/markdown.js';
import { pass, World } from './world.js';

// Before the imports, as the awake clock starts with its module.
vi.hoisted(() => vi.useFakeTimers());

/** Enough for a few statements, and less than any timer of the matchmaker's. */
const MOMENT_MS = 20;

async function worldOf(servers) {
  const world = await new World().start(servers);
  onTestFinished(() => world.stop());
  return world;
}

function holdCommits(world) {
  let release;
  world.commitsWaitFor = new Promise((resolve) => {
    release = resolve;
  });
  return release;
}

const statesOf = (...requests) => requests.map(({ ticket }) => ticket.state);

function expectMet(one, other) {
  expect(one.endings).toMatchObject([{ battle: { names: expect.arrayContaining([one.name, other.name]) } }]);
  expect(other.endings).toEqual(one.endings);
}

it("the manual's diagram has every transition, and no other", () => {
  const drawn = [...textOf('docs/cluster.md').matchAll(/^ +(\w+) --> (\w+)/gm)];
  const real = Object.entries(TRANSITIONS).flatMap(([from, next]) => next.map((to) => `${from} ${to}`));
  expect(drawn.map(([, from, to]) => `${from} ${to}`).sort()).toEqual(real.sort());
});

describe('on a lone server, a ticket', () => {
  it('waits, plays and ends, and never has a row', async () => {
    const world = await worldOf(1);
    const red = world.join(0, 1);
    await pass(5_000);
    expect([red.ticket.state, world.rows.size]).toEqual(['waiting', 0]);
    const blue = world.join(0, 2);
    expect(statesOf(red, blue)).toEqual(['playing', 'playing']);
    await pass(MOMENT_MS);
    expectMet(red, blue);
    expect(() => red.ticket.moveTo('waiting')).toThrow('from ended to waiting');
  });

  it('is refused just as its wait ends', async () => {
    const red = (await worldOf(1)).join(0, 1, { waitMs: 3_000 });
    await pass(2_999);
    expect(red.endings).toEqual([]);
    await pass(1);
    expect(red.endings).toEqual(['no_opponent']);
  });

  it('gets its battle if it is withdrawn while playing', async () => {
    const world = await worldOf(1);
    const [red, blue] = [world.join(0, 1), world.join(0, 2)];
    red.leave();
    await pass(MOMENT_MS);
    expectMet(red, blue);
  });

  it('goes back to its old place when its rival fails a condition', async () => {
    const world = await worldOf(1);
    world.gonePlayers.add(2);
    const [first, gone] = [world.join(0, 1), world.join(0, 2)];
    await pass(1);
    const second = world.join(0, 1);
    await pass(MOMENT_MS);
    expect(gone.endings).toEqual(['store_replaced']);
    const rival = world.join(0, 3);
    await pass(MOMENT_MS);
    expectMet(first, rival);
    expect(second.ticket.state).toBe('waiting');
  });

  it.for([
    ['withdrawn', (request) => request.leave()],
    ['no_opponent', () => pass(200)],
  ])('ends as %s after a void battle, if that came about meanwhile', async ([ending, meanwhile]) => {
    const world = await worldOf(1);
    world.gonePlayers.add(2);
    const release = holdCommits(world);
    const [red] = [world.join(0, 1, { waitMs: 100 }), world.join(0, 2)];
    await meanwhile(red);
    expect(red.ticket.state).toBe('playing');
    release();
    await pass(MOMENT_MS);
    expect(red.endings).toEqual([ending]);
  });
});

describe('beside other servers, a ticket', () => {
  it('stays in its queue when it is shared, and is played by the server of a newcomer', async () => {
    const world = await worldOf(3);
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    expect([red.ticket.state, world.rows.size]).toEqual(['waiting', 1]);
    const blue = world.join(1, 2);
    await pass(MOMENT_MS);
    expectMet(red, blue);
    expect(world.plays).toEqual([1]);
    await pass(RENEWAL_MS);
    expect(world.rows.size).toBe(0);
  });

  it('is not played before its row is written', async () => {
    const world = await worldOf(2);
    const red = world.join(0, 1);
    await pass(0);
    const blue = world.join(0, 2);
    expect(statesOf(red, blue)).toEqual(['reserved', 'reserved']);
    await pass(MOMENT_MS);
    expectMet(red, blue);
    expect(world.plays).toEqual([0]);
  });

  it('is reserved while the server of the newer ticket plays', async () => {
    const world = await worldOf(3);
    const release = holdCommits(world);
    const both = [world.join(0, 1), world.join(1, 2)];
    await pass(MOMENT_MS);
    const [older, newer] = both.toSorted((one, other) => (one.ticket.id < other.ticket.id ? -1 : 1));
    expect(statesOf(older, newer)).toEqual(['reserved', 'playing']);
    release();
    await pass(MOMENT_MS);
    expectMet(older, newer);
    expect(world.plays).toHaveLength(1);
  });

  it.for([0, 1])('is played by its own server if server %i does not play it', async (idle) => {
    const world = await worldOf(2);
    const [steady, stuck] = [world.join(1 - idle, 1), world.join(idle, 2)];
    Object.assign(world.servers[idle], { isDeaf: true });
    await pass(5);
    world.servers[idle].isCutOff = true;
    await pass(RENEWAL_MS + MOMENT_MS);
    expect(steady.endings).toHaveLength(1);
    world.servers[idle].isCutOff = false;
    await pass(RENEWAL_MS + MOMENT_MS);
    expectMet(steady, stuck);
  });

  it('meets the closer rating, on whichever server that waits', async () => {
    const world = await worldOf(2);
    for (let player = 100; player < 150; player++) {
      for (const server of [0, 1]) world.join(server, player).leave();
    }
    const [far, near] = [world.join(0, 1, { rating: 2_500 }), world.join(1, 2, { rating: 1_500 })];
    await pass(MOMENT_MS);
    const newcomer = world.join(0, 3, { rating: 1_501 });
    await pass(MOMENT_MS);
    expectMet(near, newcomer);
    expect(far.ticket.state).toBe('waiting');
  });

  it('is kept by a busy server for a while, and then shared', async () => {
    const world = await worldOf(2);
    for (const player of [1, 2, 3]) world.join(0, player);
    await pass(MOMENT_MS);
    expect(world.rows.size).toBe(0);
    await pass(200);
    expect(world.rows.size).toBe(1);
  });

  it('ends as withdrawn only once its row is closed, and its would-be rival waits on', async () => {
    const world = await worldOf(2);
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    const release = holdCommits(world);
    const blue = world.join(1, 2);
    red.leave();
    expect(statesOf(red, blue)).toEqual(['leaving', 'playing']);
    await pass(MOMENT_MS);
    release();
    await pass(MOMENT_MS);
    expect([red.endings, blue.ticket.state, world.battles.size]).toEqual([['withdrawn'], 'waiting', 0]);
  });

  it('gets the battle that was committed before it could leave', async () => {
    const world = await worldOf(2);
    world.servers[0].isDeaf = true;
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    const blue = world.join(1, 2);
    await pass(MOMENT_MS);
    red.leave();
    await pass(MOMENT_MS);
    expectMet(red, blue);
  });

  it('gets the battle of a quicker server at once, while its own server is still playing it', async () => {
    const world = await worldOf(3);
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    const blue = world.join(1, 2);
    await pass(1);
    const release = holdCommits(world);
    const late = world.join(0, 3);
    expect(statesOf(red, late)).toEqual(['playing', 'playing']);
    await pass(MOMENT_MS);
    expectMet(red, blue);
    release();
    await pass(MOMENT_MS);
    expect([late.ticket.state, world.battles.size]).toEqual(['waiting', 1]);
  });

  it('is told that its outcome is unknown if its row cannot be closed, which then still happens', async () => {
    const world = await worldOf(2);
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    world.servers[0].isCutOff = true;
    red.leave();
    await pass(BATTLE_MS + 100);
    expect(red.endings).toEqual([expect.any(OutcomeUnknown)]);
    world.servers[0].isCutOff = false;
    await pass(RENEWAL_MS + MOMENT_MS);
    expect(world.rows.size).toBe(0);
  });

  it('looks at the table before it is refused', async () => {
    const world = await worldOf(2);
    world.servers[1].isDeaf = true;
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    const blue = world.join(1, 2, { waitMs: 0 });
    await pass(2 * MOMENT_MS);
    expectMet(red, blue);
  });

  it('is refused in time if that look fails', async () => {
    const world = await worldOf(2);
    world.servers[1].isCutOff = true;
    const blue = world.join(1, 2, { waitMs: 0 });
    await pass(LAST_LOOK_MS);
    expect(blue.endings).toEqual(['no_opponent']);
  });

  it('ends when the store is replaced', async () => {
    const world = await worldOf(2);
    const red = world.join(0, 1);
    await pass(MOMENT_MS);
    world.rows.clear();
    world.epoch = 'second';
    await pass(RENEWAL_MS + MOMENT_MS);
    expect([red.endings, world.rows.size]).toEqual([['store_replaced'], 0]);
  });
});
