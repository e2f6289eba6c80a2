import { setTimeout as sleep } from 'node:timers/promises';
import { type TurnKey, Turns } from '../lib/turns.js';
import { HASHES_AT_ONCE } from './accounts/passwords.js';
import { DEFAULT_PAGE_SIZE } from './paging.js';
import type { Route, Share } from './route.js';
import type { Settings } from './settings.js';

/** A body up to this size costs no more to parse than the rest of its request does. */
export const CHEAP_BODY_BYTES = 2 * 1024;

/** After a large body, the next waits this many times as long as it took: they get a quarter of the thread. */
const REST_FACTOR = 3;
/** A process that was frozen in the middle of a parse owes nothing for that time. */
const MAX_REST_MS = 500;
const MAX_WAITING = 2_000;

/**
 * PostgreSQL's pool has 10 connections, and some must stay free for token lookups, commits and the lease.
 * The embedded store has one, and there each running handler is a statement that those wait behind.
 */
const DATABASE_LIMITS = {
  postgres: { ordinary: { atOnce: 7, atOnceForKey: 6 }, large: { atOnce: 2, atOnceForKey: 1 } },
  embedded: { ordinary: { atOnce: 3, atOnceForKey: 2 }, large: { atOnce: 1, atOnceForKey: 1 } },
};

/** The queues in which requests take turns, each player or address in a line of their own. */
export class Shares {
  readonly #handlers: Record<Exclude<Share, 'none'>, Turns>;
  readonly #bodies = new Turns({ kind: 'large bodies', atOnce: 1, atOnceForKey: 1, maxWaiting: MAX_WAITING });
  #owedRestMs = 0;

  constructor({ storage }: Settings) {
    const { ordinary, large } = DATABASE_LIMITS['databaseUrl' in storage ? 'postgres' : 'embedded'];
    // One more than can hash, so that a hash runs while another request is at the database.
    const logins = HASHES_AT_ONCE + 1;
    this.#handlers = {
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
  turnsFor(route: Route, query: Record<string, unknown>): Turns | undefined {
    const share = route.share?.(query) ?? (Number(query.limit) > DEFAULT_PAGE_SIZE ? 'large' : 'ordinary');
    return share === 'none' ? undefined : this.#handlers[share];
  }

  /** Runs `parse`, which cannot be interrupted, once the thread has had its rest from the one before. */
  parseInTurn<T>(key: TurnKey, parse: () => T): Promise<T> {
    return this.#bodies.take(key, async () => {
      // A timer cannot wait for less, so shorter rests add up.
      if (this.#owedRestMs >= 1) {
        await sleep(this.#owedRestMs);
        this.#owedRestMs = 0;
      }
      const startedMs = performance.now();
      try {
        return parse();
      } finally {
        this.#owedRestMs += Math.min(REST_FACTOR * (performance.now() - startedMs), MAX_REST_MS);
      }
    });
  }
}
