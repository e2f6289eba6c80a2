import { fileURLToPath } from 'node:url';

export const RACE = fileURLToPath(new URL('race-plugin.js', import.meta.url));
export const RACE_MOVES = 40;

export interface Turn {
  Battle: string;
  Seat: 0 | 1;
  Number: number;
  ToMove: 0 | 1 | null;
  View: unknown;
  Moves: number[];
  Result: { Winner: string | null; Reason: string } | null;
}
