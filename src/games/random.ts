import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/** Gives a whole number from 0 to `sides - 1`, each as likely as any other. */
export type Roll = (sides: number) => number;

export const SEED_PATTERN = /^[0-9a-fA-F]{1,32}$/;

const MAX_SIDES = 2 ** 32;

/** For what a plugin asks of its dice. */
export function checkedSides(sides: number): number {
  if (Number.isInteger(sides) && sides >= 1 && sides <= MAX_SIDES) return sides;
  throw new RangeError(`roll() takes a whole number from 1 to ${MAX_SIDES}, not ${sides}`);
}

/**
 * The dice of one battle. Stored battles are played again from their seeds, so the numbers that a
 * seed gives may never change.
 *
 * @example
 * const roll = seededRoll('c0ffee');
 * roll(6); // the same number on every machine
 */
export function seededRoll(seed: string): Roll {
  if (!SEED_PATTERN.test(seed)) throw new RangeError('A seed is 1 to 32 hex digits.');
  const generator = xoroshiro128plusFromState(stateOf(seed.padStart(32, '0')));
  return (sides) => uniformInt(generator, 0, sides - 1);
}

/** Each word is stirred into the next, lowest first, so that the seeds 1 and 2 play unrelated games. */
function stateOf(digits: string): number[] {
  let word = 0;
  return [24, 16, 8, 0].map((start) => {
    word = scramble((word ^ Number.parseInt(digits.slice(start, start + 8), 16)) + 0x9e3779b9);
    return word;
  });
}

/** MurmurHash3's finaliser: one-to-one on 32 bits. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
