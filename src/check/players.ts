import { randomUUID } from 'node:crypto';
import { type CourseCard, orks } from './cards.js';
import type { Asked, Heard } from './exchange.js';
import { isAccepted, isRefused, mismatch, type Probe } from './probe.js';
import { hasIds, mentions } from './shows.js';
import { failingWith, Unfulfilled } from './verdicts.js';

export const PACKAGES_PER_PLAYER = 4;
/** This many buyers are enough for all the packages that the checks can have left in the shop. */
const MAX_SWEEPERS = 5;
const AS_SET_UP = { demand: 'setUp' } as const;

export interface Customer {
  name: string;
  cards: CourseCard[];
}

export const fifthOf = ({ cards }: Customer) => cards[4] as CourseCard;

/** Sets the stage for a check with nothing but the course's calls. A failure here counts against the demand `setUp`. */
export class Players {
  #count = 0;
  #isShopEmpty = false;

  constructor(private readonly probe: Probe) {}

  prepare(request: Asked): Promise<Heard> {
    return failingWith(AS_SET_UP, () => this.probe.accepted(request));
  }

  /** The name has no hyphen, at which many servers cut a token. */
  async register(role: string): Promise<string> {
    const { register, logIn } = this.probe.calls;
    const name = `${role}${++this.#count}`;
    await this.prepare(register(name, 'secret'));
    await this.prepare(logIn(name, 'secret'));
    return name;
  }

  async stock(cards = orks()): Promise<CourseCard[]> {
    this.#isShopEmpty = false;
    await this.prepare(this.probe.calls.stock(cards));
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
    for (let sweepers = 1; !this.#isShopEmpty; sweepers++) {
      const name = await this.register('sweeper');
      const bought = await failingWith(AS_SET_UP, () => this.buyUpTo(name, PACKAGES_PER_PLAYER));
      this.#isShopEmpty = bought < PACKAGES_PER_PLAYER;
      if (this.#isShopEmpty || sweepers < MAX_SWEEPERS) continue;
      const got = `${MAX_SWEEPERS * PACKAGES_PER_PLAYER} more packages`;
      throw new Unfulfilled('a shop that runs out', got, [[this.probe.calls.buy(name)]]).with(AS_SET_UP);
    }
  }

  async withPackage(role: string, cards = orks()): Promise<Customer> {
    await this.emptyShop();
    const name = await this.register(role);
    await this.stock(cards);
    await this.prepare(this.probe.calls.buy(name));
    this.#isShopEmpty = true;
    return { name, cards };
  }

  /** A player for each package, whose deck is four of its cards. */
  async withDecks(packages: readonly CourseCard[][]): Promise<Customer[]> {
    const players: Customer[] = [];
    for (const cards of packages) {
      const { name } = await this.withPackage('fighter', cards);
      const deck = cards.slice(0, 4);
      await this.prepare(this.probe.calls.setDeck(name, deck));
      players.push({ name, cards: deck });
    }
    return players;
  }

  /** Each is stronger than the one before, so that draws are rare. */
  ofRisingStrength(count: number): Promise<Customer[]> {
    return this.withDecks(Array.from({ length: count }, (_, index) => orks(10 * (index + 1))));
  }

  /** Opens a deal that asks for a monster with a damage of 15. Gives its id. */
  async offer(owner: Customer, card = fifthOf(owner)): Promise<string> {
    const deal = randomUUID();
    await this.prepare(this.probe.calls.offer(owner.name, deal, card));
    return deal;
  }

  /** The assignment can be read so that a loser's cards are gone for good. Such a player cannot fight twice. */
  async canFightAgain(players: readonly Customer[]): Promise<boolean> {
    for (const { name, cards } of players) {
      const deck = await this.probe.accepted(this.probe.calls.get(name, '/deck'));
      if (!cards.every((card) => mentions(deck, hasIds(deck) ? card.id : card.name))) return false;
    }
    return true;
  }
}
