import { syncBuiltinESMExports } from 'node:module';

const NOT_A_PLUGIN = ['node:', 'node_modules', new URL('..', import.meta.url).pathname];

/** What is running: a game's code, a plugin's top level, or neither. */
let phase: 'playing' | 'loading' | undefined;
let areTrapsSet = false;

/** The clock for our own use while a game runs. */
export const realNowMs = performance.now.bind(performance);

/** Runs a game's code. Once a plugin is loaded, the clocks and `Math.random` throw in there. */
export function whilePlaying<T>(work: () => T): T {
  phase = 'playing';
  try {
    return work();
  } finally {
    phase = undefined;
  }
}

/** The same for a plugin's top level. Libraries are spared there, as many ask the time without keeping it. */
export async function whileLoading<T>(load: () => Promise<T>): Promise<T> {
  if (!areTrapsSet) setTraps();
  phase = 'loading';
  try {
    return await load();
  } finally {
    phase = undefined;
  }
}

function refuse(what: string): void {
  if (phase === undefined) return;
  const remedy = what === 'Math.random()' ? 'Take every chance from roll()' : 'Use no clock';
  const error = new Error(`${what} cannot be replayed. ${remedy}`);
  // After the message come this function and the trap.
  const caller = error.stack?.split('\n')[3] ?? '';
  if (phase === 'playing' || !NOT_A_PLUGIN.some((place) => caller.includes(place))) throw error;
}

function trapped<Original extends object>(original: Original, what: string): Original {
  return new Proxy(original, {
    apply(target, self, args) {
      refuse(what);
      return Reflect.apply(target as () => unknown, self, args);
    },
    construct(target, args, newTarget) {
      // A date that is given is no clock.
      if (args.length === 0) refuse(`new ${what}`);
      return Reflect.construct(target as new () => object, args, newTarget);
    },
  });
}

/** The traps are never removed, so a plugin cannot save a real function at its top level for later. */
function setTraps(): void {
  areTrapsSet = true;
  Math.random = trapped(Math.random, 'Math.random()');
  Date.now = trapped(Date.now, 'Date.now()');
  globalThis.Date = trapped(Date, 'Date()');
  performance.now = trapped(performance.now, 'performance.now()');
  process.hrtime.bigint = trapped(process.hrtime.bigint, 'process.hrtime.bigint()');
  process.hrtime = trapped(process.hrtime, 'process.hrtime()');
  process.uptime = trapped(process.uptime, 'process.uptime()');
  syncBuiltinESMExports();
}
