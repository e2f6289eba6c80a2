import { threadId } from 'node:worker_threads';
import type { Game } from '../games/game.js';
import { infoOf, type Rules } from '../games/game-list.js';
import type { GameVersions } from '../games/game-versions.js';
import { exactOdds } from '../games/mtcg/odds.js';
import { seededRoll } from '../games/random.js';
import { mapPair } from '../games/sides.js';
import { messageOf } from '../lib/errors.js';
import { entryOfText } from './entry-text.js';
import { asLine, attempt, guarded, inOneSlice } from './guards.js';
import type {
  BattleJob,
  CheckJob,
  ComputerTask,
  Done,
  Failure,
  Loaded,
  OddsTask,
  PlayedBattle,
} from './tasks.js';
import { done, hasGrown, loading } from './thread-state.js';

const ACCEPTED = {};

function gameOf(rules: Rules, versions: GameVersions): Game {
  const game = versions.find(rules);
  if (typeof game === 'string') throw new Error(game);
  return game;
}

function play(job: BattleJob<string>, versions: GameVersions): PlayedBattle {
  const seats = mapPair(job.names, (Username, side) => ({ Username, ...entryOfText(job.entries[side]) }));
  const outcome = gameOf(job, versions).play(seats, job.seed);
  return {
    winner: outcome.winner,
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
    const refusal = gameOf(job.rules, versions).refusalOf?.(entryOfText(job.entry));
    return refusal === undefined ? ACCEPTED : { refusal: asLine(refusal) };
  }
  return done(inOneSlice({ runsPlugins: true }, jobs, check, hasGrown));
}

export async function computer(task: ComputerTask): Promise<Done<unknown>> {
  const { versions } = await loading;
  const choose = () => ({ entry: gameOf(task, versions).computerEntry(task.rival, seededRoll(task.seed)) });
  // The card game's computer works out odds, which take longer than a battle may.
  return done(task.plugins.length > 0 ? guarded(choose) : attempt(choose));
}

export async function odds(task: OddsTask): Promise<Done<unknown>> {
  const { versions, missing } = await loading;
  // A card of a missing species would pass as a plain monster.
  const [absent] = Object.keys(missing);
  return done(
    absent
      ? { error: `The plugin ${absent} is not loaded` }
      : attempt(() => exactOdds(task, versions.bestiary)),
  );
}

export function loaded(): Promise<Loaded | Failure> {
  return loading.then(
    ({ versions: { games, bestiary }, sources, missing }) => ({
      games: games.games.map(infoOf),
      plugins: games.plugins,
      catalogue: bestiary.catalogue,
      sources,
      missing,
    }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
}
