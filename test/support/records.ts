import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { replayTournament } from '../../src/contests/results/replay.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';
import { ok } from './client.js';
import { mtcg } from './processes.js';
import { scratchFolder } from './stores.js';

/** Where a tournament's record differs from its replay, if it does. This is `mtcg replay`'s check without its process. */
export async function mismatchIn(record, plugins = []) {
  return replayTournament(record, (await loadPlugins(plugins)).versions).mismatch;
}

/** Fetches the record of the tournament at `path`, which must match its replay, and returns it. */
export async function expectTrueRecord(reader, path, plugins = []) {
  const record = await ok(reader.get(`${path}/record`));
  expect(await mismatchIn(record, plugins)).toBeUndefined();
  return record;
}

/** What `mtcg replay` makes of a record. */
export function replayed(record, flags = []) {
  const file = join(scratchFolder(), 'record.json');
  writeFileSync(file, JSON.stringify(record));
  return mtcg(['replay', file, ...flags]);
}
