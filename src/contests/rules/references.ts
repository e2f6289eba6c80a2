// What a tournament's record must know of the matches against references, to replay them.
import { FORMAT_VERSION, type TournamentRules } from './index.js';
import { battlesIn, type Match, type MatchRules } from './match.js';

export const MAX_REFERENCES = 8;
export const DEFAULT_REFERENCE_BATTLES = 20;
/** Far above the number of any match between entries. */
const FIRST_NUMBER = 10_000_000;

/** The number of a match in the final, from which its dice follow. `reference` is a place in the list, from 0. */
export function referenceMatchNumber(contender: number, reference: number): number {
  return FIRST_NUMBER + contender * MAX_REFERENCES + reference;
}

/** For a match that counts in no table. */
export function sideRulesOf(
  { seed, opening }: Pick<TournamentRules, 'seed' | 'opening'>,
  battles: number,
): MatchRules {
  return { seed, battles, formatVersion: FORMAT_VERSION, allowsDraws: true, opening: opening ?? 0 };
}

/** The share of its battles that the first player has won, with a draw as half. It is rounded like a win rate. */
export function shareOfFirst(match: Match): number {
  return Math.round((1e6 * (match.firstWins + match.draws / 2)) / battlesIn(match)) / 1e6;
}
