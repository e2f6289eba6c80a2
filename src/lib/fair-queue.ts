import { awakeMs } from './awake-clock.js';
import { QUEUEING_MS } from './deadlines.js';
import { Overloaded } from './errors.js';

interface FairQueueLimits {
  /** Names the work in errors. */
  kind: string;
  atOnce: number;
  atOnceForKey: number;
  /** Once this many wait, a key that already has its equal share of the places is refused. Other keys still get in. */
  maxWaiting: number;
  /** How long work may wait for its turn, if it is not for a request that has a deadline. */
  patienceMs?: number;
}

export type QueueOwner = string | number;

interface Waiter {
  staleAtMs: number;
  start(): void;
  refuse(error: Overloaded): void;
}

interface Line {
  key: QueueOwner;
  running: number;
  waiters: Waiter[];
}

/**
 * Lets a few pieces of work run at once. Those that wait stand in one line for each key, and the lines
 * are served in rotation, so the length of one line costs the others nothing.
 *
 * @example
 * const reads = new FairQueue({ kind: 'reads', atOnce: 4, atOnceForKey: 2, maxWaiting: 1_000 });
 * const rows = await reads.take(playerId, () => readRows(playerId));
 */
export class FairQueue {
  readonly #lines = new Map<QueueOwner, Line>();
  /** The lines that have a waiter and are under their own limit, the next one first. */
  readonly #ready = new Set<Line>();
  #running = 0;
  #waiting = 0;

  constructor(private readonly limits: FairQueueLimits) {}

  /** Runs `work` in the key's turn. If the queue is full or too slow, it rejects and never runs it. */
  async take<T>(key: QueueOwner, work: () => T | Promise<T>): Promise<T> {
    const line = this.#lines.get(key) ?? { key, running: 0, waiters: [] };
    this.#lines.set(key, line);
    if (this.#running < this.limits.atOnce && line.running < this.limits.atOnceForKey) this.#count(line, 1);
    else await this.#wait(line);
    try {
      return await work();
    } finally {
      this.#count(line, -1);
      this.#file(line);
      this.#startWaiters();
    }
  }

  #wait(line: Line): Promise<void> {
    const { kind, maxWaiting, patienceMs = QUEUEING_MS } = this.limits;
    if (this.#waiting >= maxWaiting && line.waiters.length >= maxWaiting / this.#lines.size) {
      throw new Overloaded(`You have too many ${kind} queued.`);
    }
    return new Promise((start, refuse) => {
      line.waiters.push({ staleAtMs: awakeMs() + patienceMs, start, refuse });
      this.#waiting++;
      this.#file(line);
    });
  }

  #startWaiters(): void {
    // A line that is filed again goes to the back, and this loop comes to it once more.
    for (const line of this.#ready) {
      if (this.#running === this.limits.atOnce) return;
      const waiter = line.waiters.shift() as Waiter;
      this.#waiting--;
      if (waiter.staleAtMs > awakeMs()) {
        this.#count(line, 1);
        waiter.start();
      } else {
        waiter.refuse(new Overloaded(`The queue of ${this.limits.kind} is moving too slowly.`));
      }
      this.#ready.delete(line);
      this.#file(line);
    }
  }

  #count(line: Line, change: 1 | -1): void {
    line.running += change;
    this.#running += change;
  }

  #file(line: Line): void {
    if (line.waiters.length > 0 && line.running < this.limits.atOnceForKey) this.#ready.add(line);
    else if (line.running === 0) this.#lines.delete(line.key);
  }
}
