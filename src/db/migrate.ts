import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_GAMES } from '../games/built-in.js';
import { UserError } from '../lib/errors.js';
import { packageFile } from '../lib/package-file.js';
import type { Session, Sql } from './backends/backend.js';
import { theRow } from './database.js';
import { completeOldRows } from './old-rows.js';
import { addGames } from './queries/standings.js';

const FOLDER = packageFile('src/db/migrations');
const FILES = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.sql'))
  .sort();

export const SCHEMA_VERSION = FILES.length;

/** How many migrations the store has had; 0 if it has never been used. Throws if a newer release has migrated it. */
export async function storedVersion(sql: Sql): Promise<number> {
  const tables = await sql.query(
    `select from pg_tables where schemaname = 'mtcg' and tablename = 'migrations'`,
  );
  if (tables.length === 0) return 0;
  const { count } = theRow(await sql.query<{ count: number }>('select count(*) from mtcg.migrations'));
  if (count <= SCHEMA_VERSION) return count;
  throw new UserError(
    `This store was written by a newer mtcg (schema ${count}; this release knows ${SCHEMA_VERSION}). Upgrade mtcg to open it.`,
  );
}

/** Brings the schema up to date. Call it in a transaction: servers that start together then take turns. */
export async function migrate(sql: Session): Promise<void> {
  await sql.query(`select pg_advisory_xact_lock(hashtext('mtcg migrations'))`);
  const version = await storedVersion(sql);
  if (version === SCHEMA_VERSION) return;
  if (version === 0) await createSchema(sql);
  else await refuseRunningServers(sql);
  for (const file of FILES.slice(version)) {
    await sql.script(readFileSync(join(FOLDER, file), 'utf8'));
    await sql.query('insert into migrations (file) values ($1)', [file]);
  }
  await addGames(sql, BUILT_IN_GAMES.names);
  await completeOldRows(sql, version);
}

/** Whoever holds a lease on an older schema is of an older release, and could not work with the new one. */
async function refuseRunningServers(sql: Sql): Promise<void> {
  if ((await sql.query('select from servers where lease_until > now()')).length === 0) return;
  throw new UserError(
    'A server of an earlier release is using this store, or was until a few seconds ago. Stop all of them, and try again. Nothing was changed.',
  );
}

async function createSchema(sql: Session): Promise<void> {
  // "if not exists" would still need the right to create schemas, which a role given this one may lack.
  const schemas = await sql.query(`select from pg_namespace where nspname = 'mtcg'`);
  if (schemas.length === 0) await sql.script('create schema mtcg');
  await sql.script(
    'create table mtcg.migrations (file text primary key, applied_at timestamptz not null default now())',
  );
}
