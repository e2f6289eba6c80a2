import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Participant } from '../battles/participant.js';
import type { Sql } from '../db/backends/backend.js';
import { addEvent } from '../db/queries/events.js';
import { FairQueue } from '../lib/fair-queue.js';
import { FaultLog } from '../lib/fault-log.js';
import type { Ticket } from './queue/ticket.js';

const QUIET_SECONDS = 60;
const RETRY_MS = 1_000;

/** Tells players that a friend has begun to wait for them. */
export class Challenges {
  readonly #queue = new FairQueue({ kind: 'challenges', atOnce: 2, atOnceForKey: 1, maxWaiting: 2_000 });
  /** By the event's key, so that many equal challenges cost one statement. */
  readonly #underWay = new Map<string, Promise<boolean>>();
  readonly #faults: FaultLog;

  constructor(
    private readonly db: Sql,
    log: Logger,
  ) {
    this.#faults = new FaultLog(log, 'announcing a challenge');
  }

  /** Keeps trying for as long as the ticket waits. Never rejects. */
  async announce(ticket: Ticket, friend: number): Promise<void> {
    const key = `challenge ${ticket.player} ${friend} ${ticket.request.participant.game}`;
    while (ticket.isParked) {
      const writing = this.#underWay.get(key) ?? this.#write(key, ticket.request.participant, friend);
      this.#underWay.set(key, writing);
      if (await writing) return;
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  async #write(
    key: string,
    { player: from, game, isFriendly }: Participant,
    friend: number,
  ): Promise<boolean> {
    const event = { kind: 'challenge', from, game, isFriendly } as const;
    try {
      await this.#queue.take(from, () => addEvent(this.db, [friend], event, { key, seconds: QUIET_SECONDS }));
      this.#faults.worked();
      return true;
    } catch (error) {
      this.#faults.failed(error);
      return false;
    } finally {
      this.#underWay.delete(key);
    }
  }
}
