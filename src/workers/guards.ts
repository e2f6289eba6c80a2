import { createContext, Script } from 'node:vm';
import { BUILT_IN_GAMES } from '../games/registry.js';
import { messageOf } from '../lib/errors.js';
import { printable } from '../lib/printable.js';
import type { Failure } from './tasks.js';

const PLUGIN_LIMIT_MS = 250;
/** After this long a thread gives back what it has done, so that other games get their turn. */
const SLICE_MS = 50;
const MAX_LINE_LENGTH = 500;
const MAX_STACK_LENGTH = 4_000;
const FRAME = /^ +at (?:(?:Object\.)?(\S+) \()?(?!node:).*[/\\]([^/\\]+:\d+:\d+)\)?$/;
const OUR_FOLDERS = [new URL('..', import.meta.url).href, 'node_modules/piscina/', '(node:'];

const callWork = new Script('work()');
const context = createContext({});
const { random } = Math;

function refuseChance(): never {
  throw new Error('Math.random() cannot be replayed. Take every chance from roll()');
}

/** A plugin's words, made fit for a log or an answer. */
export function asLine(text: string): string {
  const [line = ''] = text.trim().split('\n', 1);
  return printable(line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}...` : line);
}

export function attempt<T>(work: () => T): T | Failure {
  try {
    return work();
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

/**
 * Works on the first of `items`, and on as many more as fit in a slice of time or until `mustStop`. This is
 * no sandbox. It stops a plugin that loops, without the cost of a new thread.
 */
export function inOneSlice<Item, Result>(
  { game, runsPlugins, sliceMs = SLICE_MS }: { game: string; runsPlugins: boolean; sliceMs?: number },
  items: Iterable<Item>,
  work: (item: Item) => Result,
  mustStop: (last: Result | Failure) => boolean = () => false,
): (Result | Failure)[] {
  const results: (Result | Failure)[] = [];
  const endMs = performance.now() + sliceMs;
  let begun = 0;
  function workOnAll(): void {
    for (const item of items) {
      begun++;
      const result = attempt(() => work(item));
      results.push(result);
      if (performance.now() > endMs || mustStop(result)) return;
    }
  }
  if (!runsPlugins) {
    workOnAll();
    return results;
  }

  // Species have always been free to call it.
  if (!BUILT_IN_GAMES.names.includes(game)) Math.random = refuseChance;
  context.work = workOnAll;
  try {
    // One watchdog for all of them: starting it costs more than most battles do.
    callWork.runInContext(context, { timeout: sliceMs + PLUGIN_LIMIT_MS });
  } catch {
    if (results.length < Math.max(begun, 1))
      results.push({ error: `it timed out after ${PLUGIN_LIMIT_MS} ms` });
  } finally {
    Math.random = random;
  }
  return results;
}

/** One piece of work under the same guards. */
export function guarded<Result>(
  job: { game: string; runsPlugins: boolean },
  work: () => Result,
): Result | Failure {
  return inOneSlice(job, [undefined], work)[0] as Result | Failure;
}
