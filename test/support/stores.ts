import { cpSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, inject } from 'vitest';
import { createDatabase, dropDatabase } from './postgres.js';

export const hasPostgres = inject('postgresUrl') !== '';

/** For what proves nothing on the embedded store's one connection: races, locks and several servers. */
export const onPostgres = describe.skipIf(!hasPostgres);

export function onBothBackends(title, suite) {
  describe(`${title}, embedded`, () => suite('embedded'));
  onPostgres(`${title}, PostgreSQL`, () => suite('postgres'));
}

const removals = [];

export function removeStores() {
  return Promise.all(removals.splice(0).map((remove) => remove()));
}

/** A new folder, which goes away with the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(inject('scratch'), 'folder-'));
  removals.push(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * An empty store, `embedded` or `postgres`, or a `bare postgres` that has no tables yet. It has `storage` for
 * `startServer` and `openDatabase`, `flags` for a command, and PostgreSQL's `url`.
 */
export async function newStore(backend) {
  if (backend !== 'embedded') {
    const url = await createDatabase(
      inject('postgresUrl'),
      backend === 'postgres' ? inject('migratedUrl') : undefined,
    );
    removals.push(() => dropDatabase(inject('postgresUrl'), url));
    return { storage: { databaseUrl: url }, flags: ['--database-url', url], url };
  }
  const dataDir = scratchFolder();
  cpSync(inject('template'), dataDir, { recursive: true });
  return { storage: { dataDir }, flags: ['--data-dir', dataDir] };
}
