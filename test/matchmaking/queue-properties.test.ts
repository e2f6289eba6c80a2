import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Queue } from '../../src/matchmaking/queue/queue.js';

const LANES = ['mtcg', 'war'];
const PLAYERS = [0, 1, 2, 3, 4, 5];

const step = fc.record({
  action: fc.constantFrom('join', 'join', 'join', 'leave', 'pairNow', 'crowd'),
  afterMs: fc.oneof(fc.constant(0), fc.nat(30), fc.nat(700)),
  lane: fc.constantFrom(...LANES),
  player: fc.constantFrom(...PLAYERS),
  rating: fc.oneof(fc.constant(1500), fc.nat(5000)),
  pick: fc.nat(),
});

/** Plays the steps, ticking on time, and calls `inspect` whenever the clock has moved or a step is done. */
function play(patienceMs, steps, inspect = (_state) => {}) {
  const state = { nowMs: 0, joined: [], waiting: new Set(), ended: [], pairs: [] };
  const end = (ticket) => {
    state.waiting.delete(ticket);
    state.ended.push(ticket);
  };
  const queue = new Queue(patienceMs, (older, newer) => {
    state.pairs.push([older, newer]);
    end(older);
    end(newer);
  });
  const join = (lane, player, rating) => {
    const ticket = { id: state.joined.length, lane, player, rating, joinedAtMs: state.nowMs };
    state.joined.push(ticket);
    state.waiting.add(ticket);
    queue.join(ticket);
    return ticket;
  };
  const leave = (ticket) => queue.leave(ticket) && end(ticket);

  let nextTickMs = 0;
  for (const { action, afterMs, lane, player, rating, pick } of steps) {
    const stepMs = state.nowMs + afterMs;
    for (; nextTickMs <= stepMs; nextTickMs += queue.tickMs) {
      state.nowMs = nextTickMs;
      inspect({ ...state, queue });
      queue.tick(nextTickMs);
    }
    state.nowMs = stepMs;
    const picked = state.joined.at(-1 - (pick % 8));
    if (action === 'join') join(lane, player, rating);
    if (action === 'leave' && picked) leave(picked);
    if (action === 'pairNow' && picked) queue.pairNow(picked, stepMs);
    // Without a crowd the lane is quiet, and no ticket is ever held.
    if (action === 'crowd') for (let other = 100; other < 150; other++) leave(join(lane, other, -9000));
    inspect({ ...state, queue });
  }
  for (const ticket of state.joined) leave(ticket);
  return state;
}

function always(claim) {
  const steps = fc.array(step, { maxLength: 60, size: 'max' });
  fc.assert(fc.property(fc.constantFrom(0, 12, 300, 1000), steps, claim), { seed: 1, numRuns: 200 });
}

test('every ticket ends exactly once', () => {
  always((patienceMs, steps) => {
    const { joined, ended } = play(patienceMs, steps);
    expect(ended.map(({ id }) => id).sort((a, b) => a - b)).toEqual(joined.map(({ id }) => id));
  });
});

test('a pair is two different players of one lane, the older first', () => {
  always((patienceMs, steps) =>
    play(patienceMs, steps).pairs.every(
      ([older, newer]) =>
        older.player !== newer.player && older.lane === newer.lane && older.joinedAtMs <= newer.joinedAtMs,
    ),
  );
});

test('no ticket is past the patience while another player waits in its lane', () => {
  always((patienceMs, steps) => {
    play(patienceMs, steps, ({ waiting, nowMs }) => {
      const tickets = [...waiting];
      const starved = tickets.filter(
        ({ lane, player, joinedAtMs }) =>
          nowMs - joinedAtMs >= patienceMs &&
          tickets.some((other) => other.lane === lane && other.player !== player),
      );
      if (starved.length > 0) expect.fail(`Starved at ${nowMs} ms: ${JSON.stringify(starved)}`);
    });
  });
});

test('size, playersIn and waitingOf count the tickets that have not ended', () => {
  always((patienceMs, steps) => {
    play(patienceMs, steps, ({ queue, waiting }) => {
      const ofFirst = [...waiting].filter(({ lane, player }) => lane === 'mtcg' && player === 0);
      const players = new Set([...waiting].filter(({ lane }) => lane === 'mtcg').map(({ player }) => player));
      if (queue.playersIn('mtcg') !== players.size) expect.fail(`playersIn is not ${players.size}`);
      if (queue.size !== waiting.size) expect.fail(`size is ${queue.size}, not ${waiting.size}`);
      if (queue.waitingOf('mtcg', 0) !== ofFirst.length) expect.fail(`waitingOf is not ${ofFirst.length}`);
    });
  });
});
