import { setImmediate as nextPoll, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Battles } from '../battles/battles.js';
import type { LostRight } from '../db/rights.js';
import { FaultLog } from '../lib/fault-log.js';
import { SerialLoop } from '../lib/serial-loop.js';
import type { Ticket } from './ticket.js';

/** A ticket that has waited this long has its rights checked, and again as often. Most are gone before. */
const RECHECK_MS = 500;
/** Until a tentative ticket is checked: time enough for a rival who was answered at the same moment to ask again. */
const TENTATIVE_MS = 10;
const SLICE = 1_000;

/**
 * Asks the store whether waiting tickets still have their rights. The commit would refuse them anyway, so this only
 * tells their clients sooner. It changes no ticket: what it finds, it reports.
 */
export class RightsWatch {
  readonly #tentative: Ticket[] = [];
  readonly #confirmations = new SerialLoop(() => this.#confirm());
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly battles: Pick<Battles, 'findLostRights'>,
    private readonly tickets: () => Ticket[],
    private readonly report: (ticket: Ticket, lost: LostRight | null) => void,
  ) {}

  start(log: Logger): void {
    const faults = new FaultLog(log, "checking the waiting requests' rights");
    const rechecks = new SerialLoop(() =>
      faults.watch(this.recheck(({ joinedAtMs }) => joinedAtMs < performance.now() - RECHECK_MS)),
    );
    this.#timer = setInterval(() => rechecks.wake(), RECHECK_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** Checks the chosen parked tickets now. */
  recheck(isChosen: (ticket: Ticket) => boolean): Promise<void> {
    return this.#check(
      this.tickets().filter((ticket) => ticket.isParked && !ticket.reason && isChosen(ticket)),
    );
  }

  confirmSoon(ticket: Ticket): void {
    this.#tentative.push(ticket);
    this.#confirmations.wake();
  }

  async #confirm(): Promise<void> {
    const joined = this.#tentative.splice(0);
    await sleep(TENTATIVE_MS);
    // On a busy server that time passes within one turn of the event loop, with the rivals' requests still unread.
    await nextPoll();
    const tickets = joined.filter(({ awaitsConfirmation }) => awaitsConfirmation);
    await this.#check(tickets).catch(() => {
      // They start over, and their own lookups then report the fault.
      for (const ticket of tickets) if (ticket.awaitsConfirmation) this.report(ticket, 'unconfirmed');
    });
  }

  async #check(tickets: readonly Ticket[]): Promise<void> {
    for (let start = 0; start < tickets.length; start += SLICE) {
      const slice = tickets.slice(start, start + SLICE);
      const lost = await this.battles.findLostRights(slice.map(({ contender }) => contender));
      for (const [index, ticket] of slice.entries()) this.report(ticket, lost[index] ?? null);
    }
  }
}
