import { LRUCache } from 'lru-cache';
import type { Seat } from '../games/game.js';

/**
 * A seat on its way to a thread. Copying its cards there costs more than the battle does, so the deck
 * goes as JSON text, which each side makes or reads only once.
 */
export interface PackedSeat extends Omit<Seat, 'Deck'> {
  deckJson: string;
}

const MAX_CACHED_CHARACTERS = 8_000_000;

const packed = new WeakMap<Seat['Deck'], string>();
const unpacked = new LRUCache<string, Seat['Deck']>({
  maxSize: MAX_CACHED_CHARACTERS,
  sizeCalculation: (_deck, json) => json.length,
  memoMethod: (json) => JSON.parse(json),
});

export function packSeat({ Username, Deck, Boost }: Seat): PackedSeat {
  const deckJson = packed.get(Deck) ?? JSON.stringify(Deck);
  packed.set(Deck, deckJson);
  return { Username, Boost, deckJson };
}

export function unpackSeat({ Username, Boost, deckJson }: PackedSeat): Seat {
  return { Username, Boost, Deck: unpacked.memo(deckJson) };
}
