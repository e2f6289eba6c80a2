import { hash } from 'node:crypto';
import type { Game, Outcome, Pair, Seat } from '../../games/game.js';

/** The second player of a match that has none. */
export const BYE = -1;
const MOST_TIE_BREAKS = 10;

/** Its players are seeds, which count from 0. Its number counts from 1, through all rounds. */
export type Match = Record<'number' | 'first' | 'second' | 'firstWins' | 'secondWins' | 'draws', number>;

/** What decides a match, besides its number and its players' entries. */
export interface MatchRules {
  /** The tournament's. */
  seed: string;
  battles: number;
  allowsDraws: boolean;
}

/** One battle of a match. `seats` are the players' seeds. */
export interface Bout {
  seed: string;
  seats: Pair<number>;
}

export function newMatch(number: number, [first, second]: Pair<number>): Match {
  return { number, first, second, firstWins: 0, secondWins: 0, draws: 0 };
}

export function battlesIn({ firstWins, secondWins, draws }: Match): number {
  return firstWins + secondWins + draws;
}

export function isOver(match: Match, { battles, allowsDraws }: MatchRules): boolean {
  const isSettled = allowsDraws || match.firstWins !== match.secondWins;
  return match.second === BYE || battlesIn(match) >= battles + (isSettled ? 0 : MOST_TIE_BREAKS);
}

/** The winner's seed, or `null` for a draw. */
export function winnerOf(
  { first, second, firstWins, secondWins }: Match,
  allowsDraws: boolean,
): number | null {
  if (second === BYE || firstWins > secondWins) return first;
  if (secondWins > firstWins) return second;
  return allowsDraws ? null : Math.min(first, second);
}

/** Its seed is a hash, so it gives away nothing of the tournament's, which is secret until the end. */
export function nextBout(match: Match, { seed }: MatchRules): Bout {
  const played = battlesIn(match);
  const digest = hash('sha256', `${seed} ${match.number} ${played}`);
  const firstDigest = played === 0 ? digest : hash('sha256', `${seed} ${match.number} 0`);
  const areSwapped = (Number.parseInt(firstDigest.slice(-1), 16) + played) % 2 === 1;
  return {
    seed: digest.slice(0, 32),
    seats: areSwapped ? [match.second, match.first] : [match.first, match.second],
  };
}

export function countBout(match: Match, { seats }: Bout, winner: Outcome['winner']): void {
  if (winner === null) match.draws++;
  else if (seats[winner] === match.first) match.firstWins++;
  else match.secondWins++;
}

/** Does nothing once the match is over, so work that was interrupted can be repeated. */
export function playBout(match: Match, rules: MatchRules, game: Game, seatOf: (seed: number) => Seat): void {
  if (isOver(match, rules)) return;
  const bout = nextBout(match, rules);
  countBout(match, bout, game.play([seatOf(bout.seats[0]), seatOf(bout.seats[1])], bout.seed).winner);
}

/** Gives each match again and again, until it is over. */
export function* unfinished(matches: readonly Match[], rules: MatchRules): Generator<Match> {
  for (const match of matches) while (!isOver(match, rules)) yield match;
}
