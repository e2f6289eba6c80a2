// Two bots play their match in pairs of battles, which have the same dice and opening, with the seats swapped.
import { hash } from 'node:crypto';
import type { Outcome } from '../../games/game.js';
import type { OpeningDraw } from '../../games/moves/opening.js';
import {
  type BattleSetup,
  battlesIn,
  countBattle,
  isOver,
  keyOf,
  type Match,
  type MatchRules,
  newMatch,
  nextSetup,
  SCORE_UNITS,
} from './match.js';

/** The first version of the formats that has pairs. */
export const PAIRS_SINCE = 4;

/** Battles that are counted together: a pair, or a single one if a match has an odd number. */
export interface Group {
  /** Its place in the match, from 0. */
  index: number;
  ordinals: number[];
}

export interface PairedSetup extends BattleSetup {
  opening?: OpeningDraw;
  /** Whether it is the second of its pair. The bots then get other dice of their own. */
  isReturn?: boolean;
}

export interface GroupResult extends Pick<Outcome, 'winner' | 'scores'> {
  /** Only if nobody drew any chance: after how many pairs its opening comes again. */
  period?: number | undefined;
}

/** Whether this pair of the match has been counted without being played. */
export const isRepeat = ({ repeated }: Match, index: number) =>
  Math.floor((repeated ?? 0) / 2 ** index) % 2 === 1;

export function groupAt(index: number, battles: number): Group {
  return { index, ordinals: [2 * index, 2 * index + 1].filter((ordinal) => ordinal < battles) };
}

/** The match's groups that are still to be played, in order. Each tie-break depends on the one before it, so only the next is known. */
export function groupsLeft(match: Match, rules: MatchRules): Group[] {
  if (isOver(match, rules)) return [];
  const { battles } = rules;
  const next = battlesIn(match);
  if (rules.formatVersion < PAIRS_SINCE)
    return Array.from({ length: Math.max(1, battles - next) }, (_, later) => ({
      index: next + later,
      ordinals: [next + later],
    }));
  if (next >= battles) return [{ index: Math.ceil(next / 2), ordinals: [next, next + 1] }];
  return Array.from({ length: Math.ceil(battles / 2) }, (_, index) => groupAt(index, battles))
    .filter(({ index }) => !isRepeat(match, index))
    .slice(match.samples ?? 0);
}

/** The groups that are worth playing now. A later pair may repeat an opening, which is known only once the earlier ones are played. */
export function groupsDue(match: Match, rules: MatchRules): Group[] {
  const left = groupsLeft(match, rules);
  if (rules.formatVersion < PAIRS_SINCE) return left;
  const end = Math.max(2 ** rules.opening, 2 * (left[0]?.index ?? 0) + 1);
  return left.filter(({ index }) => index < end);
}

export function setupsOf(match: Match, rules: MatchRules, { index, ordinals }: Group): PairedSetup[] {
  const secret = hash('sha256', `${rules.seed} ${keyOf(match)} openings`);
  const opening = { length: rules.opening, secret, index };
  return ordinals.map((ordinal, place) => ({
    ...nextSetup(match, rules, ordinals[0], ordinal),
    ...(ordinals.length === 2 && { opening, isReturn: place === 1 }),
  }));
}

/** The later pairs of a match that would go just like this one. */
export function repeatsOf(index: number, [one, other]: readonly GroupResult[], battles: number): number[] {
  const period = (other?.period && one?.period) ?? battles;
  const repeats: number[] = [];
  for (let later = index + period; 2 * later + 1 < battles; later += period) repeats.push(later);
  return repeats;
}

/** Counts the match's next group, and at once every later pair that would repeat it. Returns how many those are. */
export function countGroup(
  match: Match,
  rules: MatchRules,
  group: Group,
  results: readonly GroupResult[],
): number {
  const isTieBreak = battlesIn(match) >= rules.battles;
  const fresh = repeatsOf(group.index, results, rules.battles).filter((later) => !isRepeat(match, later));
  for (const later of fresh) match.repeated = (match.repeated ?? 0) + 2 ** later;
  const repeats = fresh.length;
  const setups = setupsOf(match, rules, group);
  addGroup(match, setups, results, 1 + repeats);
  // Whether there is a tie-break depends on the results, so it is no fair sample.
  if (!isTieBreak) match.samples = (match.samples ?? 0) + 1;
  return repeats;
}

/** Adds a group's results so many `times`, with the squares that tell how far groups differ. The caller counts the sample. */
export function addGroup(
  match: Match,
  setups: readonly BattleSetup[],
  results: readonly GroupResult[],
  times = 1,
): void {
  const own = newMatch(0, [match.first, match.second]);
  for (const [place, setup] of setups.entries()) {
    countBattle(own, setup, results[place] as GroupResult);
    for (let time = 0; time < times; time++) countBattle(match, setup, results[place] as GroupResult);
  }
  const plus = (before: number | null | undefined, sum: number) =>
    (before ?? 0) + (times * sum * sum) / setups.length;
  match.leadSquares = plus(match.leadSquares, own.firstWins - own.secondWins);
  match.firstSquares = plus(match.firstSquares, own.firstScore / SCORE_UNITS);
  match.secondSquares = plus(match.secondSquares, own.secondScore / SCORE_UNITS);
}
