// What each thread loads once, whichever module its tasks are in.
import { getHeapStatistics } from 'node:v8';
import { workerData } from 'node:worker_threads';
import { defaultLocale } from './dialects/locale.js';
import { loadPlugins, loadPluginsAgain } from './load-plugins.js';
import type { Done, ThreadData } from './tasks.js';

const MAX_GROWTH_BYTES = 128 * 1024 * 1024;

const { specifiers, sources }: ThreadData = workerData;
export const loading = sources ? loadPluginsAgain(sources) : loadPlugins(specifiers);
// A failure is reported by the first task.
await loading.catch(() => {});

function heldBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

// Under a small `--max-old-space-size`, the limit is nearer than the usual allowance.
const retireAtBytes = Math.min(
  heldBytes() + MAX_GROWTH_BYTES,
  (heldBytes() + getHeapStatistics().heap_size_limit) / 2,
);

/** Only a plugin can keep anything from one battle to the next. */
export function hasGrown(): boolean {
  return specifiers.length > 0 && heldBytes() > retireAtBytes;
}

export function done<Result>(result: Result): Done<Result> {
  return { result, hasGrown: hasGrown(), usesLocale: defaultLocale.isUsed };
}
