import { type Crosstable, emptyCrosstable, OUT } from './crosstable.js';
import { type Estimate, estimateOf, shownEstimate } from './estimates.js';
import { SCORE_UNITS } from './match.js';

export const RANKINGS = ['points', 'score', 'battles'] as const;
export type RankBy = (typeof RANKINGS)[number];

/** Points count halves, and Sonneborn-Berger quarters, so that all are whole. */
export type Criterion = 'halfPoints' | 'halfBuchholz' | 'quarterSonnebornBerger';

/** One player's line of the table. `out`, `scored` and `score` are as in the crosstable. */
export type Line = Record<
  'rank' | 'contender' | 'wins' | 'draws' | 'losses' | 'byes' | 'out' | 'scored' | 'score' | Criterion,
  number
> & { estimate?: Estimate | undefined };

/** What a table is ordered by. */
export interface Order {
  criteria: readonly Criterion[];
  /** Whether a bye adds to the tie-breaks. */
  countsByes?: boolean;
  rankBy?: RankBy;
}

export function linesOf(table: Crosstable, order: Order): Line[] {
  return ranked(
    Array.from({ length: table.players }, (_, contender) => lineOf(table, contender, order)),
    order,
  );
}

/** From the best. Those who are equal in all that the order compares share a rank, and stand in order of contender. */
export function ranked(lines: readonly Line[], { criteria, rankBy, countsByes: isSwiss }: Order): Line[] {
  const [isByScore, isByBattles] = [rankBy === 'score', rankBy === 'battles'];
  // A mean would reward leaving after one good match. So would a win rate in a Swiss, which pairs a leaver no more.
  function tierOf(line: Line): number {
    if (OUT[line.out] === 'removed') return 2;
    return Number(
      isByScore ? line.out > 0 || meanOf(line) === null : isByBattles && isSwiss === true && line.out > 0,
    );
  }
  const lead = (one: Line, other: Line) =>
    tierOf(other) - tierOf(one) ||
    (isByScore && (meanOf(one) ?? 0) - (meanOf(other) ?? 0)) ||
    (isByBattles && (one.estimate?.winRate ?? 0) - (other.estimate?.winRate ?? 0)) ||
    criteria.reduce((found, key) => found || one[key] - other[key], 0);
  const sorted = lines.toSorted((one, other) => lead(other, one) || one.contender - other.contender);
  let rank = 0;
  return sorted.map((line, index) => {
    if (index === 0 || lead(sorted[index - 1] as Line, line) !== 0) rank = index + 1;
    return { ...line, rank };
  });
}

export function lineOf(table: Crosstable, contender: number, { countsByes }: Order): Line {
  const { players, results, halfPoints } = table;
  const [own, byes] = [halfPoints[contender] as number, table.byes[contender] as number];
  // A bye stands for a win over a rival with one's own points, but half a point a round at most (FIDE C.07, article 16).
  let halfBuchholz = countsByes ? byes * Math.min(own, table.rounds) : 0;
  let [wins, draws, losses, quarterSonnebornBerger] = [0, 0, 0, 2 * halfBuchholz];
  for (let rival = 0; rival < players; rival++) {
    const halves = (results[contender * players + rival] as number) - 1;
    if (halves < 0) continue;
    const rivalsHalves = halfPoints[rival] as number;
    wins += Number(halves === 2);
    draws += Number(halves === 1);
    losses += Number(halves === 0);
    halfBuchholz += rivalsHalves;
    quarterSonnebornBerger += halves * rivalsHalves;
  }
  const [out, scored, score] = [table.out[contender], table.scored[contender], table.scores[contender]] as [
    number,
    number,
    number,
  ];
  const tally = table.tallies?.[contender];
  return {
    estimate: tally && estimateOf(tally),
    rank: 1,
    contender,
    halfPoints: own,
    wins,
    draws,
    losses,
    byes,
    halfBuchholz,
    quarterSonnebornBerger,
    out,
    scored,
    score,
  };
}

/** Everyone's line before the first round. */
export const UNPLAYED = lineOf(emptyCrosstable(1), 0, { criteria: [] });

function meanOf({ score, scored, estimate }: Line): number | null {
  if (estimate) return estimate.meanScore === null ? null : estimate.meanScore / SCORE_UNITS;
  return scored === 0 ? null : Math.round(score / scored) / SCORE_UNITS + 0;
}

/** A line as the API and the record show it. */
export function standingOfLine(
  line: Line,
  Username: string,
  isSeeded: boolean,
  References: Record<string, number | null>,
) {
  return {
    Rank: line.rank,
    Username,
    Points: line.halfPoints / 2,
    Wins: line.wins,
    Draws: line.draws,
    Losses: line.losses,
    Byes: line.byes,
    Buchholz: line.halfBuchholz / 2,
    SonnebornBerger: line.quarterSonnebornBerger / 4,
    Score: meanOf(line),
    Out: OUT[line.out] ?? null,
    Seeding: isSeeded ? line.contender + 1 : null,
    ...shownEstimate(line.estimate),
    References,
  };
}

export type TournamentStanding = ReturnType<typeof standingOfLine>;
