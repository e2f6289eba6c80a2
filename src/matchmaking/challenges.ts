import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Sql } from '../db/backends/backend.js';
import { addEvent } from '../db/queries/events.js';
import { FairQueue } from '../lib/fair-queue.js';
import { FaultLog } from '../lib/fault-log.js';
import { UnderWay } from '../lib/under-way.js';
import type { Ticket } from './queue/ticket.js';

const QUIET_SECONDS = 60;
const RETRY_MS = 1_000;

/** Tells players that a friend has begun to wait for them. */
export class Challenges {
  readonly #queue = new FairQueue({ kind: 'challenges', atOnce: 2, atOnceForKey: 1, maxWaiting: 2_000 });
  /** By the event's key, so that many equal challenges cost one statement. */
  readonly #underWay = new UnderWay<void>();
  readonly #faults: FaultLog;

  constructor(
    private readonly db: Sql,
    log: Logger,
  ) {
    this.#faults = new FaultLog(log, 'announcing a challenge');
  }

  /** Keeps trying for as long as the ticket waits. Never rejects. */
  async announce(ticket: Ticket, friend: number): Promise<void> {
    const { player: from, game, isFriendly } = ticket.request.participant;
    const event = { kind: 'challenge', from, game, isFriendly } as const;
    const key = `challenge ${from} ${friend} ${game}`;
    const write = () => addEvent(this.db, [friend], event, { key, seconds: QUIET_SECONDS });
    while (ticket.isParked) {
      try {
        await this.#underWay.share(key, () => this.#queue.take(from, write));
        return this.#faults.worked();
      } catch (error) {
        this.#faults.failed(error);
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
  }
}
