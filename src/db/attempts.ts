import type { Sql } from './backends/backend.js';

export interface Allowance {
  key: string;
  limit: number;
  windowSeconds: number;
}

/** Seconds until every one of the allowances has room again; 0 if they have now. */
export async function secondsBlocked(sql: Sql, allowances: readonly Allowance[]): Promise<number> {
  const [row] = await sql.query<{ seconds: number | null }>(
    `select ceil(date_part('epoch', max(expires_at) - now())) as seconds
     from unnest($1::text[], $2::int[]) allowed (key, most) join attempts using (key)
     where count >= most and expires_at > now()`,
    [allowances.map(({ key }) => key), allowances.map(({ limit }) => limit)],
  );
  return row?.seconds ?? 0;
}

export async function countAttempt(sql: Sql, allowances: readonly Allowance[]): Promise<void> {
  await sql.query(
    `insert into attempts as a (key, count, expires_at)
     select key, 1, now() + seconds * interval '1 second'
     from unnest($1::text[], $2::int[]) allowed (key, seconds) order by key
     on conflict (key) do update set
       count = case when a.expires_at > now() then a.count + 1 else 1 end,
       expires_at = case when a.expires_at > now() then a.expires_at else excluded.expires_at end`,
    [allowances.map(({ key }) => key), allowances.map(({ windowSeconds }) => windowSeconds)],
  );
}
