import { type CourseCard, newPackage } from './cards.js';
import { isAccepted, isRefused, mismatch, type Probe } from './probe.js';
import { Unfulfilled } from './report.js';
import { mentions } from './shows.js';

export const PACKAGES_PER_PLAYER = 4;
/** More packages than the checks can have left in the shop take no more buyers than this. */
const MAX_SWEEPERS = 5;

export interface Customer {
  name: string;
  cards: CourseCard[];
}

/** Sets the stage for a race with nothing but the course's calls. */
export class Players {
  #count = 0;

  constructor(private readonly probe: Probe) {}

  /** The name has no hyphen, at which many servers cut a token. */
  async register(role: string): Promise<string> {
    const { probe } = this;
    const name = `${role}${++this.#count}`;
    await probe.accepted(probe.calls.register(name, 'secret'));
    await probe.accepted(probe.calls.logIn(name, 'secret'));
    return name;
  }

  async stock(damage = 20): Promise<CourseCard[]> {
    const cards = newPackage(damage);
    await this.probe.accepted(this.probe.calls.stock(cards));
    return cards;
  }

  /** Buys one package after another until one is refused, and `limit` at most. Gives their number. */
  async buyUpTo(name: string, limit: number): Promise<number> {
    for (let bought = 0; bought < limit; bought++) {
      const reply = await this.probe.send(this.probe.calls.buy(name));
      if (isRefused(reply)) return bought;
      if (!isAccepted(reply)) throw mismatch('success (2xx) or a refusal (4xx)', reply);
    }
    return limit;
  }

  /** After this, the next package added is the next one sold. */
  async emptyShop(): Promise<void> {
    let name = '';
    for (let sweepers = 0; sweepers < MAX_SWEEPERS; sweepers++) {
      name = await this.register('sweeper');
      if ((await this.buyUpTo(name, PACKAGES_PER_PLAYER)) < PACKAGES_PER_PLAYER) return;
    }
    const got = `${MAX_SWEEPERS * PACKAGES_PER_PLAYER} more packages`;
    throw new Unfulfilled('a shop that runs out', got, [[this.probe.calls.buy(name)]]);
  }

  /** The shop must be empty. */
  async withPackage(role: string, damage?: number): Promise<Customer> {
    const name = await this.register(role);
    const cards = await this.stock(damage);
    await this.probe.accepted(this.probe.calls.buy(name));
    return { name, cards };
  }

  /** Each is stronger than the one before, so no two can draw. */
  async withDecks(count: number): Promise<Customer[]> {
    await this.emptyShop();
    const players: Customer[] = [];
    while (players.length < count) {
      const { name, cards } = await this.withPackage('fighter', 10 * (players.length + 1));
      const deck = cards.slice(0, 4);
      await this.probe.accepted(this.probe.calls.setDeck(name, deck));
      players.push({ name, cards: deck });
    }
    return players;
  }

  /** The assignment can be read so that a loser's cards are gone for good. Such a player cannot fight twice. */
  async canFightAgain(players: readonly Customer[]): Promise<boolean> {
    for (const { name, cards } of players) {
      const deck = await this.probe.accepted(this.probe.calls.get(name, '/deck'));
      if (!cards.some((card) => mentions(deck, card.id) || mentions(deck, card.name))) return false;
    }
    return true;
  }
}
