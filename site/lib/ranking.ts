// What a table's order rests on, so that a screen can show just that.
import type { Standing, Tournament } from './types.js';

export type Criterion = 'Score' | 'WinRate' | 'Points' | 'Buchholz' | 'SonnebornBerger';

const MOST_ADDED_DIGITS = 2;
const TIE_BREAKS: Record<Tournament['Format'], Criterion[]> = {
  'round-robin': ['SonnebornBerger'],
  swiss: ['Buchholz', 'SonnebornBerger'],
  knockout: [],
};

export interface Ranking {
  /** From the one that counts first. */
  criteria: Criterion[];
  /** Those after the first that put some row above the next. */
  deciding: Set<Criterion>;
  /** For each row that is level with a neighbour, those that it took to part the two. */
  tieBreaks: Map<Standing, Criterion[]>;
  /** Whether it is a ladder of bots that lacks matches, and so goes by a prediction. */
  isEstimate: boolean;
}

export function rankingOf(tournament: Tournament, isLadder: boolean, rows: readonly Standing[]): Ranking {
  const format = isLadder ? 'round-robin' : tournament.Format;
  const isEstimate =
    isLadder &&
    rows.some(
      ({ WinRate, Wins, Draws, Losses }) =>
        WinRate !== null && Wins + Draws + Losses < tournament.Players - 1,
    );
  const rankBy = format === 'knockout' ? 'points' : tournament.RankBy;
  const first: Criterion[] =
    rankBy === 'score' ? ['Score'] : rankBy === 'battles' || isEstimate ? ['WinRate'] : [];
  const criteria: Criterion[] = [...first, 'Points', ...TIE_BREAKS[format]];
  const deciding = new Set<Criterion>();
  const tieBreaks = new Map<Standing, Criterion[]>();
  for (const [above, below] of neighbours(rows)) {
    const depth = above.Rank === below.Rank ? -1 : criteria.findIndex((key) => above[key] !== below[key]);
    if (depth < 1) continue;
    deciding.add(criteria[depth] as Criterion);
    for (const row of [above, below])
      if (depth > (tieBreaks.get(row)?.length ?? 0)) tieBreaks.set(row, criteria.slice(1, depth + 1));
  }
  return { criteria, deciding, tieBreaks, isEstimate };
}

/** How many decimals to show: `least`, or a few more if unequal neighbours would look equal. */
export function digitsToTell(numbers: readonly number[], least: number): number {
  const differing = neighbours(numbers).filter(([one, next]) => one !== next);
  const looksTied = (digits: number) =>
    differing.some(([one, next]) => one.toFixed(digits) === next.toFixed(digits));
  let digits = least;
  while (digits < least + MOST_ADDED_DIGITS && looksTied(digits)) digits++;
  return digits;
}

function neighbours<Item>(items: readonly Item[]): [Item, Item][] {
  return items.slice(1).map((item, index) => [items[index] as Item, item]);
}
