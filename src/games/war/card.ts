export const SUITS = ['clubs', 'diamonds', 'hearts', 'spades'] as const;
export const LOWEST_RANK = 2;
export const HIGHEST_RANK = 14;

export type Suit = (typeof SUITS)[number];

const RANK_NAMES: Record<number, string> = { 11: 'Jack', 12: 'Queen', 13: 'King', 14: 'Ace' };

/**
 * A playing card.
 *
 * @example
 * `${new Card(12, 'hearts')}`; // 'Queen of hearts'
 */
export class Card {
  #rank: number;
  #suit: Suit;

  constructor(rank: number, suit: Suit) {
    this.#rank = validRank(rank);
    this.#suit = validSuit(suit);
  }

  get rank(): number {
    return this.#rank;
  }

  set rank(rank: number) {
    this.#rank = validRank(rank);
  }

  get suit(): Suit {
    return this.#suit;
  }

  set suit(suit: Suit) {
    this.#suit = validSuit(suit);
  }

  rankName(): string {
    return RANK_NAMES[this.#rank] ?? String(this.#rank);
  }

  equals(other: Card): boolean {
    return this.#rank === other.#rank && this.#suit === other.#suit;
  }

  toString(): string {
    return `${this.rankName()} of ${this.#suit}`;
  }
}

/** Copies cards into or out of a deck, so that no outsider's setter can give it two of a kind. */
export function distinctCopies(cards: readonly Card[]): Card[] {
  const twin = cards.find((card, index) => cards.findIndex((other) => other.equals(card)) < index);
  if (twin) throw new RangeError(`A deck cannot hold the ${twin} twice`);
  return cards.map((card) => new Card(card.rank, card.suit));
}

function validRank(rank: number): number {
  if (Number.isInteger(rank) && rank >= LOWEST_RANK && rank <= HIGHEST_RANK) return rank;
  throw new RangeError(`A rank is a whole number from ${LOWEST_RANK} to ${HIGHEST_RANK}, not ${rank}`);
}

function validSuit(suit: Suit): Suit {
  if (SUITS.includes(suit)) return suit;
  throw new RangeError(`A suit is one of ${SUITS.join(', ')}, not ${suit}`);
}
