import { hash } from 'node:crypto';
import unhomoglyph from 'unhomoglyph';
import type { Sql } from '../backends/backend.js';

/**
 * The same for names that differ only in case and in look-alike letters (Unicode TS 39). It is stored, so it may
 * never change. It is a hash, so that it can outlive an erased name.
 */
export function lookAlikeKey(username: string): string {
  const skeleton = unhomoglyph(username.normalize('NFD')).toLowerCase();
  // Unicode's table has m as rn and I as l, but keeps M and i.
  return hash('sha256', skeleton.replaceAll('m', 'rn').replaceAll('i', 'l'), 'base64url');
}

/** Gives their keys to the players that release 1.0.0 registered. SQL cannot work them out. */
export async function fillLookAlikeKeys(sql: Sql): Promise<void> {
  const rows = await sql.query<{ id: number; username: string }>(
    'select id, username from players where look_alike_key is null',
  );
  await sql.query(
    'update players p set look_alike_key = key from unnest($1::int[], $2::text[]) found (id, key) where p.id = found.id',
    [rows.map(({ id }) => id), rows.map(({ username }) => lookAlikeKey(username))],
  );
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
