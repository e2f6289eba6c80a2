import { setTimeout as sleep } from 'node:timers/promises';
import { HASHES_AT_ONCE } from '../../accounts/passwords.js';
import { DEFAULT_PAGE_SIZE } from '../../api/paging.js';
import { type Access, type Call, type Cost, ownerOf, Reply, type Route } from '../../api/route.js';
import type { Settings } from '../../api/settings.js';
import type { Caller } from '../../db/queries/callers.js';
import { FairQueue } from '../../lib/fair-queue.js';
import { SharedReads } from '../../lib/shared-reads.js';
import type { Request } from '../http/message.js';
import { MAX_JOINED_BYTES } from '../http/write-response.js';

const MAX_WAITING = 2_000;
/** Parsing a megabyte holds the main thread for some 15 ms. At this pace it is free for others most of the time. */
const UPLOAD_BYTES_PER_MS = 10_000;

/**
 * PostgreSQL's pool has 10 connections, and some must stay free for token lookups, commits and the lease.
 * The embedded store has one, and there each running handler is a statement that those wait behind.
 */
const DATABASE_LIMITS = {
  postgres: { ordinary: { atOnce: 7, atOnceForKey: 6 }, large: { atOnce: 2, atOnceForKey: 1 } },
  embedded: { ordinary: { atOnce: 3, atOnceForKey: 2 }, large: { atOnce: 1, atOnceForKey: 1 } },
};

/** The queues in which handlers take turns, each player or address in a line of their own. */
export class HandlerQueues {
  readonly #queues: Record<Exclude<Cost, 'none'>, FairQueue>;
  /** Few may wait, so that one player's large bodies cannot take the memory that all share. */
  readonly #uploads = new FairQueue({ kind: 'large bodies', atOnce: 2, atOnceForKey: 1, maxWaiting: 8 });
  readonly #reads = new SharedReads<Reply>();

  constructor(settings: Settings) {
    const { ordinary, large } = DATABASE_LIMITS['databaseUrl' in settings.storage ? 'postgres' : 'embedded'];
    // One more than can hash, so that a hash runs while another request is at the database.
    const logins = HASHES_AT_ONCE + 1;
    this.#queues = {
      ordinary: new FairQueue({ kind: 'requests', ...ordinary, maxWaiting: MAX_WAITING }),
      large: new FairQueue({ kind: 'large requests', ...large, maxWaiting: MAX_WAITING }),
      passwords: new FairQueue({
        kind: 'password checks',
        atOnce: logins,
        atOnceForKey: logins,
        maxWaiting: 256,
      }),
      odds: new FairQueue({ kind: 'requests for odds', atOnce: 2, atOnceForKey: 2, maxWaiting: 128 }),
      workbooks: new FairQueue({ kind: 'workbooks', atOnce: 2, atOnceForKey: 1, maxWaiting: 256 }),
      replays: new FairQueue({ kind: 'replays', atOnce: 4, atOnceForKey: 2, maxWaiting: MAX_WAITING }),
    };
  }

  /** Calls `read`, which parses a large body and handles it, in its sender's turn. */
  upload(caller: Caller, request: Request, read: () => unknown): Promise<unknown> {
    return this.#uploads.take(caller.id, () => sleep(request.body.length / UPLOAD_BYTES_PER_MS).then(read));
  }

  /** Calls `handle` in its turn, if its route needs one. Equal `GET`s share one call. */
  run(route: Route, call: Call<Access, Record<string, unknown>>, handle: () => unknown): unknown {
    const { request, caller, query, body } = call;
    const cost = route.cost?.(query, body) ?? usualCost(query);
    if (cost === 'none') return handle();
    const queued = (work: () => unknown) => this.#queues[cost].take(ownerOf(call), work);
    // A replay or a long list is not shared, because it stops when its own caller hangs up.
    if (route.method !== 'GET' || route.parks || cost === 'replays' || cost === 'workbooks')
      return queued(handle);

    const reader = route.isPublic?.(query) ? undefined : (caller?.id ?? request.headers.has('authorization'));
    const key = `${reader} ${request.path} ${request.query} ${request.headers.get('accept')}`;
    return this.#reads.share(key, async () => encodedIfLong(Reply.of(await handle())), queued);
  }
}

function usualCost({ format, limit }: Record<string, unknown>): Cost {
  if (format === 'xlsx') return 'workbooks';
  // Like a replay, a whole list is long work that stops when its caller hangs up.
  if (format === 'csv') return 'replays';
  return Number(limit) > DEFAULT_PAGE_SIZE ? 'large' : 'ordinary';
}

/** Encodes a long answer once, since each of the requests that share it would otherwise do so again. */
function encodedIfLong(reply: Reply): Reply {
  const { type, body, headers, status } = reply;
  const isLong = typeof body === 'string' && body.length > MAX_JOINED_BYTES;
  return isLong ? new Reply(type, Buffer.from(body), headers, status) : reply;
}
