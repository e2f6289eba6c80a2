import { addMatch, emptyCrosstable } from './crosstable.js';
import { addToTally, estimateOf, newTally, type Tally } from './estimates.js';
import { type Missing, Strengths, scoreForecaster } from './forecast.js';
import { type Line, lineOf, type RankBy, ranked } from './lines.js';
import { battlesIn, isOver, type Match, type MatchRules } from './match.js';
import { pairsOf, roundRobin } from './round-robin.js';

/**
 * The table of a ladder of bots. Battles that were played count as they went, and the others as predicted. So once none is
 * missing, it is the table of a round robin.
 *
 * @param players Their ids. In `matches`, which are those that have begun, a contender is a place in this list.
 */
export function botTable(
  players: readonly number[],
  matches: readonly Match[],
  rules: MatchRules,
  rankBy: RankBy,
  strengths = new Strengths(players.length, matches),
): Line[] {
  const table = emptyCrosstable(players.length);
  const tallies = players.map(newTally);
  const missing = players.map((_, own) =>
    new Uint8Array(players.length).fill(rules.battles).fill(0, own, own + 1),
  );
  let over = 0;
  for (const match of matches) {
    const { first, second } = match;
    addToTally(tallies[first] as Tally, match, 'first', rules.battles);
    addToTally(tallies[second] as Tally, match, 'second', rules.battles);
    const left = isOver(match, rules) ? 0 : rules.battles - battlesIn(match);
    (missing[first] as Missing)[second] = left;
    (missing[second] as Missing)[first] = left;
    if (left > 0) continue;
    addMatch(table, match, true);
    over++;
  }
  const isWhole = over === pairsOf(players.length);
  const forecastScore = isWhole ? undefined : scoreForecaster(players.length, matches);
  const order = { ...roundRobin, rankBy: rankBy === 'points' && !isWhole ? 'battles' : rankBy } as const;
  const lines = players.map((contender, index) => {
    const own = missing[index] as Missing;
    const toCome = { wins: strengths.forecast(index, own), score: forecastScore?.(index, own) };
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
