import type { Battles } from '../../battles/battles.js';
import type { Participant } from '../../battles/participant.js';
import type { Battle } from '../../db/queries/battles.js';
import type { Unmet } from '../../db/queries/rights.js';
import type { TicketTable } from '../../db/queries/tickets.js';
import type { Pair } from '../../games/game.js';
import { afterAwake, awakeMs, byDeadline } from '../../lib/awake-clock.js';
import { BATTLE_MS, LAST_LOOK_MS } from '../../lib/deadlines.js';
import { OutcomeUnknown, PlayFailed } from '../../lib/errors.js';
import type { Monitor } from '../../lib/monitor.js';
import { LinkedList } from '../queue/linked-list.js';
import { Matchmaker } from '../queue/matchmaker.js';
import type { BattleRequest, State, Ticket, TicketEnd, Unmatched } from '../queue/ticket.js';
import { type News, Peers, RENEWAL_MS } from './peers.js';

/** A server counts as busy for this long after pairing two of its own tickets. It then waits as long to share a new one. */
const BUSY_MS = 100;
/** Long enough for a look at the table to make up for a lost notice. */
const RESERVED_MS = RENEWAL_MS;

/** The matchmaker of a server that may share its store. Its queue also holds copies of the other servers' tickets. */
export class ClusterMatchmaker extends Matchmaker {
  readonly #peers: Peers;
  // A ticket that has joined and not ended is in exactly one of these two.
  readonly #unshared = new LinkedList<Ticket>();
  readonly #shared = new Map<string, Ticket>();
  #beat: NodeJS.Timeout | undefined;
  #sharing: NodeJS.Immediate | undefined;
  #busyUntilMs = 0;

  constructor(battles: Battles, table: TicketTable<Participant>, patienceMs: number, monitor: Monitor) {
    super(battles, patienceMs, monitor);
    this.#peers = new Peers(table, this.#shared, monitor.log, (news) => this.#learn(news));
  }

  override async start(): Promise<void> {
    await super.start();
    this.#beat = setInterval(this.#shareWaiting, BUSY_MS);
    await this.#peers.start();
  }

  override async close(graceMs: number): Promise<void> {
    clearInterval(this.#beat);
    await super.close(graceMs);
    await this.#peers.stop();
  }

  override join(request: BattleRequest, answer: (ending: TicketEnd) => void): Ticket {
    const ticket = super.join(request, answer);
    if (ticket.state !== 'ended') ticket.unsharedLink = this.#unshared.insert(ticket, ticket.joinedAtMs);
    // However busy this server is, a friend who hears of a challenge must find it.
    if (request.opponent !== null) this.#share(ticket);
    else if (ticket.isParked && this.#peers.areThere) this.#sharing ??= setImmediate(this.#shareWaiting);
    return ticket;
  }

  readonly #shareWaiting = (): void => {
    this.#sharing = undefined;
    if (!this.#peers.areThere) return;
    const nowMs = performance.now();
    const joinedByMs = nowMs < this.#busyUntilMs ? nowMs - BUSY_MS : nowMs;
    for (const ticket of this.#unshared) {
      if (ticket.joinedAtMs > joinedByMs) return;
      this.#share(ticket);
    }
  };

  #share(ticket: Ticket): void {
    if (!this.#peers.areThere || ticket.state !== 'waiting' || ticket.isOverdue) return;
    ticket.id = this.#peers.share(ticket);
    this.#leaveUnshared(ticket);
    this.#shared.set(ticket.id, ticket);
  }

  #leaveUnshared(ticket: Ticket): void {
    if (ticket.unsharedLink) this.#unshared.remove(ticket.unsharedLink);
    ticket.unsharedLink = undefined;
  }

  /** A ticket may stay a moment past its wait, for a rival whose notice has not come yet. */
  protected override expire(ticket: Ticket): void {
    if (!ticket.isOverdue) {
      ticket.isOverdue = true;
      clearTimeout(ticket.timer);
      ticket.timer = setTimeout(() => this.refuse(ticket), timeLeft(ticket, LAST_LOOK_MS));
    }
    if (!this.#peers.areThere) super.expire(ticket);
    else if (this.findsNobody(ticket)) this.#peers.lookSoon(() => super.expire(ticket));
  }

  protected override paired(pair: Pair<Ticket>): void {
    const [one, other] = pair;
    const isOursToPlay = takesOn(one, other) || takesOn(other, one);
    if (!isOursToPlay || pair.some((ticket) => this.#peers.isWriting(ticket)))
      return void this.#reserve(pair);
    if (one.isLocal && other.isLocal) this.#busyUntilMs = performance.now() + BUSY_MS;
    super.paired(pair);
  }

  protected override failedCondition(ticket: Ticket, unmet: Unmet): void {
    if (!ticket.isLocal || unmet !== 'ticket_closed') return void super.failedCondition(ticket, unmet);
    // Most likely another server was quicker with it. The table can tell.
    this.#reserve([ticket]);
    this.#peers.lookSoon();
  }

  /** A shared local ticket may be in another server's battle, so it ends only once its row is closed. */
  protected override leave(ticket: Ticket, reason: Unmatched | Error): void {
    // A game that fails would only fail the other server's player again.
    if (ticket.id && (ticket.isLocal || reason instanceof PlayFailed)) this.#peers.close(ticket.id);
    if (!ticket.id || !ticket.isLocal) return void this.end(ticket, reason);
    ticket.reason = reason;
    this.move(ticket, 'leaving');
    afterAwake(timeLeft(ticket, BATTLE_MS), () => {
      if (ticket.state === 'leaving')
        this.end(ticket, new OutcomeUnknown('the request could not be withdrawn'));
    });
  }

  protected override end(ticket: Ticket, ending: TicketEnd): void {
    if (ticket.id) this.#shared.delete(ticket.id);
    else this.#leaveUnshared(ticket);
    super.end(ticket, ending);
  }

  protected override move(ticket: Ticket, state: State): void {
    const { reservation } = ticket;
    super.move(ticket, state);
    ticket.reservation = undefined;
    // Not at once: the same news may close its partner too.
    if (reservation) queueMicrotask(() => this.#release(reservation));
  }

  #reserve(reservation: readonly Ticket[]): void {
    for (const ticket of reservation) {
      this.move(ticket, 'reserved');
      ticket.reservation = reservation;
    }
    setTimeout(() => this.#release(reservation, { wasLetDown: true }), RESERVED_MS).unref();
  }

  #release(reservation: readonly Ticket[] = [], { wasLetDown = false } = {}): void {
    for (const ticket of reservation) {
      if (ticket.reservation !== reservation) continue;
      ticket.wasLetDown ||= wasLetDown;
      this.wait(ticket);
    }
  }

  #learn({ storeReplaced, closed = [], missing = [], written = [], opened = [] }: News): void {
    if (storeReplaced) this.withdrawAll('store_replaced');
    for (const [id, battle] of closed) {
      const ticket = this.#shared.get(id);
      if (ticket) this.#closed(ticket, battle);
    }
    for (const ticket of missing.flatMap((id) => this.#shared.get(id) ?? [])) {
      if (!ticket.isIdle) continue;
      if (ticket.isLocal) this.#peers.share(ticket);
      else this.end(ticket, 'withdrawn');
    }
    for (const id of written) this.#release(this.#shared.get(id)?.reservation);
    for (const ticket of opened) {
      if (this.isClosing || !ticket.id || this.#shared.has(ticket.id)) continue;
      this.#shared.set(ticket.id, ticket);
      ticket.link = this.tickets.insert(ticket, ticket.joinedAtMs);
      this.wait(ticket);
    }
  }

  #closed(ticket: Ticket, battle: Battle | string | null): void {
    const { format, dueMs } = ticket.request;
    if (ticket.state === 'fetching') return;
    if (!format || battle === null)
      return void this.end(
        ticket,
        ticket.reason ?? new PlayFailed('the server that played it has logged why'),
      );
    this.move(ticket, 'fetching');
    byDeadline(this.battles.report(battle, format), dueMs, () => new Error('overdue'))
      .catch(() => new OutcomeUnknown('the battle was committed, but could not be read back'))
      .then((ending) => this.end(ticket, ending ?? 'store_replaced'));
  }
}

/**
 * Whether this server plays a pair, by one of its tickets. Every server that sees both makes the pair, and this rule
 * picks one of them. It only saves work: the commit decides.
 */
function takesOn(ticket: Ticket, rival: Ticket): boolean {
  if (!ticket.isLocal) return false;
  const isUnseenElsewhere = ticket.id === undefined;
  const isNewer = (ticket.id ?? '') > (rival.id ?? '');
  return isUnseenElsewhere || isNewer || rival.isLocal || ticket.isOverdue || ticket.wasLetDown;
}

function timeLeft({ request }: Ticket, mostMs: number): number {
  return Math.max(0, Math.min(mostMs, request.dueMs - awakeMs()));
}
