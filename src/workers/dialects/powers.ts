import { setFlagsFromString } from 'node:v8';
import type { Dialect } from '../../games/dialect.js';

/** V8's way with powers holds for a whole process. This variable marks one that is to take the C library's. */
export const POWERS_VARIABLE = 'MTCG_REPLAY_POWERS';

export const powersOfProcess: Dialect['powers'] = process.env[POWERS_VARIABLE] === 'libc' ? 'libc' : 'v8';

/** Call it before any plugin is loaded. */
export async function settlePowers(): Promise<void> {
  const native = 0.9 ** Number('4') === 0.6561 ? 'libc' : 'v8';
  if (native === powersOfProcess) return;
  if (native === 'libc') setFlagsFromString('--no-use-std-math-pow');
  else (await import('./imitate-libc.js')).imitateLibc();
}
