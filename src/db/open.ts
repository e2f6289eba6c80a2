import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Logger } from 'pino';
import { UserError } from '../lib/errors.js';
import type { Backend, Sql } from './backends/backend.js';
import { clusterPathIn } from './backends/data-folder.js';
import { openEmbedded } from './backends/embedded.js';
import { cannotOpen } from './backends/mistakes.js';
import { openPostgres } from './backends/postgres.js';
import { Database, theRow } from './database.js';
import { migrate, storedVersion } from './migrate.js';

/** A PostgreSQL server, the embedded one in a folder, or the embedded one in memory. */
export type Storage =
  | { databaseUrl: string }
  | { dataDir: string }
  | {
      ephemeral: true;
      /** Called if a fatal fault takes the data with it. The server then answers 503 until it is closed. */
      onLost?: (error: Error) => void;
    };

interface OpenOptions {
  /** Makes a mistyped place an error, not a new store. */
  mustExist?: boolean;
  /** Hears of faults in the background. */
  log?: Logger;
}

/** Opens the store for a server: it is made if it is missing, and migrated. */
export async function openDatabase(storage: Storage, options: OpenOptions = {}): Promise<Database> {
  const db = await openAsItIs(storage, options);
  return closingOnFailure(db, storage, () => db.maintenance('write', migrate));
}

/** Opens the store, whichever release wrote it, and changes nothing. */
export async function openAsItIs(
  storage: Storage,
  { mustExist = false, log }: OpenOptions = {},
): Promise<Database> {
  if (mustExist && 'ephemeral' in storage) {
    throw new UserError('--ephemeral always starts empty. Name a store with --data-dir or --database-url.');
  }
  if (mustExist && 'dataDir' in storage && !existsSync(clusterPathIn(storage.dataDir))) {
    throw new UserError(`There is no mtcg store in ${resolve(storage.dataDir)}.`);
  }
  const backend = await openBackend(storage, log).catch((error: unknown) => {
    throw cannotOpen(error, 'the embedded store');
  });
  const db = new Database(backend);
  return closingOnFailure(db, storage, async () => {
    await refuseUnfitServer(db);
    db.isNew = (await db.maintenance('read', storedVersion)) === 0;
    if (mustExist && db.isNew) throw new UserError(`There is no mtcg store in ${backend.place}.`);
  });
}

async function closingOnFailure(
  db: Database,
  storage: Storage,
  work: () => Promise<void>,
): Promise<Database> {
  try {
    await work();
    return db;
  } catch (error) {
    await db.backend.close();
    throw cannotOpen(error, 'ephemeral' in storage ? 'the embedded store' : db.backend.place);
  }
}

async function openBackend(storage: Storage, log: Logger | undefined): Promise<Backend> {
  if ('databaseUrl' in storage) return openPostgres(storage.databaseUrl, log);
  if ('dataDir' in storage) return openEmbedded(storage.dataDir, { log });
  return openEmbedded(undefined, { log, onLost: storage.onLost });
}

async function refuseUnfitServer(sql: Sql): Promise<void> {
  const { major, encoding } = theRow(
    await sql.query<{ major: number; encoding: string }>(
      `select current_setting('server_version_num')::int / 10000 as major,
              current_setting('server_encoding') as encoding`,
    ),
  );
  if (major < 15) throw new Error(`it is version ${major}, and mtcg needs 15 or later.`);
  if (encoding !== 'UTF8') throw new Error(`its encoding is ${encoding}, and mtcg needs UTF8.`);
}
