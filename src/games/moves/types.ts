import type { Clock, Game, Outcome, Pair, Seat, Side } from '../game.js';

export const MAX_MOVES = 2_000;

export const REASONS = ['rules', 'resigned', 'time', 'forfeit', 'length', 'void'] as const;
export type Reason = (typeof REASONS)[number];

export interface Ending {
  winner: Side | null;
  reason: Reason;
}

/** A battle between two moves. It is plain data, to store and to send to a thread. */
export interface Position {
  /** The number of the next move, from 1. */
  number: number;
  /** As JSON text. No client ever gets it. */
  state: string;
  /** `null` once the rules or the limit on moves have ended the battle. */
  toMove: Side | null;
}

/** All that one seat, or a spectator, may know of a position. Each part is JSON text. */
export interface Sight {
  view: string;
  /** `null` unless the seat is to move, and its game lists moves. */
  moves: string;
  board: string;
}

/** A move that was made, and where it led. */
export interface MadeMove {
  /** As JSON text, and as the game spells it. */
  move: string;
  position: Position;
}

/** How a battle went, besides its seed and entries. */
export interface Course<Move = unknown> extends Ending {
  moves: readonly Move[];
  /** How far the moves have been played again already, if at all. */
  reached?: Reached;
}

/** A position, and the seats that made the moves up to it. */
export interface Reached {
  position: Position;
  seats: readonly Side[];
}

export type SeatedMove = readonly [Side, unknown];

/**
 * A game in which the players take turns. Every function is pure, and throws if the game is at fault.
 *
 * @example
 * const start = connect4.start([{}, {}], seed);
 * const step = connect4.apply(start, '4', seed);
 * if ('position' in step) connect4.sight(step.position, 1).moves; // '[1,2,3,4,5,6,7]'
 */
export interface MoveGame extends Game {
  clock: Clock;
  start(entries: Pair<object>, seed: string): Position;
  /** `move` is JSON text. A refusal is for the mover's eyes. */
  apply(position: Position, move: string, seed: string): MadeMove | { refusal: string };
  sight(position: Position, seat: Side | null): Omit<Sight, 'board'>;
  boardOf(view: string): string;
  computerMove(position: Position, seed: string): MadeMove;
  /** For a position in which nobody is to move. */
  endingOf(position: Position): Ending;
  scoresOf(position: Position, ending: Ending): Pair<number> | undefined;
  /** Throws if the rules do not allow this course. */
  replay(seats: Pair<Seat>, seed: string, course: Course): Outcome & Ending & { moves: SeatedMove[] };
}

export function hasMoves(game: Game): game is MoveGame {
  return game.clock !== undefined;
}
