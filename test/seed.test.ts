import { expect, it } from 'vitest';
import { StoreClock } from '../src/db/clock.js';
import { newSeed } from '../src/lib/seed.js';

it('no two seeds share their random bits, nor does a seed with an id, however many are drawn', () => {
  const clock = new StoreClock();
  const drawn = Array.from({ length: 1_000 }, () => [newSeed(), clock.newId()]);
  for (const [seed] of drawn) expect(seed).toMatch(/^[0-9a-f]{32}$/);
  expect(new Set(drawn.map(([seed]) => seed)).size).toBe(1_000);
  expect(drawn.filter(([seed, id]) => seed.endsWith(id.slice(-10)))).toEqual([]);
});
