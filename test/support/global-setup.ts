import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '../../src/db/open.js';
import { findPostgres, startPostgres } from './postgres.js';

export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'mtcg-test-'));
  // The embedded store takes seconds to make and a moment to copy.
  const template = join(scratch, 'template');
  await (await openDatabase({ dataDir: template })).backend.close();
  // No test cuts this one's power, so it need not wait for the disk.
  const postgres = findPostgres() && (await startPostgres({ fsync: 'off', max_connections: 300 }));
  provide('scratch', scratch);
  provide('template', template);
  provide('postgresUrl', postgres?.url ?? '');

  return async () => {
    await postgres?.remove();
    rmSync(scratch, { recursive: true, force: true });
    if (!postgres) {
      console.log(
        "PostgreSQL's programs were not found, so its half of the route tests and the tests of races, faults and several servers were skipped.",
      );
    }
  };
}
