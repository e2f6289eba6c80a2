import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { v7 as timeOrderedUuid } from 'uuid';
import type { Database } from '../db/database.js';
import { boostIndex } from '../db/results.js';
import * as table from '../db/tickets.js';
import { afterAwake, awakeMs, byDeadline } from '../lib/awake-clock.js';
import { Counter } from '../lib/counter.js';
import { BATTLE_MS } from '../lib/deadlines.js';
import { messageOf, OutcomeUnknown } from '../lib/errors.js';
import { SerialLoop } from '../lib/serial-loop.js';
import { PlayFailed } from '../workers/pool.js';
import type { Arena } from './arena.js';
import { pairOpenTickets } from './open-pairs.js';
import { SharedBattles } from './shared-battles.js';
import type { Ending, Ticket, Unmatched } from './ticket.js';

const TICK_MS = 500;
/** Keeps the table small when one player has thousands of requests open. The rest follow as these end. */
const MAX_OFFERS_PER_PLAYER = 64;

interface ExchangeEvents {
  /** The ticket waits no longer; its ending follows. */
  closed(ticket: Ticket): void;
  ended(ticket: Ticket, ending: Ending): void;
  looked(): void;
  storeReplaced(): void;
}

interface Offer {
  id: string;
  ticket: Ticket;
  withdrawal?: { reason: Unmatched; cancelDeadline(): void };
}

/** Pairs this server's lonely tickets with those of other servers, through the `tickets` table. */
export class Exchange {
  readonly #serverId = randomUUID();
  readonly #loop = new SerialLoop(() => this.#turnOrWarn());
  readonly #battles: SharedBattles;
  readonly #byId = new Map<string, Offer>();
  readonly #byTicket = new Map<Ticket, Offer>();
  readonly #counts = new Counter<string>();
  // Changes stay here until a turn has surely committed them. Each is safe to send twice.
  readonly #toInsert = new Set<Offer>();
  readonly #toClose = new Set<string>();
  readonly #toDelete = new Set<string>();
  readonly #expired = new Map<Offer, Unmatched>();
  #unpaired = new Map<string, table.OpenTicket[]>();
  #view: table.View | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #leaseIsDue = true;
  #failing = false;

  constructor(
    private readonly db: Database,
    private readonly arena: Arena,
    private readonly log: Logger,
    private readonly events: ExchangeEvents,
  ) {
    this.#battles = new SharedBattles(db, arena, () => this.#loop.wake());
  }

  /** False for a server that is alone with its database, which then shares no ticket. */
  get isActive(): boolean {
    return this.#view?.hasPeers === true || this.#byId.size > 0;
  }

  async start(): Promise<void> {
    await this.#turn();
    this.db.backend.listen?.(() => this.#loop.wake());
    this.#ticker = setInterval(() => {
      this.#leaseIsDue = true;
      this.#loop.wake();
    }, TICK_MS);
  }

  async close(): Promise<void> {
    clearInterval(this.#ticker);
    await this.#loop.stop();
    // If this fails, the lease runs out instead.
    await this.db.transaction((sql) => table.deleteServer(sql, this.#serverId)).catch(() => {});
  }

  offersOf(lane: string, player: number): number {
    return this.#byId.size === 0 ? 0 : this.#counts.of(`${player} ${lane}`);
  }

  /** False if its player has enough on offer. */
  offer(ticket: Ticket): boolean {
    if (this.offersOf(ticket.lane, ticket.player) >= MAX_OFFERS_PER_PLAYER) return false;
    const offer = { id: timeOrderedUuid(), ticket };
    this.#byId.set(offer.id, offer);
    this.#byTicket.set(ticket, offer);
    this.#counts.add(`${ticket.player} ${ticket.lane}`, 1);
    this.#toInsert.add(offer);
    this.#loop.wake();
    return true;
  }

  /** Takes a newcomer for whom a shared ticket waits. Otherwise a busy pair here would starve that one. */
  offerIfAwaited(ticket: Ticket): boolean {
    const awaiting = this.#unpaired.get(ticket.lane);
    const oldest = awaiting?.[0];
    if (!oldest || oldest.player === ticket.player || !this.offer(ticket)) return false;
    awaiting.shift();
    return true;
  }

  /** For a ticket whose wait is over: its opponent may be in the table, where no look has shown it yet. */
  offerForOneLook(ticket: Ticket, reason: Unmatched): boolean {
    if (this.isActive && !this.#byTicket.has(ticket)) this.offer(ticket);
    const offer = this.#byTicket.get(ticket);
    if (!offer) return false;
    this.#expired.set(offer, reason);
    this.#loop.wake();
    return true;
  }

  /** Another server may be committing the ticket's battle, so only the table can say how it ends. */
  withdraw(ticket: Ticket, reason: Unmatched): void {
    const offer = this.#byTicket.get(ticket);
    if (!offer || offer.withdrawal) return;
    const cancelDeadline = afterAwake(Math.min(BATTLE_MS, ticket.request.dueMs - awakeMs()), () =>
      this.#end(offer, new OutcomeUnknown('the waiting request could not be withdrawn')),
    );
    offer.withdrawal = { reason, cancelDeadline };
    this.#toClose.add(offer.id);
    this.#loop.wake();
  }

  async #turnOrWarn(): Promise<void> {
    try {
      await this.#turn();
      if (this.#failing) this.log.info('the database is back');
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) this.log.error({ reason: messageOf(error) }, 'the database is unavailable');
      this.#failing = true;
      this.#unpaired.clear();
    }
  }

  /** Writes before it looks, so that of two servers that offer at the same moment one sees the other. */
  async #turn(): Promise<void> {
    const expired = [...this.#expired];
    if (this.#leaseIsDue || this.#toInsert.size + this.#toClose.size > 0) await this.#write();
    this.#battles.forgetFinished();
    const view = await table.look(this.db, this.#serverId);
    const replaced = this.#view && this.#view.epoch !== view.epoch;
    this.#view = view;
    if (replaced) this.#letGoOfAll();
    for (const { id, battleId } of view.closed) this.#settle(id, battleId);
    const { pairs, unpaired } = pairOpenTickets(view.open);
    this.#unpaired = unpaired;
    const paired = new Set(pairs.flat().map(({ id }) => id));
    for (const [{ id, ticket }, reason] of expired) if (!paired.has(id)) this.withdraw(ticket, reason);
    this.events.looked();
    await this.#battles.playOwnShare(pairs);
  }

  async #write(): Promise<void> {
    const [inserts, closes, deletes] = [[...this.#toInsert], [...this.#toClose], [...this.#toDelete]];
    this.#leaseIsDue = false;
    await this.db.transaction(async (sql) => {
      await table.renewLease(sql, this.#serverId);
      if (inserts.length > 0) await table.insertTickets(sql, this.#serverId, inserts.map(rowOf));
      if (closes.length > 0) await table.closeTickets(sql, closes);
      if (deletes.length > 0) await table.deleteTickets(sql, deletes);
      if (!this.#view || inserts.length + closes.length > 0) await table.notifyServers(sql);
    });
    for (const offer of inserts) this.#toInsert.delete(offer);
    for (const id of closes) this.#toClose.delete(id);
    for (const id of deletes) this.#toDelete.delete(id);
  }

  #settle(id: string, battleId: string | null): void {
    this.#toDelete.add(id);
    const offer = this.#byId.get(id);
    if (!offer) return;
    if (battleId === null) {
      this.#end(
        offer,
        offer.withdrawal?.reason ?? new PlayFailed('the server that played it has logged why'),
      );
      return;
    }
    const { ticket } = offer;
    this.#forget(offer);
    this.events.closed(ticket);
    const reading = this.arena
      .find(battleId)
      .then<Ending>((battle) =>
        battle ? this.arena.replay(battle, ticket.request.format) : 'store_replaced',
      );
    byDeadline(reading, ticket.request.dueMs, () => new Error('overdue'))
      .catch(() => new OutcomeUnknown(`battle ${battleId} was committed, but could not be read back`))
      .then((ending) => this.events.ended(ticket, ending));
  }

  #letGoOfAll(): void {
    for (const offer of this.#byId.values()) {
      this.#toClose.add(offer.id);
      this.#end(offer, 'store_replaced');
    }
    this.events.storeReplaced();
  }

  #end(offer: Offer, ending: Ending): void {
    this.#forget(offer);
    this.events.ended(offer.ticket, ending);
  }

  #forget(offer: Offer): void {
    this.#byId.delete(offer.id);
    this.#byTicket.delete(offer.ticket);
    this.#toInsert.delete(offer);
    this.#expired.delete(offer);
    this.#counts.add(`${offer.ticket.player} ${offer.ticket.lane}`, -1);
    offer.withdrawal?.cancelDeadline();
  }
}

function rowOf({ id, ticket: { lane, request } }: Offer): table.NewTicket {
  const { game, player, opponent, deckRowIds, seat } = request;
  return {
    id,
    lane,
    game,
    player_id: player,
    opponent_id: opponent,
    deck: deckRowIds,
    boost: boostIndex(seat),
  };
}
