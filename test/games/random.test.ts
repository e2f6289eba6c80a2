import { expect, test } from 'vitest';
import { seededRoll } from '../../src/games/random.js';

const rolls = (seed, sides) => Array.from({ length: 8 }, seededRoll(seed).bind(null, sides));

// Stored battles depend on these numbers. If this fails, mend the code, not the test.
test('a seed gives the numbers that it always gave', () => {
  expect(rolls('0123456789abcdef0123456789abcdef', 52).join()).toMatchInlineSnapshot(
    `"50,29,40,38,16,35,26,26"`,
  );
  expect(rolls('0', 7).join()).toMatchInlineSnapshot(`"4,6,3,4,0,6,3,5"`);
});

test('case and leading zeros do not matter, but each of the 32 digits does', () => {
  expect(rolls('00C0FFEE', 1000)).toEqual(rolls('c0ffee', 1000));
  const seeds = Array.from({ length: 32 }, (_, zeros) => `1${'0'.repeat(zeros)}`);
  expect(new Set(seeds.map((seed) => rolls(seed, 1000).join())).size).toBe(32);
});

test('the first roll of neighbouring seeds is fair', () => {
  const ones = Array.from({ length: 10_000 }, (_, seed) => seededRoll(seed.toString(16))(2)).filter(Boolean);
  expect(Math.abs(ones.length - 5000)).toBeLessThan(150);
});

test.each(['', 'xyz', '-1', 'f'.repeat(33)])('"%s" is no seed', (seed) => {
  expect(() => seededRoll(seed)).toThrow('hex digits');
});
