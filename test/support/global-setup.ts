import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '../../src/db/open.js';
import { createDatabase, findPostgres, startPostgres } from './postgres.js';

export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'mtcg-test-'));
  // The embedded store takes seconds to make and a moment to copy.
  const template = join(scratch, 'template');
  await (await openDatabase({ dataDir: template })).backend.close();
  // No test cuts this one's power or follows its log, so it need not wait for the disk, or log each new database.
  const settings = {
    fsync: 'off',
    full_page_writes: 'off',
    wal_level: 'minimal',
    max_wal_senders: 0,
    max_connections: 300,
  };
  const postgres = findPostgres() && (await startPostgres(settings));
  const migratedUrl = postgres && (await createDatabase(postgres.url));
  if (migratedUrl) await (await openDatabase({ databaseUrl: migratedUrl })).backend.close();
  provide('migratedUrl', migratedUrl ?? '');
  provide('scratch', scratch);
  provide('template', template);
  provide('postgresUrl', postgres?.url ?? '');

  return async () => {
    await Promise.all([postgres?.remove(), rm(scratch, { recursive: true, force: true })]);
    if (!postgres) {
      console.log(
        "PostgreSQL's programs were not found, so its half of the route tests and the tests of races, faults and several servers were skipped.",
      );
    }
  };
}
