import { setImmediate as settle } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SharedReads } from '../src/lib/shared-reads.js';

const atOnce = async (start) => start();

/** Each run of a read lasts until the test ends it. */
function gated() {
  const reads = new SharedReads();
  const runs = [];
  const read = () => new Promise((resolve, reject) => runs.push({ resolve, reject }));
  return { runs, ask: (key = 'page', inTurn = atOnce) => reads.share(key, read, inTurn) };
}

it('gives nobody the result of a run that began before they asked, and has them share the next', async () => {
  const { runs, ask } = gated();
  const first = ask();
  const later = [ask(), ask(), ask()];
  await settle();
  expect(runs).toHaveLength(1);
  runs[0].resolve('old');
  await settle();
  const last = ask();
  runs[1].resolve('new');
  await settle();
  runs[2].resolve('newest');
  expect(await Promise.all([first, ...later, last])).toEqual(['old', 'new', 'new', 'new', 'newest']);
});

it('runs reads of different keys side by side', async () => {
  const { runs, ask } = gated();
  const both = Promise.all([ask('one'), ask('other')]);
  runs[1].resolve(2);
  runs[0].resolve(1);
  expect(await both).toEqual([1, 2]);
});

it('fails those who shared a failed run, and not those of the next', async () => {
  const { runs, ask } = gated();
  const [first, next] = [ask(), ask()];
  runs[0].reject(new Error('down'));
  await expect(first).rejects.toThrow('down');
  await settle();
  runs[1].resolve('up');
  expect(await next).toBe('up');
});

it('makes nobody wait for the turn of another, or fail with it', async () => {
  const { runs, ask } = gated();
  let giveTurn;
  const slow = ask('page', (start) => new Promise((resolve) => (giveTurn = resolve)).then(start));
  const refused = ask('page', () => Promise.reject(new Error('full')));
  await expect(refused).rejects.toThrow('full');
  const quick = ask();
  runs[0].resolve('shared');
  expect(await quick).toBe('shared');
  giveTurn();
  expect([await slow, runs.length]).toEqual(['shared', 1]);
});
