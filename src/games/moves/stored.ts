import type { Side } from '../game.js';
import type { SeatedMove } from './types.js';

/**
 * A stored battle's moves, each with its seat and as JSON text. They are kept as text because a parsed move can take
 * twenty times the memory.
 */
export function movesIn(stored: string): [Side, string][] {
  return (JSON.parse(stored) as SeatedMove[]).map(([seat, move]) => [seat, JSON.stringify(move)]);
}

export function textOfMoves(moves: readonly [Side, string][]): string {
  return `[${moves.map(([seat, move]) => `[${seat},${move}]`)}]`;
}
