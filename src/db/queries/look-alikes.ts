import { hash } from 'node:crypto';
import unhomoglyph from 'unhomoglyph';
import type { Sql } from '../backends/backend.js';

const SLICE = 500;

/**
 * The same for names that differ only in case and in look-alike letters (Unicode TS 39). It is stored, so it may
 * never change. It is a hash, so that it can outlive an erased name.
 */
export function lookAlikeKey(username: string): string {
  const skeleton = unhomoglyph(username.normalize('NFD')).toLowerCase();
  // Unicode's table has m as rn and I as l, but keeps M and i.
  return hash('sha256', skeleton.replaceAll('m', 'rn').replaceAll('i', 'l'), 'base64url');
}

/** For the players that an earlier release registered. Each statement stands alone, so a later call goes on from it. */
export async function fillLookAlikeKeys(sql: Sql): Promise<void> {
  for (let afterId = 0; ; ) {
    const rows = await sql.query<{ id: number; username: string }>(
      `select id, username from players where look_alike_key is null and id > $1 order by id limit ${SLICE}`,
      [afterId],
    );
    if (rows.length === 0) return;
    await sql.query(
      `update players set look_alike_key = ($2::text[])[array_position($1::int[], id)]
       where id = any(array(select id from players where id = any($1::int[]) and look_alike_key is null for no key update skip locked))`,
      [rows.map(({ id }) => id), rows.map(({ username }) => lookAlikeKey(username))],
    );
    afterId = rows.at(-1)?.id ?? 0;
  }
}

/** Call it in a transaction that registers names which could look alike. Two of those then take turns. */
export async function lockLooks(sql: Sql): Promise<void> {
  await sql.query(`select from pg_advisory_xact_lock(hashtext('mtcg look-alikes'))`);
}

/** The players whose names look like any of these. */
export function holdersOfLooks(
  sql: Sql,
  usernames: readonly string[],
): Promise<{ look: string; key: string }[]> {
  return sql.query(
    'select look_alike_key as look, name_key as key from players where look_alike_key = any($1::text[])',
    [usernames.map(lookAlikeKey)],
  );
}
