import type { Sql } from '../backends/backend.js';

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

/** Call it in the transaction that does the work. False if a twin request was quicker; it waits for one that is under way. */
export async function storeKey(
  sql: Sql,
  { playerId, key, fingerprint }: KeyedRequest,
  answer: unknown,
): Promise<boolean> {
  const rows = await sql.query(
    `insert into idempotency_keys (player_id, key, fingerprint, answer, expires_at)
     values ($1, $2, $3, $4::text::json, now() + ${KEY_LIFETIME}) on conflict do nothing returning key`,
    [playerId, key, fingerprint, JSON.stringify(answer)],
  );
  return rows.length > 0;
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

/** Another transaction took a key just before the statement that failed with this. That cannot happen in the embedded store. */
export function isKeyClash(error: unknown): boolean {
  return (error as { constraint?: string }).constraint === 'idempotency_keys_pkey';
}
