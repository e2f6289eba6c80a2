import { addToTally, type Tally } from './estimates.js';
import { BYE, FORFEIT, type Match, type MatchRules, matchWinnerOf } from './match.js';

/** How a player may be out of a tournament, by the number that stands for it. */
export const OUT = [null, 'withdrew', 'removed'] as const;
export type Out = NonNullable<(typeof OUT)[number]>;

export interface Departure {
  contender: number;
  out: Out;
  /** How many rounds had been paired by then. */
  afterRound: number;
}

/**
 * All that the rounds so far have decided. Players are known as contenders, from 0. Its size follows from
 * their number alone, and it is plain data that a thread can read without a copy.
 */
export interface Crosstable {
  readonly players: number;
  rounds: number;
  matches: number;
  /** At `player * players + rival`: 0 if they have not met, or else 1 more than the player's half points from it. */
  readonly results: Uint8Array;
  readonly halfPoints: Uint16Array;
  readonly byes: Uint16Array;
  /** In how many matches each has had the first seat. */
  readonly firstSeats: Uint16Array;
  /** How many of each one's battles gave scores, and their sum. */
  readonly scored: Uint32Array;
  readonly scores: Float64Array;
  /** An index into `OUT`. */
  readonly out: Uint8Array;
  /** Only a table with win rates has them. */
  readonly tallies?: Tally[];
}

export function emptyCrosstable(players: number): Crosstable {
  return {
    players,
    rounds: 0,
    matches: 0,
    results: new Uint8Array(new SharedArrayBuffer(players * players)),
    halfPoints: new Uint16Array(players),
    byes: new Uint16Array(players),
    firstSeats: new Uint16Array(players),
    scored: new Uint32Array(players),
    scores: new Float64Array(players),
    out: new Uint8Array(players),
  };
}

export function haveMet({ players, results }: Crosstable, one: number, other: number): boolean {
  return results[one * players + other] !== 0;
}

export function markDepartures(table: Crosstable, departures: readonly Departure[]): void {
  for (const { contender, out } of departures) table.out[contender] = OUT.indexOf(out);
}

/** Which of two players are out, as a match's `forfeit`. */
export function forfeitOf({ out }: Crosstable, first: number, second: number): number {
  return (out[first] ? FORFEIT.first : 0) | (out[second] ? FORFEIT.second : 0);
}

export function addRound(table: Crosstable, matches: readonly Match[], rules: MatchRules): void {
  const { tallies } = table;
  for (const match of matches) {
    addMatch(table, match, rules.allowsDraws);
    if (!tallies || match.second === BYE) continue;
    for (const side of ['first', 'second'] as const)
      addToTally(tallies[match[side]] as Tally, match, side, rules.battles);
  }
  table.rounds++;
  table.matches += matches.length;
}

export function addMatch(table: Crosstable, match: Match, allowsDraws: boolean): void {
  const { first, second } = match;
  const winner = matchWinnerOf(match, allowsDraws);

  function count(player: number, rival: number, score: number): void {
    const halves = winner === player ? 2 : Number(winner === null && match.forfeit === 0);
    (table.halfPoints[player] as number) += halves;
    (table.scored[player] as number) += match.scored;
    (table.scores[player] as number) += score;
    if (rival === BYE) (table.byes[player] as number)++;
    else table.results[player * table.players + rival] = 1 + halves;
  }
  count(first, second, match.firstScore);
  if (second === BYE) return;
  count(second, first, match.secondScore);
  if (match.forfeit === 0) (table.firstSeats[first] as number)++;
}
