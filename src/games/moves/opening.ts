import { derive } from './dice.js';
import type { MadeMove, MoveGame, Position } from './types.js';

export const MAX_OPENING = 20;
const MOST_OPENINGS = 1e9;

/** Which opening a pair of battles has. */
export interface OpeningDraw {
  /** How many moves are made for the bots. */
  length: number;
  /** All the openings of one match follow from this. */
  secret: string;
  /** The pair's place in its match, from 0. */
  index: number;
}

/**
 * Makes the first moves at random, and stops before one that would end the battle. Records are replayed with this, so its
 * moves may never change.
 *
 * The index is read as a number whose digits choose the moves. So it gives a different opening for as long as there are any,
 * and the same one again after `period` more pairs.
 */
export function drawOpening(game: MoveGame, start: Position, seed: string, draw: OpeningDraw) {
  const moves: string[] = [];
  let [position, period] = [start, 1];
  while (moves.length < draw.length && position.toMove !== null) {
    const legal: unknown[] | null = JSON.parse(game.sight(position, position.toMove).moves);
    if (!legal) break;
    const chosen = derive(draw.secret, String(moves)).readUInt32BE() + Math.floor(draw.index / period);
    const made = game.apply(position, JSON.stringify(legal[chosen % legal.length]), seed) as MadeMove;
    period = Math.min(period * legal.length, MOST_OPENINGS);
    if (made.position.toMove === null) break;
    moves.push(made.move);
    position = made.position;
  }
  return { moves, period };
}
