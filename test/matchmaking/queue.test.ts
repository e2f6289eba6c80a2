import { describe, expect, test } from 'vitest';
import { Queue } from '../../src/matchmaking/queue/queue.js';

/** `passersBy` players have just come and gone, so the lane may hold an eighth as many for a closer rival. */
function setUp({ patienceMs = 1000, passersBy = 0 } = {}) {
  const pairs = [];
  const queue = new Queue(patienceMs, (older, newer) => pairs.push([older, newer]));
  const join = (player, rating, joinedAtMs = 0, lane = 'mtcg') => {
    const ticket = { lane, player, rating, joinedAtMs };
    queue.join(ticket);
    return ticket;
  };
  for (let index = 0; index < passersBy; index++) queue.leave(join(1000 + index, 1500));
  return { queue, pairs, join };
}

const BUSY = { passersBy: 100 };

describe('a quiet lane', () => {
  test('pairs two far-apart players at once, every time', () => {
    const { pairs, join } = setUp();
    for (let battle = 0; battle < 500; battle++) {
      const pair = [join(1, 300, battle), join(2, 2900, battle)];
      expect(pairs.splice(0)).toEqual([pair]);
    }
  });

  test("takes one player's tickets oldest first, whatever their ratings", () => {
    const { queue, pairs, join } = setUp();
    const [first, second] = [join(1, 900, 0), join(1, 1500, 1), join(1, 1500, 2)];
    expect(queue.waitingOf('mtcg', 1)).toBe(3);
    const rivals = [join(2, 1500, 3), join(2, 1500, 4)];
    expect(pairs).toEqual([
      [first, rivals[0]],
      [second, rivals[1]],
    ]);
    expect([queue.waitingOf('mtcg', 1), queue.waitingOf('mtcg', 2), queue.waitingOf('war', 1)]).toEqual([
      1, 0, 0,
    ]);
  });

  test('is not made busy by another lane, nor paired with it', () => {
    const { pairs, join } = setUp(BUSY);
    join(1, 300);
    const pair = [join(2, 300, 0, 'war'), join(3, 2900, 0, 'war')];
    expect(pairs).toEqual([pair]);
  });

  test('forgets a ticket that left', () => {
    const { queue, pairs, join } = setUp();
    const ticket = join(1, 1500);
    expect([queue.leave(ticket), queue.leave(ticket)]).toEqual([true, false]);
    join(2, 1500);
    expect(pairs).toEqual([]);
  });

  test('refuses a ticket that is already waiting', () => {
    const { queue, join } = setUp();
    const ticket = join(1, 1500);
    expect(() => queue.join(ticket)).toThrow('already waiting');
    expect(queue.size).toBe(1);
  });
});

describe('a busy lane', () => {
  test('widens the window by 400 points a patience', () => {
    const { queue, pairs, join } = setUp(BUSY);
    const pair = [join(1, 1500, 0), join(2, 1700, 300)];
    queue.tick(499);
    expect(pairs).toEqual([]);
    queue.tick(500);
    expect(pairs).toEqual([pair]);
  });

  test('gives a newcomer the closer of two that accept it', () => {
    const { pairs, join } = setUp(BUSY);
    const [, closer] = [join(1, 1300), join(2, 1600)];
    const newcomer = join(3, 1470, 500);
    expect(pairs).toEqual([[closer, newcomer]]);
  });

  test('gives a newcomer the farther one if only that one accepts it', () => {
    const { pairs, join } = setUp(BUSY);
    const [farther] = [join(1, 1300, 0), join(2, 1600, 500)];
    const newcomer = join(3, 1470, 500);
    expect(pairs).toEqual([[farther, newcomer]]);
  });

  test('takes any gap at the last tick that is safely within the patience', () => {
    const { queue, pairs, join } = setUp(BUSY);
    const pair = [join(1, 300, 30), join(2, 2900, 500)];
    queue.tick(800);
    expect(pairs).toEqual([]);
    queue.tick(900);
    expect(pairs).toEqual([pair]);
  });

  test('holds an eighth of its recent players, then pairs the oldest with its closest', () => {
    const { pairs, join } = setUp({ passersBy: 21 });
    const [oldest, , closest] = [join(1, 1000), join(2, 2000), join(3, 1400)];
    expect(pairs).toEqual([]);
    join(4, 1401);
    expect(pairs).toEqual([[oldest, closest]]);
  });

  test('is quiet again a patience after the crowd', () => {
    const { pairs, join } = setUp(BUSY);
    const pair = [join(1, 300, 999), join(2, 2900, 1001)];
    expect(pairs).toEqual([pair]);
  });

  test('is first come, first served with no patience', () => {
    const { pairs, join } = setUp({ ...BUSY, patienceMs: 0 });
    const pair = [join(1, 300), join(2, 2900)];
    expect(pairs).toEqual([pair]);
  });
});

describe('pairNow', () => {
  test("pairs that very ticket by its own rating, ahead of its player's older ones", () => {
    const { queue, pairs, join } = setUp(BUSY);
    const [, , rival, hurried] = [join(1, 1900), join(2, 1000), join(3, 2500), join(1, 2000, 1)];
    expect(queue.pairNow(hurried, 1)).toBe(true);
    expect(pairs).toEqual([[rival, hurried]]);
    expect(queue.pairNow(hurried, 1)).toBe(false);
  });

  test('leaves the ticket waiting when only its own player is there', () => {
    const { queue, join } = setUp();
    join(1, 1500);
    expect(queue.pairNow(join(1, 1600), 0)).toBe(false);
    expect(queue.size).toBe(2);
  });
});

describe('a ticket that joins late', () => {
  test('takes the place that its age gives it, before the later ones of its player too', () => {
    const { queue, pairs, join } = setUp();
    const [first, third, fifth] = [10, 30, 50].map((atMs) => join(1, 1500, atMs));
    const [second, fourth, zeroth] = [20, 40, 0].map((joinedAtMs) => ({
      ...first,
      joinedAtMs,
      spot: undefined,
    }));
    for (const ticket of [second, fourth, zeroth]) queue.join(ticket, 60);
    for (let rival = 0; rival < 6; rival++) join(2, 1500, 70);
    expect(pairs.map(([older]) => older)).toEqual([zeroth, first, second, third, fourth, fifth]);
  });

  test('keeps the window that it had', () => {
    const { queue, pairs, join } = setUp(BUSY);
    const rival = join(2, 1700, 500);
    const back = { lane: 'mtcg', player: 1, rating: 1500, joinedAtMs: 0 };
    queue.join(back, 500);
    expect(pairs).toEqual([[back, rival]]);
  });
});

test('a ticket that onPair withdraws in the middle of a tick is not paired', () => {
  const paired = [];
  const ticket = (player, rating) => ({ lane: 'mtcg', player, rating, joinedAtMs: 0 });
  const tickets = [1000, 1010, 2000, 2010].map((rating, player) => ticket(player, rating));
  const queue = new Queue(1000, (older, newer) => {
    paired.push(older.player, newer.player);
    queue.leave(tickets[2]);
  });
  for (let player = 0; player < 100; player++) {
    const passerBy = ticket(player, 1500);
    queue.join(passerBy);
    queue.leave(passerBy);
  }
  for (const waiting of tickets) queue.join(waiting);
  queue.tick(100);
  expect([paired.sort(), queue.size]).toEqual([[0, 1], 1]);
});
