import type { Logger } from 'pino';
import type { Participant } from '../../battles/participant.js';
import type { Battle } from '../../db/queries/battles.js';
import { LEASE_MS, type Notice, type TicketRow, type TicketTable } from '../../db/queries/tickets.js';
import { FaultLog } from '../../lib/fault-log.js';
import { SerialLoop } from '../../lib/serial-loop.js';
import { Ticket } from '../queue/ticket.js';

/** Between renewals of the lease, and between the looks that make up for lost notices. */
export const RENEWAL_MS = LEASE_MS / 6;
const MAX_BATCH = 1_000;
/** A renewal sets the store's clock to within its round trip, and the first also pays for a connection. */
const FIRST_CLOCK_READINGS = 5;

/** What has been learnt of the shared tickets' rows. */
export interface News {
  storeReplaced?: boolean;
  /** With the battle that a notice carried, the id of one that the table named, or none. */
  closed?: readonly (readonly [id: string, battle: Battle | string | null])[];
  /** Not open as far as this server can see: withdrawn, lost in a crash, or left by a dead server. */
  missing?: readonly string[];
  /** Local tickets whose rows now exist. */
  written?: readonly string[];
  opened?: readonly Ticket[];
}

/**
 * The link to the other servers. It writes the rows of shared tickets, hears notices and looks at the
 * table, through any failure. It changes no ticket: what it learns, it reports as news.
 */
export class Peers {
  /** False for a server that is alone with its database, which then shares no ticket. */
  areThere = false;
  // These stay here until they have surely been written.
  readonly #toInsert = new Map<string, TicketRow<Participant>>();
  readonly #toClose = new Set<string>();
  /** Who awaits the next look, if one is wanted. */
  #lookers: (() => void)[] | undefined;
  readonly #syncs: SerialLoop;
  /** Apart from the syncs, so that no amount of work lets the lease lapse. */
  readonly #renewals: SerialLoop;
  readonly #leaseFaults: FaultLog;
  #beat: NodeJS.Timeout | undefined;
  #epoch: string | undefined;
  #fence = 0;
  /** An insert was sent and not confirmed, so it may still arrive. */
  #needsFence = false;

  /** @param known The matchmaker's shared tickets, local and remote, by id. */
  constructor(
    private readonly table: TicketTable<Participant>,
    private readonly known: ReadonlyMap<string, Ticket>,
    log: Logger,
    private readonly report: (news: News) => void,
  ) {
    const syncFaults = new FaultLog(log, 'sharing tickets with other servers');
    this.#leaseFaults = new FaultLog(log, "this server's lease");
    this.#syncs = new SerialLoop(() => syncFaults.watch(this.#sync()));
    this.#renewals = new SerialLoop(() => this.#leaseFaults.watch(table.renewLease(this.#fence)));
  }

  async start(): Promise<void> {
    for (let reading = 0; reading < FIRST_CLOCK_READINGS; reading++) await this.table.renewLease(this.#fence);
    await this.table.askAllToLook();
    await this.#look();
    this.table.listen((notice) => this.#hear(notice));
    this.#beat = setInterval(() => {
      this.#renewals.wake();
      this.lookSoon();
    }, RENEWAL_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#beat);
    await Promise.all([this.#syncs.stop(), this.#renewals.stop()]);
    // If this fails, the lease runs out instead.
    await this.#leaseFaults.watch(this.table.deleteServer());
  }

  /** Writes a local ticket's row, or writes it again. Returns the row's id. */
  share(ticket: Ticket): string {
    const row = this.#rowOf(ticket);
    this.#toInsert.set(row.id, row);
    this.#syncs.wake();
    return row.id;
  }

  isWriting({ id }: Ticket): boolean {
    return id !== undefined && this.#toInsert.has(id);
  }

  /** Closes a row, and reports it closed. */
  close(id: string): void {
    this.#toInsert.delete(id);
    this.#toClose.add(id);
    this.#syncs.wake();
  }

  /** `then` is called after the news of a look that began after this call. It is dropped if that look fails. */
  lookSoon(then?: () => void): void {
    this.#lookers ??= [];
    if (then) this.#lookers.push(then);
    this.#syncs.wake();
  }

  #hear({ opened, withdrawn, played }: Notice<Participant>): void {
    // Only the table can say how a local ticket has ended, unless the notice brings its battle.
    const isUnclear = withdrawn ? withdrawn.some((id) => this.known.get(id)?.isLocal) : !opened && !played;
    if (isUnclear) this.lookSoon();
    this.report({
      closed: played?.flatMap(({ ids, battle }) => ids.map((id) => [id, battle] as const)),
      missing: withdrawn?.filter((id) => !this.known.get(id)?.isLocal),
      opened: opened?.map((row) => this.#copyOf(row)),
    });
  }

  /** One statement at a time, so that a ticket's row is inserted, closed and deleted in that order. */
  async #sync(): Promise<void> {
    if (this.#needsFence) await this.table.renewLease(++this.#fence);
    this.#needsFence = false;
    // A look reads every open row, so the backlog goes first. Work that comes meanwhile cannot put the look off.
    for (let left = Math.max(this.#toInsert.size, this.#toClose.size); left > 0; left -= MAX_BATCH) {
      if (this.#toInsert.size > 0) await this.#insertSome();
      if (this.#toClose.size > 0) await this.#closeSome();
    }
    const lookers = this.#lookers;
    this.#lookers = undefined;
    if (lookers) await this.#look();
    for (const then of lookers ?? []) then();
    if (this.#toInsert.size + this.#toClose.size > 0) this.#syncs.wake();
  }

  async #insertSome(): Promise<void> {
    const rows = firstOf(this.#toInsert.values());
    this.#needsFence = true;
    await this.table.insert(rows, this.#fence);
    this.#needsFence = false;
    for (const { id } of rows) this.#toInsert.delete(id);
    this.report({ written: rows.map(({ id }) => id) });
  }

  async #closeSome(): Promise<void> {
    const closed = await this.table.close(firstOf(this.#toClose));
    for (const [id] of closed) this.#toClose.delete(id);
    this.report({ closed });
  }

  async #look(): Promise<void> {
    // A ticket that becomes known during the look may be too new for it.
    const expected = [...this.known.keys()].filter((id) => !this.#toInsert.has(id));
    const { epoch, hasPeers, open, closed } = await this.table.snapshot();
    const storeReplaced = this.#epoch !== undefined && this.#epoch !== epoch;
    this.#epoch = epoch;
    this.areThere = hasPeers;
    const closedIds = closed.map(([id]) => id);
    const seen = new Set([...open, ...closedIds]);
    this.report({ storeReplaced, closed, missing: expected.filter((id) => !seen.has(id)) });

    const unknown = open.filter((id) => !this.known.has(id));
    while (unknown.length > 0) {
      const rows = await this.table.read(unknown.splice(0, MAX_BATCH));
      this.report({ opened: rows.map((row) => this.#copyOf(row)) });
    }
    while (closedIds.length > 0) await this.table.delete(closedIds.splice(0, MAX_BATCH));
  }

  #rowOf({ id, request, joinedAtMs }: Ticket): TicketRow<Participant> {
    const { clock } = this.table;
    const { participant, opponent } = request;
    return { id: id ?? clock.newId(), opponent, joinedAtMs: joinedAtMs + clock.offsetMs, participant };
  }

  #copyOf({ id, opponent, joinedAtMs, participant }: TicketRow<Participant>): Ticket {
    const localMs = Math.min(joinedAtMs - this.table.clock.offsetMs, performance.now());
    const request = { participant, opponent, format: undefined, waitMs: Infinity, dueMs: Infinity };
    return Object.assign(new Ticket(request, localMs), { id });
  }
}

function firstOf<T>(items: Iterable<T>): T[] {
  const batch: T[] = [];
  for (const item of items) if (batch.push(item) === MAX_BATCH) break;
  return batch;
}
