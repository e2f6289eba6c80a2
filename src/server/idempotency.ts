import { createHash } from 'node:crypto';
import type { Sql } from '../db/backends/backend.js';
import { claimKey, rememberAnswer } from '../db/idempotency.js';
import { Refusal } from '../lib/refusal.js';
import type { Request } from './http/message.js';
import type { Call } from './route.js';

const MAX_KEY_LENGTH = 255;

export function idempotencyKeyOf({ headers }: Request): string | undefined {
  const key = headers.get('idempotency-key');
  if (key === undefined || (key !== '' && key.length <= MAX_KEY_LENGTH)) return key;
  throw new Refusal('bad_idempotency_key', `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
}

/**
 * Runs `work` in a transaction, and only once for each `Idempotency-Key` of the caller. The key is
 * stored in that same transaction, so a refusal or a crash leaves it unused. Two requests are the same
 * if their `meaning` is, so it holds names and ids in the form in which they are compared.
 */
export function onceForKey<Answer>(
  { app, caller, idempotencyKey: key }: Call<'player' | 'admin'>,
  meaning: readonly unknown[],
  work: (sql: Sql) => Promise<Answer>,
): Promise<Answer> {
  if (key === undefined) return app.db.transaction(work);
  const fingerprint = createHash('sha256').update(JSON.stringify(meaning)).digest('base64url');
  const keyed = { playerId: caller.id, key, fingerprint };

  return app.db.transaction(async (sql) => {
    const earlier = await claimKey(sql, keyed);
    if (earlier?.fingerprint === fingerprint) return earlier.answer as Answer;
    if (earlier) {
      throw new Refusal(
        'idempotency_key_reused',
        'You used this Idempotency-Key for another request in the last 24 hours.',
      );
    }
    const answer = await work(sql);
    await rememberAnswer(sql, keyed, answer);
    return answer;
  });
}
