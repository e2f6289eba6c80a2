import type { Battles } from '../../battles/battles.js';
import type { Void } from '../../battles/committer.js';
import type { Report } from '../../battles/report.js';
import type { LostRight, Unmet } from '../../db/queries/rights.js';
import type { Pair, Side } from '../../games/game.js';
import { mapPair } from '../../games/sides.js';
import { Overloaded } from '../../lib/errors.js';
import type { Monitor } from '../../lib/monitor.js';
import type { SerialLoop } from '../../lib/serial-loop.js';
import { LinkedList } from './linked-list.js';
import { Queue } from './queue.js';
import { RightsWatch } from './rights-watch.js';
import {
  type Asker,
  type BattleRequest,
  laneOf,
  openLaneOf,
  type State,
  Ticket,
  type TicketEnd,
  type Unmatched,
  type Wanted,
} from './ticket.js';

const MAX_RUNNING_BATTLES = 10_000;

/**
 * Owns every ticket and makes every transition. Each ticket ends once: with a battle, or with the reason.
 * This is all that a lone server does. For several, a subclass adds to the protected steps.
 */
export class Matchmaker {
  readonly rights: RightsWatch;
  /** Requests that are parked here. */
  waiting = 0;
  protected isClosing = false;
  /** The tickets that have not ended. */
  protected readonly tickets = new LinkedList<Ticket>();
  readonly #queue: Queue<Ticket>;
  readonly #openByPlayer = new Map<number, number>();
  #ticks: NodeJS.Timeout | undefined;
  #rechecks: SerialLoop | undefined;

  constructor(
    protected readonly battles: Battles,
    patienceMs: number,
    protected readonly monitor: Monitor,
  ) {
    this.rights = new RightsWatch(
      battles,
      () => [...this.tickets],
      (ticket, lost) => this.withdraw(ticket, reasonOf(lost)),
    );
    this.#queue = new Queue(patienceMs, (older, newer) => this.paired([older, newer]));
  }

  openRequestsOf(player: number): number {
    return this.#openByPlayer.get(player) ?? 0;
  }

  /** Whether the queue holds such a request that names `opponent`. */
  isChallenging(challenger: Asker, opponent: number): boolean {
    return this.#queue.waitingOf(laneOf(challenger, opponent), challenger.player) > 0;
  }

  /** How many players wait for a rated battle with anyone. Players in pools are not counted. */
  playersWaitingFor(game: Wanted): number {
    return this.#queue.playersIn(openLaneOf(game));
  }

  async start(): Promise<void> {
    this.#ticks = setInterval(() => this.#queue.tick(performance.now()), this.#queue.tickMs);
    this.#rechecks = this.rights.start(this.monitor.log);
  }

  /** `answer` is called exactly once, perhaps before this returns. */
  join(request: BattleRequest, answer: (ending: TicketEnd) => void): Ticket {
    const ticket = new Ticket(request, performance.now(), answer);
    ticket.hadOwnCompany = this.#queue.waitingOf(ticket.lane, ticket.player) > 0;
    if (this.isClosing) ticket.reason = 'shutting_down';
    else if (this.battles.running >= MAX_RUNNING_BATTLES)
      ticket.reason = new Overloaded('Too many battles are running.');
    ticket.link = this.tickets.insert(ticket, ticket.joinedAtMs);
    this.#countOpen(ticket, 1);
    this.wait(ticket, ticket.joinedAtMs);
    const { name: player, game } = request.participant;
    if (ticket.isParked && !ticket.isOverdue) this.monitor.log.info({ player, game }, 'parked');
    return ticket;
  }

  /** A battle that is under way still counts. If it turns out void, the ticket ends with `reason`. */
  withdraw(ticket: Ticket, reason: Unmatched): void {
    ticket.reason ??= reason;
    if (ticket.isIdle) this.leave(ticket, ticket.reason);
  }

  /** Ends the waiting tickets at once, and gives running battles `graceMs` to be committed. */
  async close(graceMs: number): Promise<void> {
    this.isClosing = true;
    clearInterval(this.#ticks);
    void this.#rechecks?.stop();
    this.withdrawAll('shutting_down');
    const giveUpAtMs = performance.now() + graceMs;
    while (this.#openByPlayer.size + this.battles.running > 0 && performance.now() < giveUpAtMs) {
      await new Promise((resume) => setTimeout(resume, 10));
    }
  }

  /** Puts a ticket in the queue, or back in its old place. */
  protected wait(ticket: Ticket, nowMs = performance.now()): void {
    if (ticket.reason) return void this.leave(ticket, ticket.reason);
    this.move(ticket, 'waiting');
    this.#queue.join(ticket, nowMs);
    if (!ticket.isParked) return;
    const leftMs = ticket.request.waitMs - (nowMs - ticket.joinedAtMs);
    if (ticket.isOverdue || leftMs <= 0) this.expire(ticket);
    else ticket.timer ??= setTimeout(this.#onTimer, leftMs, ticket);
  }

  /** One function for all tickets, as a closure would cost each its memory. */
  readonly #onTimer = (ticket: Ticket) => this.expire(ticket);

  /** At the end of its wait a ticket takes any rival, or is refused. */
  protected expire(ticket: Ticket): void {
    ticket.isOverdue = true;
    if (this.findsNobody(ticket)) this.refuse(ticket);
  }

  protected findsNobody(ticket: Ticket): boolean {
    return ticket.state === 'waiting' && !this.#queue.pairNow(ticket, performance.now());
  }

  protected refuse(ticket: Ticket): void {
    const hasOwnCompany = ticket.hadOwnCompany || this.#queue.waitingOf(ticket.lane, ticket.player) > 1;
    this.withdraw(ticket, hasOwnCompany ? 'own_requests_only' : 'no_opponent');
  }

  /** The queue has made a pair. */
  protected paired(pair: Pair<Ticket>): void {
    const [{ request: one }, { request: other }] = pair;
    for (const ticket of pair) this.move(ticket, 'playing');
    this.battles
      .fight({
        participants: [one.participant, other.participant],
        conditions: mapPair(pair, ({ id, request }) => ({
          ticketId: id,
          rights: request.participant.rights,
        })),
        formats: [one.format, other.format],
        dueMs: Math.min(one.dueMs, other.dueMs),
      })
      .then(
        (verdict) => mapPair(pair, (ticket, side) => this.#fought(ticket, side, verdict)),
        (error: Error) => mapPair(pair, (ticket) => ticket.state === 'playing' && this.leave(ticket, error)),
      );
  }

  #fought(ticket: Ticket, side: Side, verdict: Report | Void): void {
    if (ticket.state !== 'playing') return;
    if (!('unmet' in verdict)) return void this.end(ticket, verdict);
    const unmet = verdict.unmet[side];
    if (unmet) this.failedCondition(ticket, unmet);
    else this.wait(ticket);
  }

  /** The ticket's battle was void, because this ticket failed a condition. */
  protected failedCondition(ticket: Ticket, unmet: Unmet): void {
    this.leave(ticket, reasonOf(unmet as LostRight));
  }

  /** The ticket gets no battle. */
  protected leave(ticket: Ticket, reason: Unmatched | Error): void {
    this.end(ticket, reason);
  }

  protected withdrawAll(reason: Unmatched): void {
    for (const ticket of [...this.tickets]) this.withdraw(ticket, reason);
  }

  protected end(ticket: Ticket, ending: TicketEnd): void {
    this.move(ticket, 'ended');
    if (ticket.link) this.tickets.remove(ticket.link);
    if (ticket.isLocal) this.#countOpen(ticket, -1);
    clearTimeout(ticket.timer);
    ticket.answer?.(ending);
    ticket.answer = ticket.timer = ticket.link = undefined;
  }

  /** Every transition passes through here, and undoes what the old state held. */
  protected move(ticket: Ticket, state: State): void {
    const wasParked = ticket.isParked;
    if (ticket.state === 'waiting') this.#queue.leave(ticket);
    ticket.moveTo(state);
    this.waiting += Number(ticket.isParked) - Number(wasParked);
    if (wasParked && !ticket.isParked)
      this.monitor.metrics?.waited(ticket.request.participant.game, performance.now() - ticket.joinedAtMs);
  }

  #countOpen({ player }: Ticket, change: number): void {
    const open = this.openRequestsOf(player) + change;
    if (open > 0) this.#openByPlayer.set(player, open);
    else this.#openByPlayer.delete(player);
  }
}

function reasonOf(lost: LostRight): Unmatched {
  return lost === 'player_gone' ? 'store_replaced' : lost;
}
