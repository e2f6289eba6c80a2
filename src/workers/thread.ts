import { threadId } from 'node:worker_threads';
import { infoOf } from '../games/game.js';
import type { GameVersions } from '../games/game-versions.js';
import { seededRoll } from '../games/random.js';
import { mapPair } from '../games/sides.js';
import { messageOf } from '../lib/errors.js';
import { entryOfText } from './entry-text.js';
import { asLine, attempt, guarded, inOneSlice } from './guards.js';
import type { BattleJob, CheckJob, ComputerTask, Done, Failure, Loaded, PlayedBattle } from './tasks.js';
import { done, hasGrown, loading } from './thread-state.js';

const ACCEPTED = {};

function play(job: BattleJob<string>, versions: GameVersions): PlayedBattle {
  const seats = mapPair(job.names, (Username, side) => ({ Username, ...entryOfText(job.entries[side]) }));
  const outcome = versions.find(job).play(seats, job.seed);
  return {
    winner: outcome.winner,
    scores: outcome.scores,
    checksum: outcome.checksum,
    plugins: outcome.plugins,
    log: job.wantsLog ? outcome.log() : '',
    rounds: job.wantsRounds ? JSON.stringify(outcome.rounds()) : '',
    threadId,
  };
}

/** All jobs of a task are of one game. Those that get no result are sent again. */
export default async function battles(
  jobs: [BattleJob<string>, ...BattleJob<string>[]],
): Promise<Done<unknown>> {
  const { versions } = await loading;
  return done(inOneSlice(jobs[0], jobs, (job) => play(job, versions), hasGrown));
}

export async function checks(jobs: [CheckJob, ...CheckJob[]]): Promise<Done<unknown>> {
  const { versions } = await loading;
  function check(job: CheckJob) {
    const refusal = versions.find(job.rules).refusalOf?.(entryOfText(job.entry));
    return refusal === undefined ? ACCEPTED : { refusal: asLine(refusal) };
  }
  return done(inOneSlice({ runsPlugins: true }, jobs, check, hasGrown));
}

export async function computer(task: ComputerTask): Promise<Done<unknown>> {
  const { versions } = await loading;
  const choose = () => ({ entry: versions.find(task).computerEntry(task.rival, seededRoll(task.seed)) });
  // A built-in game's computer may think for longer than a battle may.
  return done(task.plugins.length > 0 ? guarded(choose) : attempt(choose));
}

export function loaded(): Promise<Loaded | Failure> {
  return loading.then(
    ({ versions: { games }, sources, missing }) => ({
      games: games.games.map(infoOf),
      plugins: games.plugins,
      sources,
      missing,
    }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
}
