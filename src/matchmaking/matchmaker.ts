import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../db/database.js';
import { Counter } from '../lib/counter.js';
import { LAST_LOOK_MS } from '../lib/deadlines.js';
import { Overloaded } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import type { Arena } from './arena.js';
import { Exchange } from './exchange.js';
import { Queue } from './queue.js';
import { type BattleRequest, type Ending, laneOf, type Ticket, type Unmatched } from './ticket.js';

const MAX_RUNNING_BATTLES = 10_000;
/** How long a ticket stays alone before other servers get to see it. */
const ALONE_MS = 5;

/** Parks battle requests, and ends each once: with a battle, or without one and with the reason. */
export class Matchmaker {
  readonly #arena: Arena;
  readonly #monitor: Monitor;
  readonly #queue: Queue<Ticket>;
  readonly #exchange: Exchange | undefined;
  readonly #ticker: NodeJS.Timeout;
  /** From `join` until the ticket is paired or ended, in the queue or in the exchange. */
  readonly #waiting = new Set<Ticket>();
  readonly #waitingByLane = new Counter<string>();
  readonly #challenges = new Set<Ticket>();
  readonly #openByPlayer = new Counter<number>();
  #open = 0;
  #offerTimer: NodeJS.Timeout | undefined;
  #closing = false;

  constructor(db: Database, arena: Arena, patienceMs: number, monitor: Monitor) {
    this.#arena = arena;
    this.#monitor = monitor;
    this.#queue = new Queue(patienceMs, (older, newer) => this.#fight(older, newer));
    this.#ticker = setInterval(() => this.#queue.tick(performance.now()), this.#queue.tickMs).unref();
    if (!db.backend.listen) return;
    this.#exchange = new Exchange(db, arena, monitor.log, {
      closed: (ticket) => this.#stopWaiting(ticket),
      ended: (ticket, ending) => this.#end(ticket, ending),
      looked: () => this.#offerLonely(),
      storeReplaced: () => this.#withdrawAll('store_replaced'),
    });
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  openRequestsOf(player: number): number {
    return this.#openByPlayer.of(player);
  }

  /** The requests on this server that name `player` as their opponent. */
  challengesTo(player: number): BattleRequest[] {
    return [...this.#challenges].map(({ request }) => request).filter(({ opponent }) => opponent === player);
  }

  async start(): Promise<void> {
    await this.#exchange?.start();
  }

  /** `answer` is called exactly once, perhaps before this returns. */
  join(request: BattleRequest, answer: (ending: Ending) => void): Ticket {
    const { player, standing, waitMs } = request;
    const lane = laneOf(request);
    const ticket: Ticket = {
      lane,
      player,
      rating: standing.rating,
      joinedAtMs: performance.now(),
      request,
      answer,
      timer: undefined,
      hadOwnCompany: this.#hasOwnCompany(lane, player),
    };
    this.#open++;
    this.#openByPlayer.add(player, 1);
    if (this.#closing) this.#end(ticket, 'shutting_down');
    else if (this.#arena.running >= MAX_RUNNING_BATTLES)
      this.#end(ticket, new Overloaded('Too many battles are running.'));
    else this.#park(ticket, waitMs);
    return ticket;
  }

  /** Does nothing to a ticket that is paired: its battle counts. */
  withdraw(ticket: Ticket, reason: Unmatched): void {
    if (this.#queue.leave(ticket)) this.#end(ticket, reason);
    else this.#exchange?.withdraw(ticket, reason);
  }

  /** Ends the waiting tickets at once, and gives running battles `graceMs` to be committed. */
  async close(graceMs: number): Promise<void> {
    this.#closing = true;
    clearInterval(this.#ticker);
    this.#withdrawAll('shutting_down');
    const giveUpAtMs = performance.now() + graceMs;
    while (this.#open + this.#arena.running > 0 && performance.now() < giveUpAtMs) await sleep(10);
    await this.#exchange?.close();
  }

  #park(ticket: Ticket, waitMs: number): void {
    this.#waiting.add(ticket);
    this.#waitingByLane.add(ticket.lane, 1);
    if (ticket.request.opponent !== null) this.#challenges.add(ticket);
    if (!this.#exchange?.offerIfAwaited(ticket)) this.#queue.join(ticket);
    if (!this.#waiting.has(ticket)) return;
    if (waitMs === 0) return void this.#expire(ticket);

    ticket.timer = setTimeout(this.#expire, waitMs, ticket);
    this.#monitor.log.info({ player: ticket.request.seat.Username, game: ticket.request.game }, 'parked');
    if (this.#exchange?.isActive) this.#offerSoon();
  }

  readonly #expire = (ticket: Ticket): void => {
    if (this.#queue.pairNow(ticket, performance.now())) return;
    const ownOnly = ticket.hadOwnCompany || this.#hasOwnCompany(ticket.lane, ticket.player, 1);
    const reason = ownOnly ? 'own_requests_only' : 'no_opponent';
    if (!this.#exchange?.offerForOneLook(ticket, reason)) return void this.withdraw(ticket, reason);
    this.#queue.leave(ticket);
    ticket.timer = setTimeout(() => this.withdraw(ticket, reason), LAST_LOOK_MS);
  };

  #hasOwnCompany(lane: string, player: number, besides = 0): boolean {
    return this.#queue.waitingOf(lane, player) + (this.#exchange?.offersOf(lane, player) ?? 0) > besides;
  }

  #offerSoon(): void {
    this.#offerTimer ??= setTimeout(() => {
      this.#offerTimer = undefined;
      this.#offerLonely();
    }, ALONE_MS);
  }

  #offerLonely(): void {
    if (!this.#exchange?.isActive) return;
    const nowMs = performance.now();
    for (const lane of this.#waitingByLane.keys()) {
      for (const ticket of this.#queue.lonely(lane, nowMs)) {
        const tooYoung = nowMs - ticket.joinedAtMs < ALONE_MS;
        if (tooYoung) this.#offerSoon();
        if (tooYoung || !this.#exchange.offer(ticket)) break;
        this.#queue.leave(ticket);
      }
    }
  }

  #fight(one: Ticket, other: Ticket): void {
    this.#stopWaiting(one);
    this.#stopWaiting(other);
    const [first, second] = [one.request, other.request];
    const endBoth = (ending: Ending | undefined) => {
      this.#end(one, ending ?? 'store_replaced');
      this.#end(other, ending ?? 'store_replaced');
    };
    const dueMs = Math.min(first.dueMs, second.dueMs);
    this.#arena
      .fight({ contenders: [first, second], formats: [first.format, second.format], dueMs })
      .then(endBoth, endBoth);
  }

  #withdrawAll(reason: Unmatched): void {
    for (const ticket of this.#waiting) this.withdraw(ticket, reason);
  }

  #stopWaiting(ticket: Ticket): void {
    if (!this.#waiting.delete(ticket)) return;
    this.#waitingByLane.add(ticket.lane, -1);
    this.#challenges.delete(ticket);
    clearTimeout(ticket.timer);
    this.#monitor.metrics?.waited(ticket.request.game, performance.now() - ticket.joinedAtMs);
  }

  #end(ticket: Ticket, ending: Ending): void {
    this.#stopWaiting(ticket);
    this.#open--;
    this.#openByPlayer.add(ticket.player, -1);
    ticket.answer?.(ending);
    ticket.answer = ticket.timer = undefined;
  }
}
