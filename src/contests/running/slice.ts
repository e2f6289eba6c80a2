import { inOneSlice, type SliceLimits } from '../../workers/guards.js';
import { type Match, type MatchRules, unfinished } from '../rules/match.js';

/** Plays battles until the slice of time is over or one fails. Gives the last match that it began, and why that failed. */
export function playInSlice(
  limits: SliceLimits,
  matches: Match[],
  rules: MatchRules,
  play: (match: Match) => void,
) {
  let last = matches[0] as Match;
  function playOne(match: Match): undefined {
    last = match;
    play(match);
  }
  const failure = inOneSlice(limits, unfinished(matches, rules), playOne, Boolean).at(-1)?.error;
  return { last, failure };
}
