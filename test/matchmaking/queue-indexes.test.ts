import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { expect, test } from 'vitest';
import { Queue } from '../../src/matchmaking/queue/queue.js';
import { RatingIndex } from '../../src/matchmaking/queue/rating-index.js';

test('the ladder finds the neighbours that a scan does, as it fills and empties', () => {
  const random = mersenne(1);
  const inOrder = (one, other) => one.rating - other.rating || one.player - other.player;
  const ladder = new RatingIndex();
  const model = [];
  const expectNeighbours = (rung) => {
    const others = model.filter(({ player }) => player !== rung.player);
    const below = others.findLast((other) => inOrder(other, rung) < 0);
    const above = others.find((other) => inOrder(other, rung) > 0);
    expect(new Set(ladder.neighbours(rung))).toEqual(new Set([below, above]));
  };

  for (let player = 0; player < 1000; player++) {
    const rung = { player, rating: uniformInt(random, 0, 500) };
    ladder.add(rung);
    model.push(rung);
    model.sort(inOrder);
    expectNeighbours(rung);
  }
  expect(ladder.members()).toEqual(model);
  while (model.length > 0) {
    const index = uniformInt(random, 0, model.length - 1);
    expectNeighbours({ ...model[index], rating: model[index].rating + 1 });
    const [rung] = model.splice(index, 1);
    ladder.remove(rung);
    expectNeighbours(rung);
  }
  expect([ladder.size, ladder.members()]).toEqual([0, []]);
});

function heapBytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

const entry = (lane, player, joinedAtMs) => ({ lane, player, rating: 1500, joinedAtMs });

const visits = {
  'lanes pair at once': (queue, id, nowMs) => {
    queue.join(entry(`lane ${id}`, 1, nowMs));
    queue.join(entry(`lane ${id}`, 2, nowMs));
  },
  'lanes are left long after their last join': (queue, id, nowMs) => {
    const tickets = [entry(`lane ${id}`, 1, nowMs), entry('mtcg', 1, nowMs + 50)];
    for (const ticket of tickets) queue.join(ticket);
    for (const ticket of tickets) queue.leave(ticket);
  },
  'pairs pass through one lane': (queue, id, nowMs) => {
    queue.join(entry('mtcg', 2 * id, nowMs / 10));
    queue.join(entry('mtcg', 2 * id + 1, nowMs / 10));
  },
  'players are paired long after joining': (queue, id, nowMs) => {
    queue.join(entry('mtcg', id, nowMs));
    queue.join(entry('mtcg', -1, nowMs + 75));
  },
};

test.each(Object.entries(visits))('no memory is kept, even without ticks, when 50,000 %s', (_, visit) => {
  const queue = new Queue(30, () => {});
  const beforeBytes = heapBytes();
  for (let id = 0; id < 50_000; id++) visit(queue, id, 100 * id);
  expect(heapBytes() - beforeBytes).toBeLessThan(2_000_000);
  expect(queue.size).toBe(0);
});

test('50,000 lanes with one ticket each take no more memory than one lane with all, and leave none behind', () => {
  const bytesOf = (laneOf) => {
    const tickets = Array.from({ length: 50_000 }, (_, id) => entry(laneOf(id), 1, 0));
    const queue = new Queue(1000, () => {});
    const beforeBytes = heapBytes();
    for (const ticket of tickets) queue.join(ticket);
    const waiting = heapBytes() - beforeBytes;
    for (const ticket of tickets) queue.leave(ticket);
    queue.tick(1001);
    const left = heapBytes() - beforeBytes;
    // Both are still in use here, so the collector could take neither.
    expect(tickets.some((ticket) => queue.leave(ticket))).toBe(false);
    return { waiting, left };
  };
  const [together, apart] = [bytesOf(() => 'mtcg'), bytesOf((id) => ['pool', id].join())];
  expect(apart.waiting).toBeLessThan(together.waiting);
  expect(apart.left).toBeLessThan(250_000);
});
