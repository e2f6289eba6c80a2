import type { Sql } from '../db/backends/backend.js';
import type { Database } from '../db/database.js';
import { type Allowance, countAttempts, forgetAttempts, secondsBlocked } from '../db/queries/attempts.js';
import { nameKey } from '../db/queries/players.js';
import { Refusal } from '../lib/refusal.js';
import type { AccountRules, Visitor } from './rules.js';
import { digest } from './tokens.js';

const FAILURES_PER_NAME = 10;
const FAILURES_PER_ADDRESS = 100;
const FAILURE_WINDOW_SECONDS = 900;
const REGISTRATION_WINDOW_SECONDS = 3_600;

/**
 * Limits for secure tokens, counted in the store so that they hold on every server. Each is tied to
 * the client's address, so a stranger's guesses never lock a player out.
 */
export class RateLimits {
  constructor(
    private readonly db: Database,
    private readonly settings: AccountRules,
  ) {}

  /** Runs a password check unless the client has failed too many. A check that returns nothing has failed. */
  async guess<T>(
    visitor: Visitor,
    username: string,
    check: () => Promise<T | undefined>,
  ): Promise<T | undefined> {
    if (this.settings.tokens !== 'secure') return check();
    const address = ownAddressOf(visitor);
    // The name is hashed, since people type their password there.
    const allowances = [
      {
        key: `login ${address} ${digest(nameKey(username))}`,
        limit: FAILURES_PER_NAME,
        windowSeconds: FAILURE_WINDOW_SECONDS,
      },
      { key: `login ${address}`, limit: FAILURES_PER_ADDRESS, windowSeconds: FAILURE_WINDOW_SECONDS },
    ];
    await refuseIfSpent(this.db, allowances, 'too_many_logins');
    const result = await check();
    // Asked again: a burst of guesses passes the first look together, and must not learn its results.
    if (result === undefined) await this.#spend(allowances, 'too_many_logins');
    else await refuseIfSpent(this.db, allowances, 'too_many_logins');
    return result;
  }

  /** Someone who forgot their password has likely spent their guesses on it. */
  forgiveGuesses(sql: Sql, username: string): Promise<void> {
    return forgetAttempts(sql, digest(nameKey(username)));
  }

  async registration(visitor: Visitor): Promise<void> {
    const { tokens, maxRegistrations } = this.settings;
    if (tokens !== 'secure') return;
    const key = `registration ${ownAddressOf(visitor)}`;
    await this.#spend(
      [{ key, limit: maxRegistrations, windowSeconds: REGISTRATION_WINDOW_SECONDS }],
      'too_many_registrations',
    );
  }

  /** Counts first: the row's lock then makes parallel attempts take turns. */
  #spend(allowances: Allowance[], code: LimitCode): Promise<void> {
    return this.db.transaction(async (sql) => {
      await countAttempts(sql, allowances);
      await refuseIfSpent(
        sql,
        allowances.map((allowance) => ({ ...allowance, limit: allowance.limit + 1 })),
        code,
      );
    });
  }
}

/** Under a shared address, one person's wrong guesses would lock everybody out, the admin too. */
function ownAddressOf({ address, addressFault }: Visitor): string {
  if (addressFault) throw new Refusal('unknown_proxy', addressFault);
  return address;
}

type LimitCode = 'too_many_logins' | 'too_many_registrations';

async function refuseIfSpent(sql: Sql, allowances: Allowance[], code: LimitCode): Promise<void> {
  const seconds = await secondsBlocked(sql, allowances);
  if (seconds === 0) return;
  const what = code === 'too_many_logins' ? 'failed logins' : 'registrations';
  throw new Refusal(code, `Too many ${what} from your address. Try again in ${seconds} s.`, {
    'Retry-After': String(seconds),
  });
}
