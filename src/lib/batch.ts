import { awakeMs } from './awake-clock.js';
import { QUEUEING_MS } from './deadlines.js';
import { Overloaded, Unavailable } from './errors.js';
import type { Metrics } from './monitor.js';

const MAX_WAITING = 20_000;

interface BatchOptions<Item> {
  /** Names the work in metrics and errors. */
  kind: string;
  maxSize: number;
  /** How many batches may be under way at once. */
  concurrency?: number;
  /** Delays the first batch after a pause. By default it waits for the items that the same event brings. */
  gather?: (start: () => void) => void;
  /**
   * For reads: items with the same key share one result while they wait. An item never shares the result of a batch
   * that has been sent, so no result is stale.
   */
  keyOf?: (item: Item) => unknown;
  /** Whose an item is. When not all fit in a batch, each owner gets one place before any gets a second. */
  ownerOf?: (item: Item) => unknown;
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
 * queued while the last one ran, so a quiet server pays no delay. A batch that fails is tried
 * again item by item, and only the culprit is rejected.
 *
 * @example
 * const findOne = batched((ids: number[]) => findMany(ids), { kind: 'reads', maxSize: 256, metrics });
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<readonly Result[]>,
  { kind, maxSize, concurrency = 1, gather = process.nextTick, keyOf, ownerOf, metrics }: BatchOptions<Item>,
): (item: Item) => Promise<Result> {
  let waiting: Call<Item, Result>[] = [];
  let queuedResults = new Map<unknown, Promise<Result>>();
  let senders = 0;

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
      const hasCulprit = calls.length > 1 && !(error instanceof Unavailable);
      for (const call of calls) {
        if (hasCulprit) await send([call]);
        else call.reject(error);
      }
    }
  }

  function forget(calls: Call<Item, Result>[]): void {
    if (!keyOf) return;
    // A new map costs less than emptying the old one entry by entry.
    if (waiting.length === 0) queuedResults = new Map();
    else for (const { item } of calls) queuedResults.delete(keyOf(item));
  }

  async function sendAll(): Promise<void> {
    while (waiting.length > 0) {
      if (ownerOf && waiting.length > maxSize) waiting = firstsAhead(waiting, ({ item }) => ownerOf(item));
      const calls = waiting.splice(0, maxSize);
      forget(calls);
      await send(calls);
    }
    senders--;
  }

  function enqueue(item: Item): Promise<Result> {
    if (waiting.length >= MAX_WAITING) return Promise.reject(new Overloaded(`Too many ${kind} are queued.`));
    const result = new Promise<Result>((resolve, reject) => {
      waiting.push({ item, staleAtMs: awakeMs() + QUEUEING_MS, resolve, reject });
    });
    const startsBatch = (waiting.length - 1) % maxSize === 0;
    if (startsBatch && senders < concurrency) {
      senders++;
      gather(sendAll);
    }
    return result;
  }

  if (!keyOf) return enqueue;
  return (item) => {
    const key = keyOf(item);
    const queued = queuedResults.get(key);
    if (queued) return queued;
    const isFull = waiting.length >= MAX_WAITING;
    const result = enqueue(item);
    if (!isFull) queuedResults.set(key, result);
    return result;
  };
}

/** The first of each owner, then the rest, both in their order. */
function firstsAhead<T>(queue: readonly T[], ownerOf: (entry: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  const rest: T[] = [];
  for (const entry of queue) {
    const owner = ownerOf(entry);
    if (firsts.has(owner)) rest.push(entry);
    else firsts.set(owner, entry);
  }
  return [...firsts.values(), ...rest];
}

/** A `gather` that also lets in the requests which arrive while the first is being read, such as a rival's. */
export function afterNextPoll(start: () => void): void {
  setImmediate(() => setImmediate(start));
}
