import type { Pair } from '../../games/game.js';
import type { Crosstable } from './crosstable.js';
import type { Order } from './lines.js';

export const FORMAT_NAMES = ['round-robin', 'swiss', 'knockout'] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

/** A kind of tournament. Its functions are pure, and part of the stored format. */
export interface TournamentFormat extends Order {
  allowsDraws: boolean;
  /** For two or more players. Only some formats heed what the organiser has `asked`. */
  rounds(players: number, asked: number | null): number;
  /** How many matches there are at most, without byes. */
  matches(players: number, rounds: number): number;
  /** Whether the order within its pairs says who has the first seat. */
  givesSeats?: boolean;
  /** The next round, as pairs of contenders; none if there can be no more. A bye is a pair whose second is `BYE`. */
  pair(table: Crosstable): Pair<number>[];
}
