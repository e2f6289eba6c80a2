import PQueue from 'p-queue';
import { awakeMs } from './awake-clock.js';
import type { Metrics } from './monitor.js';
import { Overloaded, Unavailable } from './unavailable.js';

const MAX_WAITING = 20_000;
/** Without it, a long queue behind a hanging database would time out one batch after another. */
const LONGEST_WAIT_MS = 5_000;

interface BatchOptions {
  /** Names the work in metrics and errors. */
  kind: string;
  maxSize: number;
  /** How many batches may be out at once. */
  lanes?: number;
  metrics: Metrics | undefined;
}

interface Call<Item, Result> {
  item: Item;
  staleAtMs: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Turns a function of many items into a function of one. There is no timer: a batch is whatever
 * queued while the lanes were busy, so a quiet server pays no delay. A batch that fails is tried
 * again item by item, and only the culprit is rejected.
 *
 * @example
 * const findOne = batched((ids: number[]) => findMany(ids), { kind: 'reads', maxSize: 256, metrics });
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<readonly Result[]>,
  { kind, maxSize, lanes = 1, metrics }: BatchOptions,
): (item: Item) => Promise<Result> {
  const queue = new PQueue({ concurrency: lanes });
  const waiting: Call<Item, Result>[] = [];

  async function send(queued: Call<Item, Result>[]): Promise<void> {
    const calls: typeof queued = [];
    for (const call of queued) {
      if (call.staleAtMs > awakeMs()) calls.push(call);
      else call.reject(new Overloaded(`The queue of ${kind} is moving too slowly.`));
    }
    if (calls.length === 0) return;
    try {
      metrics?.batch(kind, calls.length);
      const results = await run(calls.map((call) => call.item));
      for (const [index, call] of calls.entries()) call.resolve(results[index] as Result);
    } catch (error) {
      const blameless = calls.length > 1 && !(error instanceof Unavailable);
      for (const call of calls) {
        if (blameless) void queue.add(() => send([call]));
        else call.reject(error);
      }
    }
  }

  function sendNext(): Promise<void> {
    const calls = waiting.splice(0, maxSize);
    if (waiting.length > 0) schedule();
    return send(calls);
  }

  function schedule(): void {
    // After this turn of the event loop, so that requests that came together go together.
    setImmediate(() => void queue.add(sendNext));
  }

  return (item) =>
    new Promise((resolve, reject) => {
      const call = { item, staleAtMs: awakeMs() + LONGEST_WAIT_MS, resolve, reject };
      if (waiting.length >= MAX_WAITING) reject(new Overloaded(`Too many ${kind} are queued.`));
      else if (waiting.push(call) === 1) schedule();
    });
}
