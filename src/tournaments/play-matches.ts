import { PlayFailed } from '../lib/errors.js';
import type { BattlePool } from '../workers/pool.js';
import { BYE, isOver, type Match } from './formats/match.js';
import { TASKS } from './host.js';
import type { Failure } from './lifecycle.js';
import type { Played, PlayTask } from './tasks.js';

const MOST_MATCHES_A_TASK = 1_024;
/** A frozen process or a lost thread fails a sound match once. */
const TRIES = 3;

/** How a step paces the work that it calls. */
export interface Pace {
  /** Whether to stop, and leave the rest to a later step. */
  isTimeUp(): boolean;
  /** Awaited before each piece of work, with its first match. Resolves with whether to play that one alone. */
  before(match: Match): Promise<boolean>;
}

/**
 * Plays matches of a game that plays itself, and fills in their scores. After a failure it goes on with one match at
 * a time, which finds the one at fault.
 */
export async function playMatches(
  pool: BattlePool,
  task: Omit<PlayTask, 'entries'>,
  entryOf: (seed: number) => string,
  pace: Pace,
): Promise<Failure | undefined> {
  const { matches, matchRules } = task;
  let [next, size, failures] = [0, MOST_MATCHES_A_TASK, 0];
  do {
    while (next < matches.length && isOver(matches[next] as Match, matchRules)) next++;
    if (next === matches.length) break;
    const sent = matches.slice(next, next + ((await pace.before(matches[next] as Match)) ? 1 : size));
    const seeds = sent.flatMap(({ first, second }) => (second === BYE ? [] : [first, second]));
    const played = await play(pool, {
      ...task,
      matches: sent,
      entries: new Map(seeds.map((seed) => [seed, entryOf(seed)])),
    });
    matches.splice(next, played.matches.length, ...played.matches);
    failures = played.failure === undefined ? 0 : failures + 1;
    if (played.failure !== undefined && failures === TRIES)
      return { reason: played.failure, match: matches[next] };
    size = failures > 0 ? 1 : Math.min(2 * played.matches.length, MOST_MATCHES_A_TASK);
  } while (failures > 0 || !pace.isTimeUp());
  return undefined;
}

function play(pool: BattlePool, task: PlayTask): Promise<Played> {
  return pool.runLong<Played>('play', task, task.runsPlugins, TASKS).catch((error: unknown) => {
    if (error instanceof PlayFailed) return { matches: [], failure: error.message };
    throw error;
  });
}
