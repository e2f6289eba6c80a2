import { threadId } from 'node:worker_threads';
import { type Game, infoOf } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import type { GameVersions } from '../games/game-versions.js';
import { playMoves } from '../games/moves/replay.js';
import { type Ending, hasMoves, type MoveGame, type Reached } from '../games/moves/types.js';
import { seededRoll } from '../games/random.js';
import { mapPair } from '../games/sides.js';
import { messageOf } from '../lib/errors.js';
import { asLine } from '../lib/printable.js';
import { defaultLocale } from './dialects/locale.js';
import { entryOfText } from './entry-text.js';
import { attempt, guarded, inOneSlice } from './guards.js';
import { realNowMs } from './purity.js';
import type {
  Batch,
  BattleJob,
  CheckJob,
  ComputerTask,
  Done,
  Failure,
  Loaded,
  PlayedBattle,
  ReplayJob,
  TurnJob,
} from './tasks.js';
import { done, hasGrown, loading } from './thread-state.js';
import { playTurn } from './turn.js';

const ACCEPTED = {};
const REPLAY_SLICE_MS = 10;

/** A job with a dialect comes only to a `Replayer`'s thread, and there each job has one. */
function gameFor(rules: Rules, versions: GameVersions): Game {
  if (rules.dialect) defaultLocale.name = rules.dialect.locale;
  return versions.find(rules);
}

function play(job: BattleJob<string>, versions: GameVersions): PlayedBattle {
  const seats = mapPair(job.names, (Username, side) => ({ Username, ...entryOfText(job.entries[side]) }));
  const game = gameFor(job, versions);
  const course = job.course && { ...job.course, moves: job.course.moves.map((move) => JSON.parse(move)) };
  const outcome =
    hasMoves(game) && course ? game.replay(seats, job.seed, course) : game.play(seats, job.seed);
  return {
    winner: outcome.winner,
    scores: outcome.scores,
    reason: (outcome as Partial<Ending>).reason,
    checksum: outcome.checksum,
    plugins: outcome.plugins,
    log: job.wantsLog ? outcome.log() : '',
    rounds: job.wantsRounds ? JSON.stringify(outcome.rounds()) : '',
    threadId,
  };
}

function replay(job: ReplayJob, versions: GameVersions): Reached {
  const { seed, from, moves } = job;
  const game = gameFor(job.rules, versions) as MoveGame;
  const endMs = realNowMs() + REPLAY_SLICE_MS;
  const reached = 'position' in from ? from : { position: game.start(from, seed), seats: [] };
  return playMoves(game, reached, moves, seed, () => realNowMs() > endMs);
}

function check(job: CheckJob, versions: GameVersions) {
  const refusal = versions.find(job.rules).refusalOf?.(entryOfText(job.entry));
  return refusal === undefined ? ACCEPTED : { refusal: asLine(refusal) };
}

/** All jobs of a batch are of one game. Those that get no result are sent again. */
function forBatches<Job>(work: (job: Job, versions: GameVersions) => object) {
  return async (batch: Batch<Job>): Promise<Done<unknown>> => {
    const { versions } = await loading;
    return done(inOneSlice(batch, batch.jobs, (job) => work(job, versions), hasGrown));
  };
}

export const battles = forBatches(play);
export const turns = forBatches((job: TurnJob, versions) =>
  playTurn(gameFor(job.rules, versions) as MoveGame, job),
);
export const replays = forBatches(replay);
export const checks = forBatches(check);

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
