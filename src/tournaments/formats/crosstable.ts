import { BYE, type Match, winnerOf } from './match.js';

/** Points count halves, and Sonneborn-Berger quarters, so that all are whole. */
export type Criterion = 'halfPoints' | 'halfBuchholz' | 'quarterSonnebornBerger';

/** One player's line of the table. */
export type Line = Record<'rank' | 'seed' | 'wins' | 'draws' | 'losses' | 'byes' | Criterion, number>;

/**
 * All that the rounds so far have decided. Players are known by their seed, from 0. Its size follows from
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
}

export function emptyCrosstable(players: number): Crosstable {
  const results = new Uint8Array(new SharedArrayBuffer(players * players));
  return {
    players,
    rounds: 0,
    matches: 0,
    results,
    halfPoints: new Uint16Array(players),
    byes: new Uint16Array(players),
  };
}

export function haveMet({ players, results }: Crosstable, one: number, other: number): boolean {
  return results[one * players + other] !== 0;
}

export function addRound(table: Crosstable, matches: readonly Match[], allowsDraws: boolean): void {
  const { players, results, halfPoints, byes } = table;
  function score(player: number, rival: number, halves: number): void {
    (halfPoints[player] as number) += halves;
    if (rival === BYE) (byes[player] as number)++;
    else results[player * players + rival] = 1 + halves;
  }
  for (const match of matches) {
    const { first, second } = match;
    const winner = winnerOf(match, allowsDraws);
    const halves = winner === null ? 1 : winner === first ? 2 : 0;
    score(first, second, halves);
    if (second !== BYE) score(second, first, 2 - halves);
  }
  table.rounds++;
  table.matches += matches.length;
}

/** From the best. Those who are equal in all the criteria share a rank, and stand in order of seed. */
export function linesOf(table: Crosstable, criteria: readonly Criterion[]): Line[] {
  const lead = (one: Line, other: Line) => criteria.reduce((found, key) => found || one[key] - other[key], 0);
  const lines = Array.from({ length: table.players }, (_, seed) => lineOf(table, seed));
  lines.sort((one, other) => lead(other, one));
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    line.rank = above && lead(above, line) === 0 ? above.rank : index + 1;
  }
  return lines;
}

function lineOf({ players, results, halfPoints, byes }: Crosstable, seed: number): Line {
  let [wins, draws, losses, halfBuchholz, quarterSonnebornBerger] = [0, 0, 0, 0, 0];
  for (let rival = 0; rival < players; rival++) {
    const halves = (results[seed * players + rival] as number) - 1;
    if (halves < 0) continue;
    const rivalsHalves = halfPoints[rival] as number;
    wins += Number(halves === 2);
    draws += Number(halves === 1);
    losses += Number(halves === 0);
    halfBuchholz += rivalsHalves;
    quarterSonnebornBerger += halves * rivalsHalves;
  }
  const own = { halfPoints: halfPoints[seed] as number, byes: byes[seed] as number };
  return { rank: 0, seed, ...own, wins, draws, losses, halfBuchholz, quarterSonnebornBerger };
}

/** Everyone's line before the first round. */
export const UNPLAYED = linesOf(emptyCrosstable(1), [])[0] as Line;

/** A line as the API and the record show it. */
export function standingOf(line: Line, Username: string) {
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
  };
}

export type TournamentStanding = ReturnType<typeof standingOf>;
