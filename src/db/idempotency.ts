import type { Sql } from './backends/backend.js';
import { theRow } from './database.js';

export interface KeyedRequest {
  playerId: number;
  key: string;
  fingerprint: string;
}

interface EarlierUse {
  fingerprint: string;
  answer: unknown;
}

/**
 * Claims the key for this transaction, or returns its earlier use. A twin request waits here until
 * the first has committed or rolled back.
 */
export async function claimKey(sql: Sql, request: KeyedRequest): Promise<EarlierUse | undefined> {
  const { playerId, key, fingerprint } = request;
  const claimed = await sql.query(
    `insert into idempotency_keys as k (player_id, key, fingerprint, expires_at)
     values ($1, $2, $3, now() + interval '24 hours')
     on conflict (player_id, key) do update
       set fingerprint = excluded.fingerprint, expires_at = excluded.expires_at where k.expires_at <= now()
     returning key`,
    [playerId, key, fingerprint],
  );
  if (claimed.length > 0) return undefined;
  return theRow(
    await sql.query<EarlierUse>(
      'select fingerprint, answer from idempotency_keys where player_id = $1 and key = $2',
      [playerId, key],
    ),
  );
}

export async function rememberAnswer(
  sql: Sql,
  { playerId, key }: KeyedRequest,
  answer: unknown,
): Promise<void> {
  await sql.query('update idempotency_keys set answer = $3::text::json where player_id = $1 and key = $2', [
    playerId,
    key,
    JSON.stringify(answer),
  ]);
}
