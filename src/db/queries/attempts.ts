import type { Sql } from '../backends/backend.js';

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

/** Adds one for each time that a key is named, and returns the new counts. A count starts over once its window has ended. */
export async function countAttempts(
  sql: Sql,
  attempts: readonly Pick<Allowance, 'key' | 'windowSeconds'>[],
): Promise<Map<string, number>> {
  const rows = await sql.query<{ key: string; count: number }>(
    `insert into attempts as a (key, count, expires_at)
     select key, count(*), now() + max(seconds) * interval '1 second'
     from unnest($1::text[], $2::int[]) made (key, seconds) group by key order by key
     on conflict (key) do update set
       count = excluded.count + case when a.expires_at > now() then a.count else 0 end,
       expires_at = case when a.expires_at > now() then a.expires_at else excluded.expires_at end
     returning key, count`,
    [attempts.map(({ key }) => key), attempts.map(({ windowSeconds }) => windowSeconds)],
  );
  return new Map(rows.map(({ key, count }) => [key, count]));
}

export async function forgetAttempts(sql: Sql, keyEnding: string): Promise<void> {
  await sql.query('delete from attempts where right(key, length($1)) = $1', [keyEnding]);
}
