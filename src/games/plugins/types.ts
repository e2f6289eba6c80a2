import type { NamedSeat } from '../game.js';
import type { Board } from '../moves/board.js';
import type { Roll } from '../random.js';

/** What every game of a plugin has. */
export interface PluginGameBase<Entry = unknown> {
  /** Up to 32 lower-case letters, digits, `_` or `-`; the first is a letter. */
  name: string;
  description: string;
  /** The entry's JSON Schema (2020-12). Without it, players bring nothing, and both entries are `null`. */
  entry?: object;
  /** Returns a sentence to refuse an entry that fits the schema. */
  check?(entry: Entry): string | undefined;
  /** What the computer brings against the entry `rival`. A game that plays itself, or has entries, needs it for practice. */
  computerEntry?(table: { roll: Roll; rival: Entry }): Entry;
  /** With `score`, its tournaments rank by the mean of `scores`, unless the organiser chooses points. */
  rankBy?: 'points' | 'score';
}

/**
 * A game for two that plays itself from their entries. Every function must be pure, with `roll` as
 * its only chance. Entries are frozen.
 *
 * @example
 * const higher: PluginGame<number> = {
 *   name: 'higher',
 *   description: 'The higher number wins.',
 *   entry: { type: 'integer' },
 *   play: ({ entries: [a, b] }) => ({ winner: a === b ? null : a > b ? 0 : 1, rounds: [] }),
 * };
 */
export interface PluginGame<Entry = unknown, Round extends object = object> extends PluginGameBase<Entry> {
  play(table: { entries: readonly [Entry, Entry]; roll: Roll }): PluginResult<Round>;
  /** The battle as text. Without it, the log lists the entries and the rounds. */
  log?(
    battle: { names: readonly [string, string]; entries: readonly [Entry, Entry] } & PluginResult<Round>,
  ): string;
}

export interface PluginResult<Round extends object = object> {
  /** An index into `entries`, or `null` for a draw. */
  winner: 0 | 1 | null;
  /** JSON objects, which the record shows as they are. */
  rounds: readonly Round[];
  /** What each has earned, such as a payoff. */
  scores?: readonly number[];
}

/**
 * A game in which two players take turns. States, moves and views are JSON, and every function must be pure, with
 * `roll` as its only chance. Each call gets a copy of the state, which it may change.
 *
 * @example
 * const nim: PluginMoveGame<{ left: number; next: 0 | 1 }, number> = {
 *   name: 'nim',
 *   description: 'Take 1 to 3 of 21 sticks. Whoever takes the last one wins.',
 *   start: () => ({ left: 21, next: 0 }),
 *   turn: ({ left, next }) => (left > 0 ? next : null),
 *   moves: ({ left }) => [1, 2, 3].filter((count) => count <= left),
 *   apply: ({ state, move }) => ({ left: state.left - move, next: state.next === 0 ? 1 : 0 }),
 *   winner: ({ next }) => 1 - next,
 *   view: ({ state }) => ({ left: state.left }),
 * };
 */
export interface PluginMoveGame<State = unknown, Move = unknown, View = unknown, Entry = unknown>
  extends PluginGameBase<Entry> {
  start(table: { entries: readonly [Entry, Entry]; roll: Roll }): State;
  /** The seat to move, 0 or 1, or `null` once it is over. */
  turn(state: State): number | null;
  /** The legal moves. A game with too many to list has `move` instead. */
  moves?(state: State): readonly Move[];
  /** A move's JSON Schema (2020-12). */
  move?: object;
  /** Returns a sentence to refuse a move that fits the schema. The mover reads it. */
  checkMove?(table: { state: State; move: Move }): string | undefined;
  apply(table: { state: State; move: Move; roll: Roll }): State;
  /** 0, 1, or `null` for a draw. It is asked only at the end. */
  winner(state: State): number | null;
  /** All that this seat may know. A spectator's seat is `null`. */
  view(table: { state: State; seat: 0 | 1 | null }): View;
  board?(view: View): Board;
  /** Without it, the computer picks any of `moves`. In a game that lists none, `moves` is `null`. */
  computerMove?(table: { view: View; moves: readonly Move[]; roll: Roll }): Move;
  /** What each seat has earned at the end. */
  scores?(state: State): readonly number[];
  /** What the loser and the winner earn if the rules did not end the battle. It goes with `scores`. */
  forfeitScores?: readonly [loser: number, winner: number];
  /** Each player's seconds, and those that a move adds. Without it, 300 and 5. */
  clock?: { seconds?: number; increment?: number };
  /** How many random moves begin a battle of two bots. It goes with `moves`. Without it, 2 if nothing is secret, or else 0. */
  opening?: number;
  /** What to call each seat, and the colour of its pieces. The site shows them beside the players' names. */
  seats?: readonly [NamedSeat, NamedSeat];
}

/** The default export of a plugin that has games. */
export interface GamePlugin<Entry = unknown, Round extends object = object> {
  name: string;
  /** Records name it. Change it whenever a game plays differently. */
  version: string;
  games: readonly (PluginGame<Entry, Round> | PluginMoveGame<unknown, unknown, unknown, Entry>)[];
}
