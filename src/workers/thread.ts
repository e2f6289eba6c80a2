import { createContext, Script } from 'node:vm';
import { threadId, workerData } from 'node:worker_threads';
import { exactOdds } from '../games/mtcg/odds.js';
import { type Registry, registryWith } from '../games/registry.js';
import { mapPair } from '../games/sides.js';
import { messageOf } from '../lib/errors.js';
import { entryOfText } from './entry-text.js';
import { loadBestiary } from './load-plugins.js';
import type { BattleJob, Failure, Loaded, OddsTask, PlayedBattle } from './tasks.js';

const PLUGIN_BATTLE_LIMIT_MS = 250;

const loading = loadBestiary(workerData.plugins);
// A new thread gets no task until this is done. A failure is reported by the first task.
await loading.catch(() => {});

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

export default async function battles(jobs: BattleJob<string>[]): Promise<(PlayedBattle | Failure)[]> {
  const games = registryWith(await loading);
  return jobs.map((job) =>
    attempt(() => (job.runsPlugins ? timeLimited(() => play(job, games)) : play(job, games))),
  );
}

export async function odds(task: OddsTask) {
  const bestiary = await loading;
  return attempt(() => exactOdds(task, bestiary));
}

export function loaded(): Promise<Loaded | Failure> {
  return loading.then(
    ({ plugins, catalogue }) => ({ plugins, catalogue }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
}
