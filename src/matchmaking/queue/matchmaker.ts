import type { Battles } from '../../battles/battles.js';
import type { Void } from '../../battles/committer.js';
import type { Participant } from '../../battles/participant.js';
import type { Report } from '../../battles/report.js';
import type { Battle } from '../../db/queries/battles.js';
import type { LostRight } from '../../db/queries/rights.js';
import type { TicketTable } from '../../db/queries/tickets.js';
import type { Pair, Side } from '../../games/game.js';
import { mapPair } from '../../games/sides.js';
import { afterAwake, awakeMs, byDeadline } from '../../lib/awake-clock.js';
import { BATTLE_MS, LAST_LOOK_MS } from '../../lib/deadlines.js';
import { OutcomeUnknown, Overloaded, PlayFailed } from '../../lib/errors.js';
import type { Monitor } from '../../lib/monitor.js';
import { BEAT_MS, type News, Peers } from '../cluster/peers.js';
import { Queue } from './queue.js';
import { RightsWatch } from './rights-watch.js';
import {
  type BattleRequest,
  type Challenger,
  type Ending,
  isOursToPlay,
  laneOf,
  openLaneOf,
  type State,
  Ticket,
  type Unmatched,
  type Wanted,
} from './ticket.js';

const MAX_RUNNING_BATTLES = 10_000;
/** For this long after pairing two of its own, a server keeps new tickets to itself, each for as long. */
const BUSY_MS = 100;
/** Long enough for a look to tell what a lost notice would have. */
const RESERVED_MS = BEAT_MS;

/** Owns every ticket and makes every transition. Each ticket ends once: with a battle, or with the reason. */
export class Matchmaker {
  readonly rights: RightsWatch;
  readonly #queue: Queue<Ticket>;
  readonly #peers: Peers | undefined;
  // A ticket that has not ended is in exactly one of these two.
  readonly #unshared = new Set<Ticket>();
  readonly #shared = new Map<string, Ticket>();
  readonly #openByPlayer = new Map<number, number>();
  readonly #intervals: NodeJS.Timeout[] = [];
  #sharing: NodeJS.Immediate | undefined;
  #busyUntilMs = 0;
  #waiting = 0;
  #isClosing = false;

  /** @param table Left out where no other server can share the store. */
  constructor(
    private readonly battles: Battles,
    table: TicketTable<Participant> | undefined,
    patienceMs: number,
    private readonly monitor: Monitor,
  ) {
    this.rights = new RightsWatch(
      battles,
      () => this.#tickets(),
      (ticket, lost) => this.withdraw(ticket, reasonOf(lost)),
    );
    this.#queue = new Queue(patienceMs, (older, newer) => this.#paired([older, newer]));
    this.#peers = table && new Peers(table, this.#shared, monitor.log, (news) => this.#learn(news));
  }

  /** Requests that are parked here. */
  get waiting(): number {
    return this.#waiting;
  }

  openRequestsOf(player: number): number {
    return this.#openByPlayer.get(player) ?? 0;
  }

  /** Whether the queue holds such a request that names `opponent`. */
  isChallenging(challenger: Challenger, opponent: number): boolean {
    return this.#queue.waitingOf(laneOf(challenger, opponent), challenger.player) > 0;
  }

  /** How many players wait for anyone, on any server. */
  playersWaitingFor(game: Wanted): number {
    return this.#queue.playersIn(openLaneOf(game));
  }

  async start(): Promise<void> {
    this.#intervals.push(setInterval(() => this.#queue.tick(performance.now()), this.#queue.tickMs));
    this.rights.start(this.monitor.log);
    if (this.#peers) this.#intervals.push(setInterval(this.#shareWaiting, BUSY_MS));
    await this.#peers?.start();
  }

  /** `answer` is called exactly once, perhaps before this returns. */
  join(request: BattleRequest, answer: (ending: Ending) => void): Ticket {
    const ticket = new Ticket(request.participant, request.opponent, performance.now(), request);
    ticket.answer = answer;
    ticket.hadOwnCompany = this.#queue.waitingOf(ticket.lane, ticket.player) > 0;
    if (this.#isClosing) ticket.reason = 'shutting_down';
    else if (this.battles.running >= MAX_RUNNING_BATTLES)
      ticket.reason = new Overloaded('Too many battles are running.');
    this.#unshared.add(ticket);
    this.#countOpen(ticket, 1);
    this.#wait(ticket, ticket.joinedAtMs);
    this.#makeKnown(ticket);
    return ticket;
  }

  /** A battle that is under way still counts. If it turns out void, the ticket ends with `reason`. */
  withdraw(ticket: Ticket, reason: Unmatched): void {
    ticket.reason ??= reason;
    if (ticket.state === 'waiting' || ticket.state === 'reserved') this.#leave(ticket, ticket.reason);
  }

  /** Ends the waiting tickets at once, and gives running battles `graceMs` to be committed. */
  async close(graceMs: number): Promise<void> {
    this.#isClosing = true;
    for (const interval of this.#intervals) clearInterval(interval);
    this.rights.stop();
    this.#withdrawAll('shutting_down');
    const giveUpAtMs = performance.now() + graceMs;
    while (this.#openByPlayer.size + this.battles.running > 0 && performance.now() < giveUpAtMs) {
      await new Promise((resume) => setTimeout(resume, 10));
    }
    await this.#peers?.stop();
  }

  /** Puts a ticket in the queue, or back in its old place. */
  #wait(ticket: Ticket, nowMs = performance.now()): void {
    if (ticket.reason) return void this.#leave(ticket, ticket.reason);
    this.#move(ticket, 'waiting');
    this.#queue.join(ticket, nowMs);
    this.#keepTime(ticket, nowMs);
  }

  #keepTime(ticket: Ticket, nowMs: number): void {
    if (!ticket.request || !ticket.isParked) return;
    const leftMs = ticket.request.waitMs - (nowMs - ticket.joinedAtMs);
    if (ticket.isOverdue || leftMs <= 0) this.#expire(ticket);
    else ticket.timer ??= setTimeout(this.#expire, leftMs, ticket);
  }

  #makeKnown(ticket: Ticket): void {
    const { request, participant } = ticket;
    if (!ticket.isParked || ticket.isOverdue) return;
    this.monitor.log.info({ player: participant.name, game: participant.game }, 'parked');
    // However busy this server is, a friend who hears of a challenge must find it.
    if (request?.opponent !== null) this.#share(ticket);
    else if (this.#peers?.areThere) this.#sharing ??= setImmediate(this.#shareWaiting);
  }

  /** At the end of its wait a ticket takes any rival, even one whose notice has not come yet. */
  readonly #expire = (ticket: Ticket): void => {
    const findsNobody = () => ticket.state === 'waiting' && !this.#queue.pairNow(ticket, performance.now());
    const refuse = () => {
      const hasOwnCompany = ticket.hadOwnCompany || this.#queue.waitingOf(ticket.lane, ticket.player) > 1;
      this.withdraw(ticket, hasOwnCompany ? 'own_requests_only' : 'no_opponent');
    };
    if (!ticket.isOverdue) {
      ticket.isOverdue = true;
      clearTimeout(ticket.timer);
      ticket.timer = setTimeout(refuse, timeLeft(ticket, LAST_LOOK_MS));
    }
    if (!findsNobody()) return;
    if (this.#peers?.areThere) this.#peers.lookSoon(() => findsNobody() && refuse());
    else refuse();
  };

  readonly #shareWaiting = (): void => {
    this.#sharing = undefined;
    if (!this.#peers?.areThere) return;
    const nowMs = performance.now();
    const joinedByMs = nowMs < this.#busyUntilMs ? nowMs - BUSY_MS : nowMs;
    for (const ticket of this.#unshared) {
      if (ticket.joinedAtMs > joinedByMs) return;
      this.#share(ticket);
    }
  };

  #share(ticket: Ticket): void {
    if (!this.#peers?.areThere || ticket.state !== 'waiting' || ticket.isOverdue) return;
    ticket.id = this.#peers.share(ticket);
    this.#unshared.delete(ticket);
    this.#shared.set(ticket.id, ticket);
  }

  #paired(pair: Pair<Ticket>): void {
    const [one, other] = pair;
    if (!isOursToPlay(pair) || pair.some((ticket) => this.#peers?.isWriting(ticket)))
      return void this.#reserve(pair);
    if (one.request && other.request) this.#busyUntilMs = performance.now() + BUSY_MS;
    for (const ticket of pair) this.#move(ticket, 'playing');
    this.battles
      .fight({
        participants: [one.participant, other.participant],
        conditions: mapPair(pair, ({ id, participant }) => ({ ticketId: id, rights: participant.rights })),
        formats: [one.request?.format, other.request?.format],
        dueMs: Math.min(one.request?.dueMs ?? Infinity, other.request?.dueMs ?? Infinity),
      })
      .then(
        (verdict) => mapPair(pair, (ticket, side) => this.#fought(ticket, side, verdict)),
        (error: Error) => mapPair(pair, (ticket) => this.#failed(ticket, error)),
      );
  }

  #fought(ticket: Ticket, side: Side, verdict: Report | Void): void {
    if (ticket.state !== 'playing') return;
    if (!('unmet' in verdict)) return void this.#end(ticket, verdict);
    const unmet = verdict.unmet[side];
    if (!unmet) this.#wait(ticket);
    else if (!ticket.request) this.#end(ticket, 'withdrawn');
    else if (unmet === 'ticket_closed') {
      // Most likely another server was quicker with it. The table can tell.
      this.#reserve([ticket]);
      this.#peers?.lookSoon();
    } else this.#leave(ticket, reasonOf(unmet));
  }

  #failed(ticket: Ticket, error: Error): void {
    if (ticket.state !== 'playing') return;
    // A game that fails would only fail the other server's player again.
    if (ticket.id && error instanceof PlayFailed) this.#peers?.close(ticket.id);
    this.#leave(ticket, error);
  }

  #reserve(reservation: readonly Ticket[]): void {
    for (const ticket of reservation) {
      this.#move(ticket, 'reserved');
      ticket.reservation = reservation;
    }
    setTimeout(() => this.#release(reservation, { wasLetDown: true }), RESERVED_MS).unref();
  }

  #release(reservation: readonly Ticket[] = [], { wasLetDown = false } = {}): void {
    for (const ticket of reservation) {
      if (ticket.reservation !== reservation) continue;
      ticket.wasLetDown ||= wasLetDown;
      this.#wait(ticket);
    }
  }

  #learn({ storeReplaced, closed = [], missing = [], written = [], opened = [] }: News): void {
    if (storeReplaced) this.#withdrawAll('store_replaced');
    for (const [id, battle] of closed) {
      const ticket = this.#shared.get(id);
      if (ticket) this.#closed(ticket, battle);
    }
    for (const ticket of missing.flatMap((id) => this.#shared.get(id) ?? [])) {
      if (ticket.state !== 'waiting' && ticket.state !== 'reserved') continue;
      if (ticket.request) this.#peers?.share(ticket);
      else this.#end(ticket, 'withdrawn');
    }
    for (const id of written) this.#release(this.#shared.get(id)?.reservation);
    for (const ticket of opened) {
      if (this.#isClosing || !ticket.id || this.#shared.has(ticket.id)) continue;
      this.#shared.set(ticket.id, ticket);
      this.#wait(ticket);
    }
  }

  #closed(ticket: Ticket, battle: Battle | string | null): void {
    const { state, request } = ticket;
    if (state === 'fetching') return;
    if (!request || battle === null) {
      return void this.#end(
        ticket,
        ticket.reason ?? new PlayFailed('the server that played it has logged why'),
      );
    }
    this.#move(ticket, 'fetching');
    const fetching = async () => {
      const stored = typeof battle === 'string' ? await this.battles.find(battle) : battle;
      return stored ? this.battles.replay(stored, request.format) : 'store_replaced';
    };
    byDeadline<Ending>(fetching(), request.dueMs, () => new Error('overdue'))
      .catch(() => new OutcomeUnknown('the battle was committed, but could not be read back'))
      .then((ending) => this.#end(ticket, ending));
  }

  /** A shared local ticket may be in another server's battle, so it ends only once its row is closed. */
  #leave(ticket: Ticket, reason: Unmatched | Error): void {
    if (!ticket.id || !ticket.request) return void this.#end(ticket, reason);
    ticket.reason = reason;
    this.#move(ticket, 'leaving');
    this.#peers?.close(ticket.id);
    afterAwake(timeLeft(ticket, BATTLE_MS), () => {
      if (ticket.state === 'leaving')
        this.#end(ticket, new OutcomeUnknown('the request could not be withdrawn'));
    });
  }

  #withdrawAll(reason: Unmatched): void {
    for (const ticket of this.#tickets()) this.withdraw(ticket, reason);
  }

  #tickets(): Ticket[] {
    return [...this.#unshared, ...this.#shared.values()];
  }

  #end(ticket: Ticket, ending: Ending): void {
    this.#move(ticket, 'ended');
    if (ticket.id) this.#shared.delete(ticket.id);
    else this.#unshared.delete(ticket);
    if (ticket.request) this.#countOpen(ticket, -1);
    clearTimeout(ticket.timer);
    ticket.answer?.(ending);
    ticket.answer = ticket.timer = undefined;
  }

  #countOpen({ player }: Ticket, change: number): void {
    const open = this.openRequestsOf(player) + change;
    if (open > 0) this.#openByPlayer.set(player, open);
    else this.#openByPlayer.delete(player);
  }

  /** Every transition passes through here, and undoes what the old state held. */
  #move(ticket: Ticket, state: State): void {
    const { isParked: wasParked, reservation } = ticket;
    if (ticket.state === 'waiting') this.#queue.leave(ticket);
    ticket.moveTo(state);
    ticket.reservation = undefined;
    // Not at once: the same news may close its partner too.
    if (reservation) queueMicrotask(() => this.#release(reservation));
    this.#waiting += Number(ticket.isParked) - Number(wasParked);
    if (wasParked && !ticket.isParked) {
      this.monitor.metrics?.waited(ticket.participant.game, performance.now() - ticket.joinedAtMs);
    }
  }
}

function reasonOf(lost: LostRight): Unmatched {
  return lost === 'player_gone' ? 'store_replaced' : lost;
}

function timeLeft({ request }: Ticket, mostMs: number): number {
  return Math.max(0, Math.min(mostMs, (request?.dueMs ?? Infinity) - awakeMs()));
}
