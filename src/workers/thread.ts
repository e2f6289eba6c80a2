import { getHeapStatistics } from 'node:v8';
import { createContext, Script } from 'node:vm';
import { threadId, workerData } from 'node:worker_threads';
import { exactOdds } from '../games/mtcg/odds.js';
import { seededRoll } from '../games/random.js';
import { type Registry, registryWith } from '../games/registry.js';
import { mapPair } from '../games/sides.js';
import { TASK_MS } from '../lib/deadlines.js';
import { messageOf } from '../lib/errors.js';
import { entryOfText } from './entry-text.js';
import { loadPlugins, loadPluginsAgain } from './load-plugins.js';
import type {
  BattleJob,
  ComputerTask,
  Done,
  Failure,
  Loaded,
  OddsTask,
  PlayedBattle,
  ThreadData,
} from './tasks.js';

const PLUGIN_BATTLE_LIMIT_MS = 250;
const MAX_GROWTH_BYTES = 128 * 1024 * 1024;

const { specifiers, sources }: ThreadData = workerData;
const loading = sources ? loadPluginsAgain(sources) : loadPlugins(specifiers);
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
function hasGrown(): boolean {
  return specifiers.length > 0 && heldBytes() > retireAtBytes;
}

const callWork = new Script('work()');
const context = createContext({});

/** Not a sandbox. It stops a plugin that loops, without the cost of a new thread. */
function timeLimited<T>(work: () => T): T {
  context.work = work;
  return callWork.runInContext(context, { timeout: PLUGIN_BATTLE_LIMIT_MS });
}

function attempt<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function play(job: BattleJob<string>, games: Registry): PlayedBattle {
  const game = games.find({ game: job.game, rulesVersion: job.rulesVersion, plugins: [] });
  if (typeof game === 'string') throw new Error(game);
  const seats = mapPair(job.names, (Username, side) => ({ Username, ...entryOfText(job.entries[side]) }));
  const outcome = game.play(seats, job.seed);
  return {
    winner: outcome.winner,
    checksum: outcome.checksum,
    plugins: outcome.plugins,
    log: job.wantsLog ? outcome.log() : '',
    rounds: job.wantsRounds ? JSON.stringify(outcome.rounds()) : '',
    threadId,
  };
}

export default async function battles(jobs: BattleJob<string>[]): Promise<Done<(PlayedBattle | Failure)[]>> {
  const games = registryWith((await loading).bestiary);
  const result: (PlayedBattle | Failure)[] = [];
  // Leaves time for one more that loops, so that a batch of those costs no thread.
  const stopAtMs = performance.now() + TASK_MS / 2;
  for (const job of jobs) {
    result.push(attempt(() => (job.runsPlugins ? timeLimited(() => play(job, games)) : play(job, games))));
    if (hasGrown()) return { result, hasGrown: true };
    if (performance.now() > stopAtMs) break;
  }
  return { result, hasGrown: false };
}

export async function odds(task: OddsTask): Promise<Done<unknown>> {
  const { bestiary, missing } = await loading;
  // A card of a missing species would pass as a plain monster.
  const [absent] = Object.keys(missing);
  const result = absent
    ? { error: `The plugin ${absent} is not loaded` }
    : attempt(() => exactOdds(task, bestiary));
  return { result, hasGrown: hasGrown() };
}

export async function computer({ game: name, rival, seed }: ComputerTask): Promise<Done<unknown>> {
  const games = registryWith((await loading).bestiary);
  const result = attempt(() => ({ entry: games.current(name).computerEntry?.(rival, seededRoll(seed)) }));
  return { result, hasGrown: hasGrown() };
}

export function loaded(): Promise<Loaded | Failure> {
  return loading.then(
    ({ bestiary, sources, missing }) => ({ catalogue: bestiary.catalogue, sources, missing }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
}
