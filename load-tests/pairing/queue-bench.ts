// Times joins and leaves among 15,000 waiting tickets, beside a plain array that is scanned. Then compares
// waiters in pools of their own with as many in one lane.
// Usage: npm run bench:queue
import type { Queued as Entry } from '../../dist/matchmaking/queue/lane.js';
import { Queue } from '../../dist/matchmaking/queue/queue.js';
import { laneOf } from '../../dist/matchmaking/queue/ticket.js';
import { seededRandom } from './random.js';

const WAITING = 15_000;
const ROUNDS = 200;
const CHURN_PER_ROUND = 100;
const LIMIT_US = 50;
const PATIENCE_MS = 1000;
const LANE = 'mtcg';
const POOLS = 10_000;

type Participant = Pick<Queue<Entry>, 'join' | 'leave' | 'size'>;

/** The obvious queue. The clock stands still here, so only an equal rating would be a match. */
class ScannedArray implements Participant {
  readonly #tickets: Entry[] = [];

  get size(): number {
    return this.#tickets.length;
  }

  join(ticket: Entry): void {
    const rival = this.#tickets.find(
      (other) => other.player !== ticket.player && other.rating === ticket.rating,
    );
    if (rival) this.leave(rival);
    else this.#tickets.push(ticket);
  }

  leave(ticket: Entry): boolean {
    const index = this.#tickets.indexOf(ticket);
    if (index >= 0) this.#tickets.splice(index, 1);
    return index >= 0;
  }
}

/** A lane holds 15,000 different players only if eight times as many came by within the patience. */
function busyQueue(): Queue<Entry> {
  const queue = new Queue<Entry>(PATIENCE_MS, () => {});
  for (let player = 0; player < 8 * WAITING; player++) {
    const ticket = { lane: LANE, player, rating: 1500, joinedAtMs: 0 };
    queue.join(ticket);
    queue.leave(ticket);
  }
  return queue;
}

function tickets(onePlayer: boolean): Entry[] {
  const random = seededRandom(1);
  return Array.from({ length: WAITING }, (_, index) => ({
    lane: LANE,
    player: onePlayer ? 0 : index,
    rating: random.rating(),
    joinedAtMs: 0,
  }));
}

function elapsedMs(work: () => void): number {
  const startMs = performance.now();
  work();
  return performance.now() - startMs;
}

/** Each round, a run of tickets leaves and joins again: the oldest ones, or ones from anywhere. */
function churn(queue: Participant, onePlayer: boolean, oldestFirst: boolean) {
  const random = seededRandom(2);
  const waiting = tickets(onePlayer);
  for (const ticket of waiting) queue.join(ticket);
  let [joinMs, leaveMs, checksum] = [0, 0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    const start = oldestFirst ? 0 : Math.floor(random.uniform() * (WAITING - CHURN_PER_ROUND));
    const leavers = waiting.splice(start, CHURN_PER_ROUND);
    const joiners = leavers.map((ticket) => ({ ...ticket, rating: random.rating(), spot: undefined }));
    waiting.push(...joiners);
    leaveMs += elapsedMs(() => {
      for (const ticket of leavers) checksum += queue.leave(ticket) ? Math.round(ticket.rating) : 0;
    });
    joinMs += elapsedMs(() => {
      for (const ticket of joiners) queue.join(ticket);
    });
    checksum += queue.size;
  }
  const eachUs = (totalMs: number) => Number(((1000 * totalMs) / (ROUNDS * CHURN_PER_ROUND)).toFixed(2));
  return { joinUs: eachUs(joinMs), leaveUs: eachUs(leaveMs), checksum };
}

/** The median of several ticks, each on a new queue of different players. */
function timeTick(nowMs: number) {
  const runs = Array.from({ length: 7 }, () => {
    const queue = busyQueue();
    for (const ticket of tickets(false)) queue.join(ticket);
    const tickMs = elapsedMs(() => queue.tick(nowMs));
    return { 'age ms': nowMs, pairs: (WAITING - queue.size) / 2, 'tick ms': Number(tickMs.toFixed(1)) };
  });
  return runs.sort((one, other) => one['tick ms'] - other['tick ms'])[3];
}

function heapBytes(): number {
  (gc as () => void)();
  return process.memoryUsage().heapUsed;
}

/** What the queue spends on each of one player's tickets, the names of their lanes included. The median of several runs. */
function costOfWaiters(poolOf: (index: number) => string | undefined) {
  const queue = new Queue<Entry>(PATIENCE_MS, () => {});
  const asker = { game: LANE, version: undefined, player: 0, isFriendly: false };
  const waiting = Array.from({ length: POOLS }, () => ({ lane: '', player: 0, rating: 1500, joinedAtMs: 0 }));
  const runs = Array.from({ length: 15 }, (_, run) => {
    const startMs = run * 2 * PATIENCE_MS;
    const beforeBytes = heapBytes();
    const joinMs = elapsedMs(() => {
      for (const [index, ticket] of waiting.entries()) {
        ticket.lane = laneOf({ ...asker, poolName: poolOf(run * POOLS + index) }, null);
        ticket.joinedAtMs = startMs;
        queue.join(ticket);
      }
    });
    const bytes = heapBytes() - beforeBytes;
    const tickMs = elapsedMs(() => queue.tick(startMs + 2 * PATIENCE_MS));
    const leaveMs = elapsedMs(() => {
      for (const ticket of waiting) {
        queue.leave(ticket);
        ticket.lane = '';
      }
    });
    return { joinMs, leaveMs, tickMs, bytes, bytesLeft: heapBytes() - beforeBytes };
  });
  const median = (key: keyof (typeof runs)[0]) => runs.map((run) => run[key]).sort((a, b) => a - b)[7];
  return {
    'join µs': Number(((1000 * median('joinMs')) / POOLS).toFixed(2)),
    'leave µs': Number(((1000 * median('leaveMs')) / POOLS).toFixed(2)),
    'tick ms': Number(median('tickMs').toFixed(2)),
    bytes: Math.round(median('bytes') / POOLS),
    'bytes left': Math.round(median('bytesLeft') / POOLS),
  };
}

const rows = [false, true].flatMap((onePlayer) =>
  [false, true].map((oldestFirst) => {
    const ours = churn(busyQueue(), onePlayer, oldestFirst);
    const naive = churn(new ScannedArray(), onePlayer, oldestFirst);
    return {
      players: onePlayer ? 1 : WAITING,
      leavers: oldestFirst ? 'oldest' : 'any',
      'join µs': ours.joinUs,
      'leave µs': ours.leaveUs,
      'array join µs': naive.joinUs,
      'array leave µs': naive.leaveUs,
      checksum: ours.checksum,
      agrees: ours.checksum === naive.checksum,
    };
  }),
);
console.table(rows);
console.table([0, 100, PATIENCE_MS].map(timeTick));
console.table({
  'one lane': costOfWaiters(() => undefined),
  'a pool each': costOfWaiters((index) => `room-${index}`),
});

const holds = rows.every((row) => row.agrees && row['join µs'] < LIMIT_US && row['leave µs'] < LIMIT_US);
console.log(`${holds ? 'ok  ' : 'FAIL'} checksums agree, and a join or a leave takes under ${LIMIT_US} µs`);
if (!holds) process.exitCode = 1;
