import { Turns } from '../lib/turns.js';
import { HASHES_AT_ONCE } from './accounts/passwords.js';
import { DEFAULT_PAGE_SIZE } from './paging.js';
import type { Cost, Route } from './route.js';
import type { Settings } from './settings.js';

const MAX_WAITING = 2_000;

/**
 * PostgreSQL's pool has 10 connections, and some must stay free for token lookups, commits and the lease.
 * The embedded store has one, and there each running handler is a statement that those wait behind.
 */
const DATABASE_LIMITS = {
  postgres: { ordinary: { atOnce: 7, atOnceForKey: 6 }, large: { atOnce: 2, atOnceForKey: 1 } },
  embedded: { ordinary: { atOnce: 3, atOnceForKey: 2 }, large: { atOnce: 1, atOnceForKey: 1 } },
};

/** The queues in which handlers take turns, each player or address in a line of their own. */
export class HandlerTurns {
  readonly #queues: Record<Exclude<Cost, 'none'>, Turns>;

  constructor({ storage }: Settings) {
    const { ordinary, large } = DATABASE_LIMITS['databaseUrl' in storage ? 'postgres' : 'embedded'];
    // One more than can hash, so that a hash runs while another request is at the database.
    const logins = HASHES_AT_ONCE + 1;
    this.#queues = {
      ordinary: new Turns({ kind: 'requests', ...ordinary, maxWaiting: MAX_WAITING }),
      large: new Turns({ kind: 'large requests', ...large, maxWaiting: MAX_WAITING }),
      passwords: new Turns({
        kind: 'password checks',
        atOnce: logins,
        atOnceForKey: logins,
        maxWaiting: 256,
      }),
      odds: new Turns({ kind: 'requests for odds', atOnce: 2, atOnceForKey: 2, maxWaiting: 128 }),
    };
  }

  /** The queue for a route's handler, if it needs one. */
  turnsFor(route: Route, query: Record<string, unknown>, body: unknown): Turns | undefined {
    const cost =
      route.cost?.(query, body) ?? (Number(query.limit) > DEFAULT_PAGE_SIZE ? 'large' : 'ordinary');
    return cost === 'none' ? undefined : this.#queues[cost];
  }
}
