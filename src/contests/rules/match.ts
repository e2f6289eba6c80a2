import { hash } from 'node:crypto';
import type { Game, Outcome, Pair, Seat, Side } from '../../games/game.js';
import type { Ending, SeatedMove } from '../../games/moves/types.js';

/** The second player of a match that has none. */
export const BYE = -1;
/** Scores are added up in millionths, so that the order of adding decides no rank. */
export const SCORE_UNITS = 1_000_000;
/** Who has forfeited a match. */
export const FORFEIT = { first: 1, second: 2, both: 3 };
const MOST_TIE_BREAKS = 10;

export interface Match {
  /** From 1, through all rounds. */
  number: number;
  /** The two contenders. That is each player's place in the seeding, from 0, or on a ladder their id. */
  first: number;
  second: number;
  firstWins: number;
  secondWins: number;
  draws: number;
  /** 0, or one of `FORFEIT`. */
  forfeit: number;
  /** How many battles gave scores, and their sums. */
  scored: number;
  firstScore: number;
  secondScore: number;
  /** On a ladder, what its dice follow from in place of its number. */
  dice?: string | null;
  /** The rest are only for two bots. This counts the pairs that were played, and an odd last battle. */
  samples?: number | null;
  /** Sums of squares over those, of the first's lead in wins and of each one's score. */
  leadSquares?: number | null;
  firstSquares?: number | null;
  secondSquares?: number | null;
  /** A bit for each pair that was counted without being played, as it would have repeated an earlier one. */
  repeated?: number | null;
}

/** What decides a match, besides its number and its players' entries. */
export interface MatchRules {
  /** The tournament's. */
  seed: string;
  battles: number;
  allowsDraws: boolean;
  formatVersion: number;
  /** How many moves are made for two bots. */
  opening: number;
}

/** One battle of a match. `seats` are contenders. */
export interface BattleSetup {
  seed: string;
  seats: Pair<number>;
}

export function newMatch(number: number, [first, second]: Pair<number>, forfeit = 0): Match {
  return {
    number,
    first,
    second,
    firstWins: 0,
    secondWins: 0,
    draws: 0,
    forfeit,
    scored: 0,
    firstScore: 0,
    secondScore: 0,
  };
}

export function battlesIn({ firstWins, secondWins, draws }: Match): number {
  return firstWins + secondWins + draws;
}

export function battlesOf(matches: readonly Match[]): number {
  return matches.reduce((sum, match) => sum + battlesIn(match), 0);
}

export function isOver(match: Match, { battles, allowsDraws }: MatchRules): boolean {
  if (match.second === BYE || match.forfeit > 0) return true;
  const isSettled = allowsDraws || match.firstWins !== match.secondWins;
  return battlesIn(match) >= battles + (isSettled ? 0 : MOST_TIE_BREAKS);
}

/** The winning contender. It is `null` after a draw, and if both have forfeited. */
export function matchWinnerOf(
  { first, second, firstWins, secondWins, forfeit }: Match,
  allowsDraws: boolean,
): number | null {
  const lead =
    forfeit > 0 ? (forfeit & FORFEIT.second) / 2 - (forfeit & FORFEIT.first) : firstWins - secondWins;
  if (second === BYE || lead > 0) return first;
  if (lead < 0) return second;
  return allowsDraws ? null : Math.min(first, second);
}

/** Tells a match from all others of its tournament, also on a ladder, whose numbers are used again. */
export function keyOf({ number, dice }: Pick<Match, 'number' | 'dice'>): string {
  return dice ?? String(number);
}

/** A fair coin for each match, which nobody can call while the seed is secret. */
export function tossFor(match: Pick<Match, 'number' | 'dice'>, seed: string): boolean {
  return Number.parseInt(hash('sha256', `${seed} ${keyOf(match)} 0`).slice(-1), 16) % 2 === 1;
}

/**
 * Its seed is a hash, so it gives away nothing of the tournament's, which is secret until the end.
 *
 * @param begun How many battles the match has had, with the void ones, whose dice have been seen.
 * @param played The same without the void ones.
 */
export function nextSetup(
  match: Match,
  { seed, formatVersion }: MatchRules,
  begun = battlesIn(match),
  played = battlesIn(match),
): BattleSetup {
  // Since version 2, the pairing has settled who begins.
  const swaps = played + Number(formatVersion === 1 && tossFor(match, seed));
  return {
    seed: hash('sha256', `${seed} ${keyOf(match)} ${begun}`).slice(0, 32),
    seats: swaps % 2 === 1 ? [match.second, match.first] : [match.first, match.second],
  };
}

export function countBattle(
  match: Match,
  { seats }: BattleSetup,
  { winner, scores }: Pick<Outcome, 'winner' | 'scores'>,
): void {
  if (winner === null) match.draws++;
  else if (seats[winner] === match.first) match.firstWins++;
  else match.secondWins++;
  if (!scores) return;
  const [firsts, seconds] = seats[0] === match.first ? scores : [scores[1], scores[0]];
  match.scored++;
  match.firstScore += Math.round(firsts * SCORE_UNITS);
  match.secondScore += Math.round(seconds * SCORE_UNITS);
}

/**
 * The same for a battle with moves. Whoever loses on time without having moved loses the rest of the match too. If both
 * players are out, both lose the match; up to version 2, its remaining battles were drawn.
 */
export function countCourse(
  match: Match,
  rules: MatchRules,
  setup: BattleSetup,
  result: Ending & Pick<Outcome, 'scores'> & { moves: readonly SeatedMove[] },
): void {
  const { winner, reason, moves } = result;
  if (reason === 'void') return;
  if (reason === 'forfeit' && winner === null && rules.formatVersion >= 3) {
    match.forfeit = FORFEIT.both;
    return;
  }
  countBattle(match, setup, result);
  if (reason !== 'time' || moves.some(([seat]) => seat !== winner)) return;
  while (!isOver(match, rules)) countBattle(match, setup, result);
  const present = setup.seats[winner as Side];
  if (matchWinnerOf(match, rules.allowsDraws) === present)
    match.forfeit = present === match.first ? FORFEIT.second : FORFEIT.first;
}

/** Does nothing once the match is over, so work that was interrupted can be repeated. */
export function playNextBattle(
  match: Match,
  rules: MatchRules,
  game: Game,
  seatOf: (contender: number) => Seat,
): void {
  if (isOver(match, rules)) return;
  const setup = nextSetup(match, rules);
  countBattle(match, setup, game.play([seatOf(setup.seats[0]), seatOf(setup.seats[1])], setup.seed));
}

/** Gives each match again and again, until it is over. */
export function* unfinished(matches: readonly Match[], rules: MatchRules): Generator<Match> {
  for (const match of matches) while (!isOver(match, rules)) yield match;
}
