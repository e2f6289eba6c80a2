import { createContext, Script } from 'node:vm';
import { threadId, workerData } from 'node:worker_threads';
import { GAMES } from '../games/index.js';
import type { Bestiary } from '../games/mtcg/bestiary.js';
import { exactOdds } from '../games/mtcg/odds.js';
import { mapPair } from '../games/sides.js';
import { messageOf } from '../lib/errors.js';
import { loadBestiary } from './load-plugins.js';
import { type PackedSeat, unpackSeat } from './packed-seat.js';
import type { BattleJob, BattlesTask, Failure, OddsTask, PlayedBattle } from './tasks.js';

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

function play(job: BattleJob<PackedSeat>, bestiary: Bestiary): PlayedBattle {
  const game = GAMES.get(job.game);
  if (!game) throw new Error(`This server does not host the game ${job.game}.`);
  const outcome = game.play(mapPair(job.seats, unpackSeat), job.seed, bestiary);
  return {
    winner: outcome.winner,
    checksum: outcome.checksum,
    plugins: outcome.plugins,
    log: job.wantsLog ? outcome.log() : '',
    rounds: job.wantsRounds ? JSON.stringify(outcome.rounds()) : '',
    threadId,
  };
}

export default async function battles({
  jobs,
  runsPlugins,
}: BattlesTask): Promise<(PlayedBattle | Failure)[]> {
  const bestiary = await loading;
  return jobs.map((job) =>
    attempt(() => (runsPlugins ? timeLimited(() => play(job, bestiary)) : play(job, bestiary))),
  );
}

export async function odds(decks: OddsTask) {
  const bestiary = await loading;
  return attempt(() => exactOdds(decks, bestiary));
}

export function catalogue() {
  return loading.then(
    (bestiary) => bestiary.catalogue,
    (error: unknown): Failure => ({ error: messageOf(error) }),
  );
}
