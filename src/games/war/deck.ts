import type { Roll } from '../random.js';
import { Card, distinctCopies, HIGHEST_RANK, LOWEST_RANK, SUITS } from './card.js';

/**
 * The dealer's deck. It starts with all 52 cards and never holds one twice.
 *
 * @example
 * const deck = new Deck();
 * deck.shuffle(seededRoll('c0ffee'));
 * deck.draw();
 */
export class Deck {
  #cards: Card[] = [];

  constructor() {
    this.populate();
  }

  /** Top card first. */
  get cards(): readonly Card[] {
    return distinctCopies(this.#cards);
  }

  set cards(cards: readonly Card[]) {
    this.#cards = distinctCopies(cards);
  }

  get size(): number {
    return this.#cards.length;
  }

  /** Makes the deck whole again, in order. */
  populate(): void {
    this.#cards = [];
    for (const suit of SUITS) {
      for (let rank = LOWEST_RANK; rank <= HIGHEST_RANK; rank++) this.#cards.push(new Card(rank, suit));
    }
  }

  /** Builds a new pile from cards picked at random, which makes every order equally likely. */
  shuffle(roll: Roll): void {
    const pile: Card[] = [];
    while (this.size > 0) pile.push(...this.#cards.splice(roll(this.size), 1));
    this.#cards = pile;
  }

  draw(): Card {
    const card = this.#cards.shift();
    if (!card) throw new RangeError('The deck is empty');
    return card;
  }

  /** Takes a card out, and says whether it was there. */
  remove(card: Card): boolean {
    const index = this.#cards.findIndex((held) => held.equals(card));
    if (index >= 0) this.#cards.splice(index, 1);
    return index >= 0;
  }
}
