import { type Card, distinctCopies } from './card.js';

export const FEWEST_CARDS = 10;

/**
 * One player's cards: a face-down queue, and those drawn from it in the current round. A drawn card
 * stays the player's until the round is won or lost, so no card is ever without an owner.
 *
 * @example
 * if (mine.draw().rank > yours.draw().rank) mine.insertWon(yours.removeLost());
 */
export class PlayerDeck {
  #queue: Card[];
  #played: Card[] = [];

  constructor(cards: readonly Card[] = []) {
    this.#queue = distinctCopies(cards);
  }

  /** The face-down cards, top first. */
  get cards(): readonly Card[] {
    return distinctCopies(this.#queue);
  }

  set cards(cards: readonly Card[]) {
    this.#queue = distinctCopies(cards);
    this.#played = [];
  }

  /** The face-up cards, in the order drawn. */
  get played(): readonly Card[] {
    return [...this.#played];
  }

  get size(): number {
    return this.#queue.length + this.#played.length;
  }

  /** Turns the top card face up. */
  draw(): Card {
    const card = this.#queue.shift();
    if (!card) throw new RangeError('The player has no card left to draw');
    this.#played.push(card);
    return card;
  }

  /** Puts the player's own face-up cards under the queue, and then the cards won. */
  insertWon(cards: readonly Card[]): void {
    const twin = cards.find((card, index) => this.#holds(card) || cards.slice(0, index).some(isTwinOf(card)));
    if (twin) throw new RangeError(`A deck cannot hold the ${twin} twice`);
    this.#queue.push(...this.#played, ...cards);
    this.#played = [];
  }

  /** Gives up the face-up cards. */
  removeLost(): Card[] {
    return this.#played.splice(0);
  }

  /** Whether no card is left to draw. */
  isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  isBelowTen(): boolean {
    return this.size < FEWEST_CARDS;
  }

  #holds(card: Card): boolean {
    return this.#queue.some(isTwinOf(card)) || this.#played.some(isTwinOf(card));
  }
}

const isTwinOf = (card: Card) => (other: Card) => other.equals(card);
