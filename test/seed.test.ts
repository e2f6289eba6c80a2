import { expect, test } from 'vitest';
import { newSeed } from '../src/lib/seed.js';

test('seeds are 32 hex digits, and none repeats when their pool is filled again', () => {
  const seeds = Array.from({ length: 2_000 }, newSeed);
  expect(seeds.filter((seed) => !/^[0-9a-f]{32}$/.test(seed))).toEqual([]);
  expect(new Set(seeds).size).toBe(seeds.length);
});
