import { createHash } from 'node:crypto';
import type { Sql } from '../db/backend.js';
import { claimKey, rememberAnswer } from '../db/idempotency.js';
import { Refusal } from './errors.js';
import type { Call } from './route.js';

const MAX_KEY_LENGTH = 255;

/**
 * Runs `work` in a transaction, and only once for each `Idempotency-Key` of the caller. The key is
 * stored in that same transaction, so a refusal or a crash leaves it unused.
 */
export function onceForKey<Answer>(
  { app, request, caller, param, body }: Call<'player' | 'admin'>,
  action: string,
  work: (sql: Sql) => Promise<Answer>,
): Promise<Answer> {
  const key = request.headers.get('idempotency-key');
  if (key === undefined) return app.db.transaction(work);
  if (key === '' || key.length > MAX_KEY_LENGTH) {
    throw new Refusal('bad_idempotency_key', `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
  }
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([action, param, body]))
    .digest('base64url');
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
