import type { Pair } from '../../games/game.js';
import type { Crosstable } from './crosstable.js';
import type { TournamentFormat } from './format.js';
import { linesOf } from './lines.js';
import { BYE } from './match.js';
import { pairAll } from './swiss-pairing.js';

/** With no more rounds than this, any 128 players can be paired among themselves, which bounds the matching. */
export const MAX_SWISS_ROUNDS = 50;

/** Equal points meet where they can, and nobody meets twice. */
export const swiss: TournamentFormat = {
  criteria: ['halfPoints', 'halfBuchholz', 'quarterSonnebornBerger'],
  countsByes: true,
  allowsDraws: true,
  rounds: (players, asked) => Math.min(asked ?? Math.ceil(Math.log2(players)), MAX_SWISS_ROUNDS),
  matches: (players, rounds) => Math.floor(players / 2) * Math.min(rounds, players),
  pair: (table) => nextRound(table, swiss),
};

export const swissOfVersion1: TournamentFormat = {
  ...swiss,
  countsByes: false,
  // Up to that cap each player has yet to meet half of the field, so by Dirac's theorem a pairing exists.
  rounds: (players, asked) => Math.min(asked ?? Math.ceil(Math.log2(players)), Math.ceil(players / 2)),
  pair: (table) => nextRound(table, swissOfVersion1),
};

function nextRound(table: Crosstable, format: TournamentFormat): Pair<number>[] {
  const order = linesOf(table, format).flatMap(({ contender, out }) => (out ? [] : contender));
  if (order.length < 2) return [];
  const byFewestByes = (one: number, other: number) =>
    (table.byes[one] as number) - (table.byes[other] as number);
  for (const bye of order.length % 2 === 0 ? [undefined] : order.toReversed().sort(byFewestByes)) {
    const couples = pairAll(
      table,
      order.filter((contender) => contender !== bye),
    );
    if (couples) return bye === undefined ? couples : [...couples, [bye, BYE]];
  }
  return [];
}
