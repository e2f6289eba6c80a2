import { createContext, Script } from 'node:vm';
import { messageOf } from '../lib/errors.js';
import { asLine, printable } from '../lib/printable.js';
import { realNowMs, whilePlaying } from './purity.js';
import type { Failure } from './tasks.js';

const PLUGIN_LIMIT_MS = 250;
/** A plugin's battle is played twice. */
const WORK_LIMIT_MS = 2 * PLUGIN_LIMIT_MS;
/** After this long a thread gives back what it has done, so that other games get their turn. */
const SLICE_MS = 50;
const MAX_STACK_LENGTH = 4_000;
const FRAME = /^ +at (?:(?:Object\.)?(\S+) \()?(?!node:).*[/\\]([^/\\]+:\d+:\d+)\)?$/;
const OUR_FOLDERS = [new URL('..', import.meta.url).href, 'node_modules/piscina/', '(node:'];

const callWork = new Script('work()');
const context = createContext({});

export function attempt<T>(work: () => T): T | Failure {
  try {
    return whilePlaying(work);
  } catch (error) {
    return { error: asLine(messageOf(error)) + placeOf(error) };
  }
}

/** Such as ` (in play, chess.mjs:12:5)`, if a plugin's own code was running. Players see it, so it names no folder. */
function placeOf(error: unknown): string {
  const frames = error instanceof Error ? String(error.stack).slice(-MAX_STACK_LENGTH).split('\n') : [];
  const isOurs = (frame: string) => OUR_FOLDERS.some((folder) => frame.includes(folder));
  const [, within, place] = frames.map((frame) => !isOurs(frame) && FRAME.exec(frame)).find(Boolean) || [];
  return place ? printable(` (${within ? `in ${within}, ` : ''}${place})`) : '';
}

export interface SliceLimits {
  runsPlugins: boolean;
  sliceMs?: number;
  /** How many moves an item may have, each of which gets the limit anew. */
  moves?: number | undefined;
}

/**
 * Works on the first of `items`, and on as many more as fit in a slice of time or until `mustStop`. This is
 * no sandbox. It stops a plugin that loops, without the cost of a new thread.
 */
export function inOneSlice<Item, Result>(
  { runsPlugins, sliceMs = SLICE_MS, moves = 0 }: SliceLimits,
  items: Iterable<Item>,
  work: (item: Item) => Result,
  mustStop: (last: Result | Failure) => boolean = () => false,
): (Result | Failure)[] {
  const results: (Result | Failure)[] = [];
  const endMs = realNowMs() + sliceMs;
  let begun: Item[] = [];
  function workOn(some: Iterable<Item>): void {
    for (const item of some) {
      begun = [item];
      const result = attempt(() => work(item));
      results.push(result);
      begun = [];
      if (realNowMs() > endMs || mustStop(result)) return;
    }
  }
  if (!runsPlugins) workOn(items);
  else {
    // One watchdog for all of them: starting it costs more than most battles do.
    const limitMs = WORK_LIMIT_MS * (1 + moves);
    if (watched(sliceMs + limitMs, () => workOn(items)) === 'starved') watched(limitMs, () => workOn(begun));
    if (begun.length > 0) results.push({ error: `it timed out after ${PLUGIN_LIMIT_MS} ms` });
  }
  return results;
}

/** One piece of a plugin's work under the same guards. */
export function guarded<Result>(work: () => Result, moves?: number): Result | Failure {
  for (;;) {
    // There is no result if the process was paused just before the work began.
    const results = inOneSlice({ runsPlugins: true, moves }, [undefined], work);
    if (results.length > 0) return results[0] as Result | Failure;
  }
}

/** `starved` is a timeout for which the work is not to blame, as the process was paused or short of a core. */
function watched(limitMs: number, work: () => void): 'done' | 'overran' | 'starved' {
  const before = process.cpuUsage();
  context.work = work;
  try {
    // A timeout skips every `finally` inside, so the one that ends the play must be out here.
    whilePlaying(() => callWork.runInContext(context, { timeout: limitMs }));
    return 'done';
  } catch {
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 < 0.9 * WORK_LIMIT_MS ? 'starved' : 'overran';
  }
}
