import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { batched } from '../src/lib/batch.js';
import { QUEUEING_MS } from '../src/lib/deadlines.js';
import { Overloaded } from '../src/lib/errors.js';
import { FairQueue } from '../src/lib/fair-queue.js';

const clock = vi.hoisted(() => ({ nowMs: 0 }));
vi.mock('../src/lib/awake-clock.js', () => ({ awakeMs: () => clock.nowMs }));

/** A job is named by its key and a number, as `a1`. It runs until the test ends it. */
function queue(limits = {}) {
  const turns = new FairQueue({ kind: 'jobs', atOnce: 1, atOnceForKey: 1, maxWaiting: 100, ...limits });
  const running = new Map();
  const refused = [];
  async function ask(...jobs) {
    for (const job of jobs) {
      turns
        .take(job[0], () => new Promise((finish, fail) => running.set(job, { finish, fail })))
        .catch((error) => error instanceof Overloaded && refused.push(job));
    }
    await nextTurn();
  }
  async function end(job, how = 'finish') {
    running.get(job)[how]();
    await nextTurn();
  }
  return { ask, end, refused, started: () => [...running.keys()] };
}

describe('FairQueue', () => {
  it('serves the keys in rotation, and each in its order', async () => {
    const { ask, end, started } = queue({ atOnceForKey: 2 });
    await ask('a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'c1');
    for (let count = 0; count < 6; count++) await end(started().at(-1));
    expect(started()).toEqual(['a1', 'a2', 'b1', 'c1', 'a3', 'b2', 'a4']);
  });

  it('keeps both limits, and frees the turn of a job that fails', async () => {
    const { ask, end, started } = queue({ atOnce: 3, atOnceForKey: 2 });
    await ask('a1', 'a2', 'a3', 'b1', 'b2');
    expect(started()).toEqual(['a1', 'a2', 'b1']);
    await end('b1', 'fail');
    expect(started().slice(3)).toEqual(['b2']);
    await end('b2');
    expect(started().slice(4)).toEqual([]);
    await end('a1');
    expect(started().slice(4)).toEqual(['a3']);
  });

  it('refuses the key that filled the queue, and gives another its even part', async () => {
    const { ask, refused } = queue({ maxWaiting: 4 });
    await ask('a1', 'a2', 'a3', 'a4', 'a5', 'a6', 'b1', 'b2', 'b3', 'c1');
    expect(refused).toEqual(['a6', 'b3']);
  });

  it('never runs a job that has waited too long', async () => {
    const { ask, end, started, refused } = queue();
    await ask('a1', 'a2', 'b1');
    clock.nowMs += QUEUEING_MS;
    await ask('a3');
    await end('a1');
    expect([started(), refused.sort()]).toEqual([
      ['a1', 'a3'],
      ['a2', 'b1'],
    ]);
  });
});

describe('a batch', () => {
  function recorded(options) {
    const batches = [];
    async function run(items) {
      const number = batches.push(items);
      await nextTurn();
      return items.map(() => number);
    }
    return { batches, ask: batched(run, { kind: 'jobs', maxSize: 3, metrics: undefined, ...options }) };
  }

  it('gives equal items one place, so that they cannot fill its queue', async () => {
    const { ask, batches } = recorded({ keyOf: (item) => item });
    await Promise.all([...Array(25_000).fill('a'), 'b'].map(ask));
    expect(batches).toEqual([['a', 'b']]);
  });

  it('never answers from a read that began before the question', async () => {
    const { ask, batches } = recorded({ keyOf: (item) => item });
    const early = ask('a');
    await new Promise(process.nextTick);
    expect(batches).toHaveLength(1);
    expect(await Promise.all([early, ask('a'), ask('a')])).toEqual([1, 2, 2]);
  });

  it('has a place for each owner before a second for any', async () => {
    const { ask, batches } = recorded({ ownerOf: (job) => job[0] });
    await Promise.all(['a1', 'a2', 'a3', 'a4', 'b1'].map(ask));
    expect(batches).toEqual([
      ['a1', 'b1', 'a2'],
      ['a3', 'a4'],
    ]);
  });
});
