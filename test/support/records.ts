import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mtcg } from './processes.js';
import { scratchFolder } from './stores.js';

/** What `mtcg replay` makes of a record. */
export function replayed(record, flags = []) {
  const file = join(scratchFolder(), 'record.json');
  writeFileSync(file, JSON.stringify(record));
  return mtcg(['replay', file, ...flags]);
}
