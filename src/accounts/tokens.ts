import { isUtf8 } from 'node:buffer';
import { hash, randomBytes } from 'node:crypto';
import { markSecure } from '../db/admin/store.js';
import type { Database } from '../db/database.js';
import { type Caller, type CallerWanted, findCallers, type InGame } from '../db/queries/callers.js';
import { banned, nameKey, type Player } from '../db/queries/players.js';
import { deleteSession, insertSession } from '../db/queries/sessions.js';
import { addStandings, type StandingKey } from '../db/queries/standings.js';
import { NEW_STANDING } from '../games/ratings.js';
import { afterNextPoll, batched } from '../lib/batch.js';
import { Overloaded } from '../lib/errors.js';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import { decodePathPart } from '../server/api/input/target.js';
import type { Request } from '../server/http/message.js';
import type { Settings } from '../server/settings.js';

const CLASSIC_SUFFIX = '-mtcgToken';
const AUTHORIZATION = /^(?:(?:Basic|Bearer) +)?["']?([^ \t"']+)["']?$/i;

/** Issues tokens, and checks them against the store. */
export class Tokens {
  readonly #db: Database;
  readonly #secure: boolean;
  readonly #hasAdmin: boolean;
  readonly #find: (wanted: CallerWanted) => Promise<Caller | undefined>;
  readonly #addStanding: (key: StandingKey) => Promise<unknown>;
  #adminLoginsAreCurrent: boolean;

  constructor(db: Database, { tokens = 'classic', adminPassword }: Settings, metrics: Metrics | undefined) {
    this.#db = db;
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
    this.#addStanding = batched((keys: StandingKey[]) => addStandings(db, keys).then(() => keys), {
      kind: 'new standings',
      maxSize: 512,
      metrics,
    });
  }

  /** The server listens before it has ended the logins made with an earlier admin password. This says that it has. */
  admitAdmin(): void {
    this.#adminLoginsAreCurrent = true;
  }

  callerOf(request: Pick<Request, 'headers'>, game: string | null = null): Promise<Caller> {
    return this.#callerWith(this.keyOf(request), game);
  }

  /** For an open route, where a token that does not work counts as none. */
  async isFromAdmin(request: Request): Promise<boolean> {
    try {
      return (await this.callerOf(request)).isAdmin;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  /** For when the token's own lookup was for another game, or found no standing. */
  async inGame(request: Request, game: string): Promise<InGame> {
    const { id, inGame } = await this.callerOf(request, game);
    if (inGame) return inGame;
    await this.#addStanding({ player: id, game });
    // A ban that came meanwhile found no standing to mark.
    await this.callerOf(request);
    return { game, standing: NEW_STANDING, withdrawals: 0 };
  }

  /** Checks the request's token again at each call, without keeping the request. */
  checkerFor(request: Request): () => Promise<Caller> {
    return this.#callerWith.bind(this, this.keyOf(request), null);
  }

  async #callerWith(key: string, game: string | null): Promise<Caller> {
    const mayTrustAdmin = this.#adminLoginsAreCurrent;
    const caller = key && (await this.#find({ key, game }));
    if (caller && (!caller.isAdmin || this.#hasAdmin)) {
      if (caller.isAdmin && !mayTrustAdmin) throw new Overloaded('The server is still starting.');
      if (caller.ban !== null) throw banned(caller.ban);
      return caller;
    }
    throw new Refusal(
      'invalid_token',
      this.#secure
        ? 'This token is unknown, expired or logged out. POST /sessions gives a new one.'
        : `This token belongs to no player. It is <username>${CLASSIC_SUFFIX}, once POST /users has registered that name.`,
    );
  }

  /** What the request's token is stored under; empty if it cannot be a token. */
  keyOf({ headers }: Pick<Request, 'headers'>): string {
    const header = headers.get('authorization');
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
    return this.#db.transaction(async (sql) => {
      // A reset may have cleared the mark since this server started.
      await markSecure(sql);
      return (await insertSession(sql, player, digest(token))) ? token : undefined;
    });
  }

  async revoke(request: Request): Promise<void> {
    if (this.#secure) await this.#db.transaction((sql) => deleteSession(sql, this.keyOf(request)));
  }
}

/** Curl sends a header in UTF-8, and `fetch` in Latin-1 or percent-encoded. No name has a `%` of its own. */
function decodedName(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  try {
    return decodePathPart(isUtf8(bytes) ? bytes.toString() : latin1);
  } catch {
    return '';
  }
}

/** A fast hash is enough: 256 random bits cannot be guessed from it. */
export function digest(secret: string): string {
  return hash('sha256', secret, 'base64url');
}
