import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';

export const KEY_LIFETIME = "interval '24 hours'";

export interface KeyedRequest {
  playerId: number;
  key: string;
  fingerprint: string;
}

export interface EarlierUse {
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
     values ($1, $2, $3, now() + ${KEY_LIFETIME})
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

/** In the order asked. A key that has expired is deleted on the way, so a commit never meets one. */
export async function findUses(sql: Sql, requests: readonly KeyedRequest[]): Promise<(EarlierUse | null)[]> {
  const rows = await sql.query<{ use: EarlierUse | null }>(
    `with found as materialized (
       select position, k.* from unnest($1::int[], $2::text[]) with ordinality asked (player, asked_key, position)
       left join lateral (select ctid as place, * from idempotency_keys where player_id = player and key = asked_key limit 1) k on true
     ), expired as (
       delete from idempotency_keys where ctid = any(array(select place from found where expires_at <= now()))
     )
     select case when expires_at > now() then json_build_object('fingerprint', fingerprint, 'answer', answer) end as use
     from found order by position`,
    [requests.map(({ playerId }) => playerId), requests.map(({ key }) => key)],
  );
  return rows.map(({ use }) => use);
}

/** Another transaction took a key just before the statement that failed with this. Only PostgreSQL has others. */
export function isKeyClash(error: unknown): boolean {
  return (error as { constraint?: string }).constraint === 'idempotency_keys_pkey';
}
