import type { Side } from '../game.js';
import { DECK_SIZE } from './card-data.js';

/**
 * Who holds which card, in 8 bits: bit n is set while the second player holds the card of slot n.
 * No card can get lost or be doubled, and the odds can use the number as an index.
 */
export type Holdings = number;

export const AS_DEALT: Holdings = 0b1111_0000;
export const ALL_HOLDINGS = 0b1111_1111;

const SLOTS = Array.from({ length: 2 * DECK_SIZE }, (_, slot) => slot);
const SET_BITS = Array.from({ length: ALL_HOLDINGS + 1 }, (_, bits) =>
  SLOTS.filter((slot) => bits & (1 << slot)),
);

/** The slots of one player's cards, in rising order. */
export function deckOf(holdings: Holdings, side: Side): readonly number[] {
  return SET_BITS[(side === 1 ? holdings : ~holdings) & ALL_HOLDINGS] ?? [];
}

export function afterCapture(holdings: Holdings, slot: number): Holdings {
  return holdings ^ (1 << slot);
}

/** The player who holds every card, if one does. */
export function victorOf(holdings: Holdings): Side | null {
  if (holdings === 0) return 0;
  return holdings === ALL_HOLDINGS ? 1 : null;
}
