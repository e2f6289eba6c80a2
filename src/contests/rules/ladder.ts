// A ladder's matches and table. Its contenders are the players' ids.
import { hash } from 'node:crypto';
import type { Pair } from '../../games/game.js';
import { emptyCrosstable } from './crosstable.js';
import { FORMAT_VERSION, matchRulesOf, type TournamentRules } from './index.js';
import { type Line, lineOf, type RankBy, ranked } from './lines.js';
import { FORFEIT, isOver, type Match, type MatchRules, newMatch, tossFor } from './match.js';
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

/** What is counted of a match. Those that a placement holds have its own player first. */
export const COUNTS = [
  'firstWins',
  'secondWins',
  'draws',
  'scored',
  'firstScore',
  'secondScore',
  'samples',
  'leadSquares',
  'firstSquares',
  'secondSquares',
  'repeated',
] as const;

type CountKey = (typeof COUNTS)[number];

/** An entry in the table with its matches. Each list has an item for each slot, and is left out if all would be 0. */
export interface Placement extends PlacedSlot {
  /** Is greater for a later placement. */
  turn: number;
  counts: Partial<Record<CountKey, (number | null)[] | null>>;
}

/** Any other outcome is the number of half points that were earned. */
export const OUTCOME = { failed: 'x', open: '?', none: '-' };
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

/** The same match with this player first. */
export function seenBy(player: number, match: Match): Match {
  if (match.first === player) return match;
  const {
    first,
    second,
    firstWins,
    secondWins,
    firstScore,
    secondScore,
    firstSquares = 0,
    secondSquares = 0,
  } = match;
  return {
    ...match,
    first: second,
    second: first,
    firstWins: secondWins,
    secondWins: firstWins,
    firstScore: secondScore,
    secondScore: firstScore,
    firstSquares: secondSquares,
    secondSquares: firstSquares,
  };
}

/** The match that a placement holds for the rival in this slot, without its number and dice. */
export function heldMatch(
  { outcomes, counts }: Pick<Placement, 'outcomes' | 'counts'>,
  slot: number,
  contenders: Pair<number>,
): Match {
  const match = newMatch(0, contenders, outcomes[slot] === OUTCOME.failed ? FORFEIT.both : 0);
  for (const key in counts) {
    const count = counts[key as CountKey]?.[slot];
    if (count) match[key as CountKey] = count;
  }
  return match;
}

/** Whether the match that a placement holds for this slot has had a battle, or has failed. */
export function hasBegun({ outcomes, counts }: Placement, slot: number): boolean {
  const { firstWins, secondWins, draws } = counts;
  return (
    Boolean(firstWins?.[slot] || secondWins?.[slot] || draws?.[slot]) || outcomes[slot] === OUTCOME.failed
  );
}

/** Of two entries, the later placement holds their match. */
export const holderAndRival = (one: Placement, other: Placement): Pair<Placement> =>
  one.turn > other.turn ? [one, other] : [other, one];

/** With its number and dice, and with players' ids for contenders. */
export function matchHeldBetween(one: Placement, other: Placement, seed: string): Match {
  const [holder, rival] = holderAndRival(one, other);
  const { number, first, dice } = matchBetween(holder, rival, seed);
  return {
    ...seenBy(first, heldMatch(holder, rival.slot, [holder.player, rival.player])),
    number,
    dice: dice as string,
  };
}

export function holdMatch(holder: Placement, slot: number, match: Match, rules: MatchRules): void {
  const own = seenBy(holder.player, match);
  for (const key of COUNTS) {
    if (!own[key] && !holder.counts[key]?.[slot]) continue;
    holder.counts[key] ??= [];
    holder.counts[key][slot] = own[key] ?? 0;
  }
  const halves = String(1 + Math.sign(own.firstWins - own.secondWins));
  const outcome = own.forfeit ? OUTCOME.failed : isOver(own, rules) ? halves : OUTCOME.open;
  const outcomes = holder.outcomes.padEnd(slot, OUTCOME.none);
  holder.outcomes = outcomes.slice(0, slot) + outcome + outcomes.slice(slot + 1);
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

/** Whatever the format of its final, a ladder's match may be drawn. It has no record, so it always plays by the newest rules. */
export const ladderRulesOf = (ladder: TournamentRules) =>
  matchRulesOf({ ...ladder, format: 'round-robin', formatVersion: FORMAT_VERSION });
