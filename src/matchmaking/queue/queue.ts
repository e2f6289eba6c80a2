import { Lane, type Queued } from './lane.js';
import { gap } from './rating-index.js';
import { RecentMap } from './recent-map.js';

/** The rating gap that a ticket would accept after a whole patience. It grows to this from 0. */
const FULL_WINDOW = 400;
/** One in this many of a lane's recent players may be kept waiting for a closer rival. */
const RECENT_PLAYERS_PER_WAITER = 8;
const TICKS_PER_PATIENCE = 10;
const MIN_TICK_MS = 10;
/** The patience may end between two ticks, and a timer may be late, so tickets give in this much early. */
const EARLY_TICKS = 1.5;

/**
 * Pairs waiting tickets by rating, and holds none for a closer rival longer than the patience.
 * It has no clock: every time is an argument, and times must not run backwards.
 *
 * @example
 * const queue = new Queue(1000, (older, newer) => startBattle(older, newer));
 * setInterval(() => queue.tick(performance.now()), queue.tickMs);
 * queue.join({ lane: 'mtcg', player: 7, rating: 1500, joinedAtMs: performance.now() });
 */
export class Queue<T extends Queued> {
  /** How often `tick` must be called while tickets wait. */
  readonly tickMs: number;
  readonly #patienceMs: number;
  readonly #takesAnyoneAfterMs: number;
  readonly #onPair: (older: T, newer: T) => void;
  readonly #lanes = new RecentMap<string, Lane<T>>(() => new Lane());
  #inLanes = 0;
  /** A lane is set up only for its second ticket, and its first waits here. So a pool with one waiter costs little. */
  readonly #loners = new Map<string, T>();
  /** The time of the last join or tick. */
  #latestMs = 0;

  /**
   * @param patienceMs 0 is first come, first served.
   * @param onPair Called once both tickets have left, so it may use the queue.
   */
  constructor(patienceMs: number, onPair: (older: T, newer: T) => void) {
    this.tickMs = Math.max(patienceMs / TICKS_PER_PATIENCE, MIN_TICK_MS);
    this.#patienceMs = patienceMs;
    this.#takesAnyoneAfterMs = patienceMs - EARLY_TICKS * this.tickMs;
    this.#onPair = onPair;
  }

  get size(): number {
    return this.#inLanes + this.#loners.size;
  }

  /** It takes the place that its `joinedAtMs` gives it, and may be paired before this returns. */
  join(ticket: T, nowMs = ticket.joinedAtMs): void {
    const loner = this.#loners.get(ticket.lane);
    if (ticket === loner || ticket.spot) throw new Error('This ticket is already waiting');
    // An empty queue gets no ticks, so joins clear out idle lanes too.
    this.#forgetIdleLanes(nowMs);
    if (!loner && !this.#lanes.get(ticket.lane)) return void this.#loners.set(ticket.lane, ticket);
    const lane = this.#lanes.enter(ticket.lane, nowMs);
    if (loner) {
      this.#loners.delete(loner.lane);
      this.#place(loner, lane, loner.joinedAtMs);
    }
    this.#place(ticket, lane, nowMs);
    this.#pairWithinWindow(lane, ticket.player, nowMs);
    this.#pairOldest(lane, nowMs);
  }

  /** False if the ticket was not waiting. */
  leave(ticket: T): boolean {
    const place = ticket.spot;
    if (!place) return this.#leaveAlone(ticket);
    ticket.spot = undefined;
    this.#inLanes--;
    place.lane.remove(place);
    if (place.lane.size === 0) this.#lanes.release(ticket.lane);
    return true;
  }

  /** Pairs the ticket with the closest other player at any gap. False, and no change, if there is none. */
  pairNow(ticket: T, nowMs: number): boolean {
    const lane = ticket.spot?.lane;
    const rival = lane?.byRating.neighbours(ticket)[0];
    if (!lane || !rival) return false;
    this.#pair(rival, ticket);
    this.#pairOldest(lane, nowMs);
    return true;
  }

  tick(nowMs: number): void {
    this.#forgetIdleLanes(nowMs);
    this.#lanes.forEach((lane) => {
      if (lane.byRating.size < 2) return;
      // Most tickets fit nobody, and one pass in rating order shows that without a search for each.
      lane.byRating.members().forEach((ticket, index, members) => {
        const fits =
          this.#fit(ticket, members[index - 1], nowMs) || this.#fit(ticket, members[index + 1], nowMs);
        if (fits) this.#pairWithinWindow(lane, ticket.player, nowMs);
      });
      this.#pairOldest(lane, nowMs);
    });
  }

  playersIn(lane: string): number {
    return this.#lanes.get(lane)?.byRating.size ?? Number(this.#loners.has(lane));
  }

  waitingOf(lane: string, player: number): number {
    if (this.#loners.get(lane)?.player === player) return 1;
    return this.#lanes.get(lane)?.players.get(player)?.size ?? 0;
  }

  #place(ticket: T, lane: Lane<T>, nowMs: number): void {
    ticket.spot = lane.add(ticket, nowMs);
    this.#inLanes++;
  }

  #forgetIdleLanes(nowMs: number): void {
    this.#latestMs = nowMs;
    this.#lanes.expire(nowMs - this.#patienceMs);
  }

  /** Removes a loner. A player who has only just come still counts among the lane's recent players. */
  #leaveAlone(ticket: T): boolean {
    const { lane, player, joinedAtMs } = ticket;
    if (this.#loners.get(lane) !== ticket) return false;
    this.#loners.delete(lane);
    if (joinedAtMs >= this.#latestMs - this.#patienceMs)
      this.#lanes.enter(lane, this.#latestMs).players.enter(player, joinedAtMs);
    return true;
  }

  /** Only neighbours are tried: a window that reaches past one holds a better rival for its owner. */
  #pairWithinWindow(lane: Lane<T>, player: number, nowMs: number): void {
    const own = lane.players.get(player);
    for (let ticket = own?.first; ticket; ticket = own?.first) {
      const rival = lane.byRating.neighbours(ticket).find((other) => this.#fit(ticket, other, nowMs));
      if (!rival) return;
      this.#pair(rival, ticket);
    }
  }

  /** Whether the gap is inside the wider window, the older ticket's. */
  #fit(one: T, other: T | undefined, nowMs: number): boolean {
    if (!other) return false;
    const ageMs = nowMs - Math.min(one.joinedAtMs, other.joinedAtMs);
    return gap(one, other) * this.#patienceMs <= FULL_WINDOW * ageMs;
  }

  #pairOldest(lane: Lane<T>, nowMs: number): void {
    while (lane.oldest && this.#mustPair(lane, lane.oldest, nowMs)) {
      const [rival] = lane.byRating.neighbours(lane.oldest);
      if (!rival) return;
      this.#pair(lane.oldest, rival);
    }
  }

  /**
   * Whether the oldest ticket takes any gap: its time is up, or so many of the lane's players are waiting
   * that a closer rival is unlikely to come.
   */
  #mustPair(lane: Lane<T>, oldest: T, nowMs: number): boolean {
    lane.players.expire(nowMs - this.#patienceMs);
    if (nowMs - oldest.joinedAtMs >= this.#takesAnyoneAfterMs) return true;
    const mayWait = lane.players.recentCount / RECENT_PLAYERS_PER_WAITER;
    return lane.byRating.size > Math.max(1, mayWait);
  }

  #pair(one: T, other: T): void {
    this.leave(one);
    this.leave(other);
    if (one.joinedAtMs <= other.joinedAtMs) this.#onPair(one, other);
    else this.#onPair(other, one);
  }
}
