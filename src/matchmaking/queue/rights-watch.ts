import type { Logger } from 'pino';
import type { Battles } from '../../battles/battles.js';
import type { LostRight } from '../../db/queries/rights.js';
import { FaultLog } from '../../lib/fault-log.js';
import { SerialLoop } from '../../lib/serial-loop.js';
import type { Ticket } from './ticket.js';

/** A ticket that has waited this long has its rights checked, and again as often. Most are gone before. */
const RECHECK_MS = 500;
const SLICE = 1_000;

/**
 * Asks the store whether waiting tickets still have their rights. The commit would refuse them anyway, so this only
 * tells their clients sooner. It changes no ticket: what it finds, it reports.
 */
export class RightsWatch {
  constructor(
    private readonly battles: Pick<Battles, 'findLostRights'>,
    private readonly tickets: () => Ticket[],
    private readonly report: (ticket: Ticket, lost: LostRight) => void,
  ) {}

  start(log: Logger): SerialLoop {
    const faults = new FaultLog(log, "checking the waiting requests' rights");
    const isOld = ({ joinedAtMs }: Ticket) => joinedAtMs < performance.now() - RECHECK_MS;
    return new SerialLoop(() => faults.watch(this.recheck(isOld))).wakeEvery(RECHECK_MS);
  }

  /** Checks the chosen parked tickets now. */
  async recheck(isChosen: (ticket: Ticket) => boolean): Promise<void> {
    const tickets = this.tickets().filter((ticket) => ticket.isParked && !ticket.reason && isChosen(ticket));
    for (let start = 0; start < tickets.length; start += SLICE) {
      const slice = tickets.slice(start, start + SLICE);
      const lost = await this.battles.findLostRights(slice.map(({ request }) => request.participant));
      for (const [index, right] of lost.entries()) if (right) this.report(slice[index] as Ticket, right);
    }
  }
}
