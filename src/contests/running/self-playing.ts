import { PlayFailed } from '../../lib/errors.js';
import type { BattlePool } from '../../workers/pool.js';
import { gameRulesOf, TASKS } from '../host.js';
import { BYE, isOver, type Match } from '../rules/match.js';
import type { Field, Step, TournamentFailure } from './step.js';
import type { MatchesTask, PlayedMatches } from './tasks.js';

const MOST_MATCHES_A_TASK = 1_024;
/** A frozen process or a lost thread fails a sound match once. */
const TRIES = 3;

/**
 * Plays matches of a game that plays itself, and fills in their scores. After a failure it goes on with one match at
 * a time, which finds the one at fault.
 */
export async function playSelfPlaying(
  step: Step,
  { rules: matchRules, contestantOf }: Field,
  matches: Match[],
): Promise<TournamentFailure | undefined> {
  const rules = gameRulesOf(step.tournament);
  const task = { rules, matchRules, runsPlugins: rules.plugins.length > 0 };
  let [next, size, failures] = [0, MOST_MATCHES_A_TASK, 0];
  do {
    while (next < matches.length && isOver(matches[next] as Match, matchRules)) next++;
    if (next === matches.length) break;
    const sent = matches.slice(next, next + ((await step.isSuspect(matches[next] as Match)) ? 1 : size));
    const contenders = sent.flatMap(({ first, second }) => (second === BYE ? [] : [first, second]));
    const played = await play(step.host.pool, {
      ...task,
      matches: sent,
      entries: new Map(contenders.map((contender) => [contender, contestantOf(contender).text])),
    });
    matches.splice(next, played.matches.length, ...played.matches);
    failures = played.failure === undefined ? 0 : failures + 1;
    if (played.failure !== undefined && failures === TRIES)
      return { reason: played.failure, match: matches[next] };
    size = failures > 0 ? 1 : Math.min(2 * played.matches.length, MOST_MATCHES_A_TASK);
  } while (failures > 0 || !step.isTimeUp);
  return undefined;
}

function play(pool: BattlePool, task: MatchesTask): Promise<PlayedMatches> {
  return pool.runLong<PlayedMatches>('play', task, task.runsPlugins, TASKS).catch((error: unknown) => {
    if (error instanceof PlayFailed) return { matches: [], failure: error.message };
    throw error;
  });
}
