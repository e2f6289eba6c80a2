import type { Pair } from '../../games/game.js';
import type { Criterion, Crosstable } from './crosstable.js';

export const FORMAT_NAMES = ['round-robin', 'swiss', 'knockout'] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

/** A kind of tournament. Its functions are pure, and part of the stored format. */
export interface Format {
  /** What the table is ordered by. */
  criteria: readonly Criterion[];
  allowsDraws: boolean;
  /** For two or more players. Only some formats heed what the organiser has `asked`. */
  rounds(players: number, asked: number | null): number;
  /** How many matches there are in all, without byes. */
  matches(players: number, rounds: number): number;
  /** The next round, as pairs of seeds. A bye is a pair whose second is `BYE`. */
  pair(table: Crosstable): Pair<number>[];
}
