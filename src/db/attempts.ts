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

export async function forgetAttempts(sql: Sql, keyEnding: string): Promise<void> {
  await sql.query('delete from attempts where right(key, length($1)) = $1', [keyEnding]);
}

/** Adds one for each time that a key is named, and returns the counts from before. They are kept for two days. */
export async function countForDays(sql: Sql, keys: readonly string[]): Promise<Map<string, number>> {
  const rows = await sql.query<{ key: string; count: number }>(
    `insert into attempts as a (key, count, expires_at)
     select key, count(*), now() + interval '2 days' from unnest($1::text[]) key group by key order by key
     on conflict (key) do update set count = a.count + excluded.count
     returning key, count`,
    [keys],
  );
  const counts = new Map(rows.map(({ key, count }) => [key, count]));
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) - 1);
  return counts;
}
