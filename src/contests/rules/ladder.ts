// A ladder's matches and table. Its contenders are the players' ids.
import { hash } from 'node:crypto';
import { emptyCrosstable } from './crosstable.js';
import { matchRulesOf, type TournamentRules } from './index.js';
import { type Line, lineOf, type RankBy, ranked } from './lines.js';
import { FORFEIT, type Match, matchWinnerOf, newMatch, tossFor } from './match.js';
import { roundRobin } from './round-robin.js';

/** An entry's place on a ladder. */
export interface Slot {
  slot: number;
  player: number;
  digest: string;
}

/** With what its placement came to, a character for each slot. Of two entries, the later placement has their match. */
export interface PlacedSlot extends Slot {
  outcomes: string;
}

export const OUTCOME = { failed: 'x', none: '-' };
const [ZERO, FAILED] = [...`0${OUTCOME.failed}`].map((text) => text.charCodeAt(0)) as [number, number];

/** It covers the player, or else all matches between equal entries would go the same way. */
export function digestOf(player: number, ...entry: unknown[]): string {
  return hash('sha256', JSON.stringify([player, ...entry])).slice(0, 32);
}

/** The higher slot in the match of this number. The slots 1 and 0 play match 1, 2 and 0 match 2, 2 and 1 match 3. */
export function higherSlotOf(number: number): number {
  return Math.floor((1 + Math.sqrt(8 * number - 7)) / 2);
}

/** Its dice and seats are the same whichever of the two came first. */
export function matchBetween(one: Slot, other: Slot, seed: string): Match {
  const [low, high] = [Math.min(one.slot, other.slot), Math.max(one.slot, other.slot)];
  const sorted = one.digest < other.digest ? [one, other] : [other, one];
  const dice = sorted.map(({ digest }) => digest).join('-');
  const number = (high * (high - 1)) / 2 + low + 1;
  const [first, second] = (tossFor({ number, dice }, seed) ? sorted.reverse() : sorted) as [Slot, Slot];
  return { ...newMatch(number, [first.player, second.player]), dice };
}

/** Of the player's `matches`, which are by their rivals' slots. */
export function outcomesOf(player: number, matches: ReadonlyMap<number, Match>): string {
  return inSlots(matches)
    .map((match) => (match ? outcomeFor(player, match) : OUTCOME.none))
    .join('');
}

export function inSlots(matches: ReadonlyMap<number, Match>): (Match | undefined)[] {
  return Array.from({ length: Math.max(-1, ...matches.keys()) + 1 }, (_, slot) => matches.get(slot));
}

function outcomeFor(player: number, match: Match): string {
  if (match.forfeit === FORFEIT.both) return OUTCOME.failed;
  const winner = matchWinnerOf(match, true);
  return winner === null ? '1' : winner === player ? '2' : '0';
}

/** From one player's side to the match's, or back. */
export function sidesOf<T>({ first }: Match, player: number, one: T, other: T): [T, T] {
  return first === player ? [one, other] : [other, one];
}

/**
 * The table after some matches have `gone` and others have `come`. `placed` are in the order of their placements. They have
 * no scores, whose sums are carried over from the table `before`.
 */
export function ladderLines(
  placed: readonly PlacedSlot[],
  before: readonly Line[],
  { gone, come }: Record<'gone' | 'come', readonly Match[]>,
  rankBy: RankBy,
): Line[] {
  const table = crosstableOf(placed);
  const indexOf = new Map(placed.map(({ player }, index) => [player, index]));
  function addScore(player: number, scored: number, score: number): void {
    const index = indexOf.get(player);
    if (index === undefined) return;
    (table.scored[index] as number) += scored;
    (table.scores[index] as number) += score;
  }
  function count({ first, second, scored, firstScore, secondScore }: Match, sign: number): void {
    addScore(first, sign * scored, sign * firstScore);
    addScore(second, sign * scored, sign * secondScore);
  }
  for (const { contender, scored, score } of before) addScore(contender, scored, score);
  for (const match of gone) count(match, -1);
  for (const match of come) count(match, 1);

  const order = { ...roundRobin, rankBy };
  return ranked(
    placed.map(({ player }, index) => ({ ...lineOf(table, index, order), contender: player })),
    order,
  );
}

function crosstableOf(placed: readonly PlacedSlot[]) {
  const table = emptyCrosstable(placed.length);
  const { players, results, halfPoints } = table;
  const slots = placed.map(({ slot }) => slot);
  for (const [later, { outcomes }] of placed.entries()) {
    for (let earlier = 0; earlier < later; earlier++) {
      const code = outcomes.charCodeAt(slots[earlier] as number);
      const own = code === FAILED ? 0 : code - ZERO;
      const rivals = code === FAILED ? 0 : 2 - own;
      results[later * players + earlier] = 1 + own;
      results[earlier * players + later] = 1 + rivals;
      (halfPoints[later] as number) += own;
      (halfPoints[earlier] as number) += rivals;
    }
  }
  return table;
}

/** Whatever the format of its final, a ladder's match may be drawn. */
export const ladderRulesOf = (ladder: TournamentRules) => matchRulesOf({ ...ladder, format: 'round-robin' });
