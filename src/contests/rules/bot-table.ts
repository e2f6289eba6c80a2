import { addMatch, emptyCrosstable } from './crosstable.js';
import { addToTally, estimateOf, newTally, type Tally } from './estimates.js';
import { type Missing, Strengths, scoreForecaster } from './forecast.js';
import { type Line, lineOf, type RankBy, ranked } from './lines.js';
import type { Match, MatchRules } from './match.js';
import { battlesIn, isOver } from './match.js';
import { roundRobin } from './round-robin.js';

/**
 * The table of a ladder of bots. Battles that were played count as they went, and the others as predicted. So once none is
 * missing, it is the table of a round robin.
 *
 * @param players Their ids. In `matches`, which has one for each two of them, a contender is a place in this list.
 */
export function botTable(
  players: readonly number[],
  matches: readonly Match[],
  rules: MatchRules,
  rankBy: RankBy,
): Line[] {
  const table = emptyCrosstable(players.length);
  const tallies = players.map(newTally);
  const missing = players.map((): Missing => []);
  for (const match of matches) {
    const { first, second } = match;
    if (battlesIn(match) + match.forfeit > 0) {
      addToTally(tallies[first] as Tally, match, 'first', rules.battles);
      addToTally(tallies[second] as Tally, match, 'second', rules.battles);
    }
    if (isOver(match, rules)) addMatch(table, match, true);
    else {
      missing[first]?.push([second, rules.battles - battlesIn(match)]);
      missing[second]?.push([first, rules.battles - battlesIn(match)]);
    }
  }
  const isWhole = missing.every(({ length }) => length === 0);
  const strengths = isWhole ? undefined : new Strengths(players.length, matches);
  const forecastScore = isWhole ? undefined : scoreForecaster(players.length, matches);
  const order = { ...roundRobin, rankBy: rankBy === 'points' && !isWhole ? 'battles' : rankBy } as const;
  const lines = players.map((contender, index) => {
    const own = missing[index] as Missing;
    const toCome = { wins: strengths?.forecast(index, own), score: forecastScore?.(index, own) };
    return {
      ...lineOf(table, index, order),
      contender,
      estimate: estimateOf(tallies[index] as Tally, toCome),
    };
  });
  return ranked(lines, order);
}

/** For a final that begins while matches are missing. The low end of an interval gives a lucky start no advantage. */
export function byLowEnd(lines: readonly Line[], rankBy: RankBy): Line[] {
  const lowEnd = ({ estimate }: Line) =>
    estimate?.[rankBy === 'score' ? 'scoreLow' : 'winLow'] ?? Number.MIN_SAFE_INTEGER;
  return lines.toSorted((one, other) => lowEnd(other) - lowEnd(one));
}
