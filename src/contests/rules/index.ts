import { type Crosstable, emptyCrosstable, forfeitOf } from './crosstable.js';
import { newTally } from './estimates.js';
import type { FormatName, TournamentFormat } from './format.js';
import { knockout } from './knockout.js';
import type { Order, RankBy } from './lines.js';
import { BYE, type Match, type MatchRules, newMatch, tossFor } from './match.js';
import { PAIRS_SINCE } from './pairs.js';
import { roundRobin, roundRobinOfVersion1 } from './round-robin.js';
import { swiss, swissOfVersion1 } from './swiss.js';

/**
 * The pairings, the battles' seeds and seats, and the tables. Records are replayed with them, so a change
 * to any takes a new version, and the old one must stay playable.
 */
const VERSIONS: Record<FormatName, TournamentFormat>[] = [
  { 'round-robin': roundRobinOfVersion1, swiss: swissOfVersion1, knockout },
  { 'round-robin': roundRobin, swiss, knockout },
  // Version 3 differs only in `countCourse`.
  { 'round-robin': roundRobin, swiss, knockout },
  // Version 4 has bots play in pairs, and gives win rates in games with moves.
  { 'round-robin': roundRobin, swiss, knockout },
];

export const FORMAT_VERSION = VERSIONS.length;

/** All that a tournament's result follows from, besides its game, its entries and who has left. */
export interface TournamentRules {
  format: FormatName;
  formatVersion: number;
  battles: number;
  rankBy: RankBy;
  /** Only in a game with moves. */
  opening: number | null;
  seed: string;
}

export function tournamentFormatOf({
  format,
  formatVersion,
}: Pick<TournamentRules, 'format' | 'formatVersion'>): TournamentFormat {
  return VERSIONS[formatVersion - 1]?.[format] as TournamentFormat;
}

export function orderOf(rules: TournamentRules): Order {
  // The setting of a ladder that ends in a knockout is for the ladder alone.
  return { ...tournamentFormatOf(rules), rankBy: rules.format === 'knockout' ? 'points' : rules.rankBy };
}

export function matchRulesOf(rules: TournamentRules): MatchRules {
  const { seed, battles, formatVersion } = rules;
  const { allowsDraws } = tournamentFormatOf(rules);
  return { seed, battles, formatVersion, allowsDraws, opening: rules.opening ?? 0 };
}

/** The crosstable before the first round. */
export function firstCrosstable(rules: TournamentRules, players: number, hasMoves: boolean): Crosstable {
  const table = emptyCrosstable(players);
  if (!hasMoves || rules.formatVersion < PAIRS_SINCE) return table;
  return { ...table, tallies: Array.from({ length: players }, newTally) };
}

export function nextMatches(rules: TournamentRules, table: Crosstable): Match[] {
  const format = tournamentFormatOf(rules);
  const keepsOrder = format.givesSeats || rules.formatVersion === 1;
  return format.pair(table).map(([one, other], index) => {
    const match = newMatch(table.matches + index + 1, [one, other]);
    if (other === BYE) return match;
    const moreOften = (table.firstSeats[one] as number) - (table.firstSeats[other] as number);
    const swaps = !keepsOrder && (moreOften === 0 ? tossFor(match, rules.seed) : moreOften > 0);
    const [first, second] = swaps ? [other, one] : [one, other];
    return newMatch(match.number, [first, second], forfeitOf(table, first, second));
  });
}
