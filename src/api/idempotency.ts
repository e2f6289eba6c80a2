import { hash } from 'node:crypto';
import type { Sql } from '../db/backends/backend.js';
import type { KeyedRequest } from '../db/queries/keys.js';
import { Refusal } from '../lib/refusal.js';
import type { Request } from '../server/http/message.js';
import type { Call } from './route.js';

export const MAX_KEY_LENGTH = 255;

export function idempotencyKeyOf({ headers }: Request): string | undefined {
  // The header's standard puts the key in quotes, and most clients do not.
  const key = headers
    .get('idempotency-key')
    ?.replace(/^"(.*)"$/, (_, inner: string) => inner.replace(/\\(.)/g, '$1'));
  if (key === undefined || (key !== '' && key.length <= MAX_KEY_LENGTH)) return key;
  throw new Refusal('bad_idempotency_key', `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
}

/** Two requests are the same if their `meaning` is, so it holds names and ids in the form in which they are compared. */
export function keyedRequest(
  { caller, idempotencyKey: key }: Call<'player' | 'admin'>,
  meaning: () => readonly unknown[],
): KeyedRequest | undefined {
  if (key === undefined) return undefined;
  const fingerprint = hash('sha256', JSON.stringify(meaning()), 'base64url');
  return { playerId: caller.id, key, fingerprint };
}

/** Runs `work` in a transaction, and only once for each `Idempotency-Key` of the caller. */
export function onceForKey<Answer>(
  call: Call<'player' | 'admin'>,
  meaning: readonly unknown[],
  work: (sql: Sql) => Promise<Answer>,
): Promise<Answer> {
  return call.app.keys.once(
    keyedRequest(call, () => meaning),
    work,
  );
}
