import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { describe, inject } from 'vitest';
import { createDatabase } from './postgres.js';

export const hasPostgres = inject('postgresUrl') !== '';

/** For what proves nothing on the embedded store's one connection: races, locks and several servers. */
export const onPostgres = describe.skipIf(!hasPostgres);

export function onBothBackends(title, suite) {
  describe(`${title}, embedded`, () => suite('embedded'));
  onPostgres(`${title}, PostgreSQL`, () => suite('postgres'));
}

/** A new folder, which goes away with the test run. */
export function scratchFolder() {
  return mkdtempSync(join(inject('scratch'), 'folder-'));
}

/** An empty store: `storage` for `startServer` and `openDatabase`, `flags` for a command, and PostgreSQL's `url`. */
export async function newStore(backend) {
  if (backend === 'postgres') {
    const url = await createDatabase(inject('postgresUrl'));
    return { storage: { databaseUrl: url }, flags: ['--database-url', url], url };
  }
  const dataDir = scratchFolder();
  cpSync(inject('template'), dataDir, { recursive: true });
  return { storage: { dataDir }, flags: ['--data-dir', dataDir] };
}
