import { isUtf8 } from 'node:buffer';
import { hash, randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { markSecure } from '../db/admin/store.js';
import type { Database } from '../db/database.js';
import { type Caller, type CallerWanted, findCallers } from '../db/queries/callers.js';
import { banned, nameKey, type Player } from '../db/queries/players.js';
import { deleteSession, insertSession } from '../db/queries/sessions.js';
import { afterNextPoll, batched } from '../lib/batch.js';
import { Overloaded } from '../lib/errors.js';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import type { AccountRules } from './rules.js';

const CLASSIC_SUFFIX = '-mtcgToken';
/** A script may send the body of `POST /sessions` as it came, with its quotes. */
const AUTHORIZATION = /^(?:(?:Basic|Bearer) +)?"?([^ \t"']+)"?$/i;

/** A percent sign, or anything but printable ASCII. */
const ENCODED = /[^ -$&-~]/;

const MAX_RECALLED = 10_000;

type Authorization = string | undefined;

/** Issues tokens, and checks them against the store. */
export class Tokens {
  readonly #secure: boolean;
  readonly #hasAdmin: boolean;
  readonly #find: (wanted: CallerWanted) => Promise<Caller | undefined>;
  readonly #recalled = new LRUCache<string, Caller>({ max: MAX_RECALLED });
  #adminLoginsAreCurrent: boolean;

  constructor(
    private readonly db: Database,
    { tokens = 'classic', adminPassword }: AccountRules,
    metrics: Metrics | undefined,
  ) {
    this.#secure = tokens === 'secure';
    this.#hasAdmin = !this.#secure || adminPassword !== undefined;
    this.#adminLoginsAreCurrent = !this.#secure;
    this.#find = batched((wanted: CallerWanted[]) => findCallers(db, tokens, wanted), {
      kind: 'token checks',
      maxSize: 512,
      gather: afterNextPoll,
      keyOf: ({ key, game }) => `${game ?? ''} ${key}`,
      metrics,
    });
  }

  /** Call it once the logins made with an earlier admin password have been ended. The server listens before that. */
  admitAdmin(): void {
    this.#adminLoginsAreCurrent = true;
  }

  /** For an open route, where a token that does not work counts as none. */
  async callerIfAny(authorization: Authorization): Promise<Caller | undefined> {
    try {
      return authorization ? await this.callerOf(authorization) : undefined;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  /** The player behind the header `Authorization`, with their standing in `game`. */
  async callerOf(authorization: Authorization, game: string | null = null): Promise<Caller> {
    const key = this.keyOf(authorization);
    const mayTrustAdmin = this.#adminLoginsAreCurrent;
    const caller = key && (await this.#find({ key, game }));
    if (!caller || caller.ban !== null) this.#recalled.delete(key);
    if (caller && (!caller.isAdmin || this.#hasAdmin)) {
      if (caller.isAdmin && !mayTrustAdmin) throw new Overloaded('The server is still starting.');
      if (caller.ban !== null) throw banned(caller.ban);
      return caller;
    }
    throw this.#unknownToken();
  }

  /** As `callerOf`, but also for a token that is refused just now and could work again, such as a banned player's. */
  async holderOf(authorization: Authorization): Promise<Caller> {
    const key = this.keyOf(authorization);
    const holder = key && (await this.#find({ key, game: null }));
    if (!holder) throw this.#unknownToken();
    return holder;
  }

  #unknownToken(): Refusal {
    return new Refusal(
      'invalid_token',
      this.#secure
        ? 'This token is unknown, expired or logged out. POST /sessions gives a new one.'
        : `This token belongs to no player. It is <username>${CLASSIC_SUFFIX}, once POST /users has registered that name.`,
    );
  }

  remember(authorization: Authorization, caller: Caller): void {
    this.#recalled.set(this.keyOf(authorization), caller);
  }

  /** Whom a remembered token stood for. It may have been revoked since. */
  recall(authorization: Authorization): Caller | undefined {
    return this.#recalled.get(this.keyOf(authorization));
  }

  /** What the token is stored under; empty if it cannot be a token. */
  keyOf(header: Authorization): string {
    if (!header)
      throw new Refusal(
        'missing_token',
        'Send the header "Authorization: Bearer TOKEN". POST /sessions gives the token.',
      );
    const token = AUTHORIZATION.exec(header)?.[1];
    if (!token)
      throw new Refusal('invalid_token', 'The Authorization header must be "Bearer TOKEN" or "Basic TOKEN".');
    if (this.#secure) return digest(token);
    return token.endsWith(CLASSIC_SUFFIX) ? nameKey(decodedName(token.slice(0, -CLASSIC_SUFFIX.length))) : '';
  }

  /** Returns nothing if the player's password has changed since it was checked. */
  async issue(player: Player): Promise<string | undefined> {
    if (!this.#secure) return player.username + CLASSIC_SUFFIX;
    const token = randomBytes(32).toString('hex');
    return this.db.transaction(async (sql) => {
      // A reset may have cleared the mark since this server started.
      await markSecure(sql);
      return (await insertSession(sql, player, digest(token))) ? token : undefined;
    });
  }

  async revoke(authorization: Authorization): Promise<void> {
    if (this.#secure) await this.db.transaction((sql) => deleteSession(sql, this.keyOf(authorization)));
  }
}

/** Curl sends a header in UTF-8, and `fetch` in Latin-1 or percent-encoded. No name has a `%` of its own. */
function decodedName(latin1: string): string {
  if (!ENCODED.test(latin1)) return latin1;
  const bytes = Buffer.from(latin1, 'latin1');
  try {
    return decodeURIComponent(isUtf8(bytes) ? bytes.toString() : latin1).replaceAll('\0', '?');
  } catch {
    return '';
  }
}

/** A fast hash is enough: 256 random bits cannot be guessed from it. */
export function digest(secret: string): string {
  return hash('sha256', secret, 'base64url');
}
