import { createHmac } from 'node:crypto';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { checkedSides, type Roll } from '../random.js';

/** Bytes that follow from a seed, and tell nothing of it or of those for another `purpose`. */
export function derive(seed: string, purpose: string): Buffer {
  return createHmac('sha256', seed).update(purpose).digest();
}

/** Grows whenever any game on this thread rolls, so it tells whether a battle has had chance in it. */
export const rolled = { words: 0 };

/**
 * Dice for players who see some rolls and then choose a move, so no roll may give the next one away. Stored battles
 * are played again with them, so their numbers may never change.
 */
export function secretRoll(seed: string, purpose: string): Roll {
  let [words, block] = [0, Buffer.alloc(0) as Buffer];
  function next(): number {
    rolled.words++;
    if (words % 8 === 0) block = derive(seed, `${purpose} ${words / 8}`);
    return block.readInt32BE(4 * (words++ % 8));
  }
  return (sides) => uniformInt({ next } as RandomGenerator, 0, checkedSides(sides) - 1);
}
