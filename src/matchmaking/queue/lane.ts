import { type Link, LinkedList } from './linked-list.js';
import { RatingIndex } from './rating-index.js';
import { RecentMap } from './recent-map.js';

/** What the queue needs to know of a ticket. */
export interface Queued {
  /** Only tickets of one lane meet. */
  readonly lane: string;
  readonly player: number;
  readonly rating: number;
  readonly joinedAtMs: number;
  /** The queue keeps this here, since a busy `Map` of tickets would keep them alive until a full collection. */
  spot?: Spot<this> | undefined;
}

/** Where a ticket stands, so that removing it needs no search. */
export interface Spot<T extends Queued> {
  readonly lane: Lane<T>;
  readonly inLane: Link<T>;
  readonly inPlayer: Link<T>;
}

/** One lane's waiting tickets, indexed by age, by player and by rating. The queue decides who meets. */
export class Lane<T extends Queued> {
  readonly #byAge = new LinkedList<T>();
  readonly players = new RecentMap<number, LinkedList<T>>(() => new LinkedList());
  /** Each waiting player's oldest ticket. The rest cost nothing until their turn. */
  readonly byRating = new RatingIndex<T>();

  get size(): number {
    return this.#byAge.size;
  }

  get oldest(): T | undefined {
    return this.#byAge.first;
  }

  add(ticket: T, nowMs: number): Spot<T> {
    const own = this.players.enter(ticket.player, nowMs);
    const onOffer = own.first;
    const inPlayer = own.insert(ticket, ticket.joinedAtMs);
    if (own.first === ticket) {
      if (onOffer) this.byRating.remove(onOffer);
      this.byRating.add(ticket);
    }
    return { lane: this, inLane: this.#byAge.insert(ticket, ticket.joinedAtMs), inPlayer };
  }

  remove({ inLane, inPlayer }: Spot<T>): void {
    const ticket = inLane.value;
    const own = this.players.get(ticket.player);
    const wasOnOffer = own?.first === ticket;
    this.#byAge.remove(inLane);
    own?.remove(inPlayer);
    if (!wasOnOffer) return;
    this.byRating.remove(ticket);
    if (own.first) this.byRating.add(own.first);
    else this.players.release(ticket.player);
  }
}
