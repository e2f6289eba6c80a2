import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { batched } from '../src/lib/batch.js';
import { DatabaseUnavailable, Overloaded } from '../src/lib/errors.js';

const clock = vi.hoisted(() => ({ nowMs: 0 }));
vi.mock('../src/lib/awake-clock.js', () => ({ awakeMs: () => clock.nowMs }));

/** Doubles numbers. Each batch stays out until the test finishes or fails it. */
function doubler(options = {}) {
  const batches = [];
  const run = (items) =>
    new Promise((resolve, fail) => {
      batches.push({ items, finish: () => resolve(items.map((item) => item * 2)), fail });
    });
  const double = batched(run, { kind: 'numbers', maxSize: 3, metrics: undefined, ...options });
  const batch = (index) => vi.waitUntil(() => batches[index], { interval: 1, timeout: 10_000 });
  return { double, batches, batch };
}

describe('batched', () => {
  it('sends calls of one moment together, and gives each its own result', async () => {
    const { double, batch } = doubler();
    const results = Promise.all([1, 2, 3].map(double));
    (await batch(0)).finish();
    expect(await results).toEqual([2, 4, 6]);
  });

  it('sends what queued while a batch was out, in order and no more than fits', async () => {
    const { double, batches, batch } = doubler();
    const results = [double(1)];
    await batch(0);
    for (const item of [2, 3, 4, 5]) {
      results.push(double(item));
      await nextTurn();
    }
    expect(batches).toHaveLength(1);
    for (const index of [0, 1, 2]) (await batch(index)).finish();
    expect(await Promise.all(results)).toEqual([2, 4, 6, 8, 10]);
    expect(batches.map(({ items }) => items)).toEqual([[1], [2, 3, 4], [5]]);
  });

  it('has as many batches out as its concurrency allows', async () => {
    const { double, batches, batch } = doubler({ maxSize: 1, concurrency: 2 });
    for (const item of [1, 2, 3]) double(item);
    await batch(1);
    await nextTurn();
    await nextTurn();
    expect(batches).toHaveLength(2);
    batches[1].finish();
    expect((await batch(2)).items).toEqual([3]);
  });

  it('rejects only the culprit of a failed batch', async () => {
    const invert = batched(
      async (items) =>
        items.includes(0) ? Promise.reject(new Error('zero')) : items.map((item) => 1 / item),
      { kind: 'numbers', maxSize: 3, metrics: undefined },
    );
    const results = await Promise.allSettled([2, 0, 4].map(invert));
    expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([0.5, 'zero', 0.25]);
  });

  it('does not look for a culprit when the database is to blame', async () => {
    const { double, batches, batch } = doubler();
    const results = Promise.allSettled([1, 2].map(double));
    const reason = new DatabaseUnavailable('down');
    (await batch(0)).fail(reason);
    expect(await results).toEqual(Array(2).fill({ status: 'rejected', reason }));
    expect(batches).toHaveLength(1);
  });

  it('refuses a call that has queued too long, and still runs a younger one', async () => {
    const { double, batch } = doubler();
    double(1);
    const stuck = await batch(0);
    const old = double(2);
    clock.nowMs += 6_000;
    const young = double(3);
    stuck.finish();
    await expect(old).rejects.toBeInstanceOf(Overloaded);
    (await batch(1)).finish();
    expect(await young).toBe(6);
  });

  it('refuses at once when its queue is full', async () => {
    const { double } = doubler();
    for (let item = 0; item < 20_000; item++) double(item);
    await expect(double(0)).rejects.toBeInstanceOf(Overloaded);
  });
});
