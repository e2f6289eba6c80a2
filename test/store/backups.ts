import { join } from 'node:path';
import { succeeds } from '../cli/outcomes.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { rig } from '../support/rig.js';
import { scratchFolder } from '../support/stores.js';

/** Runs `mtcg backup`, and gives its file. */
export async function backupOf({ flags }) {
  const file = join(scratchFolder(), 'backup.jsonl');
  await succeeds(['backup', file, ...flags]);
  return file;
}

/**
 * The rig of a new store that holds a backup. One kind of store is enough for a feature's test, because
 * the round trip's test carries every table to both kinds.
 */
export async function restoredFrom(test, file) {
  const copy = await rig(test, QUICK_BACKEND);
  await succeeds(['restore', file, ...copy.store.flags]);
  return copy;
}
