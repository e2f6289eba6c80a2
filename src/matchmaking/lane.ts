import { Ladder } from './ladder.js';
import { type Link, LinkedList } from './linked-list.js';
import { RecentMap } from './recent-map.js';

/** What the queue needs to know of a ticket. */
export interface Waiter {
  /** Only tickets of one lane meet: a game, or a game and two friends. */
  readonly lane: string;
  readonly player: number;
  readonly rating: number;
  readonly joinedAtMs: number;
}

/** Where a ticket stands, so that removing it needs no search. */
export interface Place<T extends Waiter> {
  readonly lane: Lane<T>;
  readonly inLane: Link<T>;
  readonly inPlayer: Link<T>;
}

/** One lane's waiting tickets, indexed by age, by player and by rating. The queue decides who meets. */
export class Lane<T extends Waiter> {
  readonly #byAge = new LinkedList<T>();
  readonly players = new RecentMap<number, LinkedList<T>>(() => new LinkedList());
  /** Each waiting player's oldest ticket. The rest cost nothing until their turn. */
  readonly ladder = new Ladder<T>();

  get size(): number {
    return this.#byAge.size;
  }

  get oldest(): T | undefined {
    return this.#byAge.first;
  }

  add(ticket: T, nowMs: number): Place<T> {
    const own = this.players.enter(ticket.player, nowMs);
    const onLadder = own.first;
    const inPlayer = own.insert(ticket, ticket.joinedAtMs);
    if (own.first === ticket) {
      if (onLadder) this.ladder.remove(onLadder);
      this.ladder.add(ticket);
    }
    return { lane: this, inLane: this.#byAge.insert(ticket, ticket.joinedAtMs), inPlayer };
  }

  remove({ inLane, inPlayer }: Place<T>): void {
    const ticket = inLane.value;
    const own = this.players.get(ticket.player);
    const wasOnLadder = own?.first === ticket;
    this.#byAge.remove(inLane);
    own?.remove(inPlayer);
    if (!wasOnLadder) return;
    this.ladder.remove(ticket);
    if (own.first) this.ladder.add(own.first);
    else this.players.release(ticket.player);
  }
}
