import type { ZodObject, ZodType } from 'zod';
import type { Colour } from './moves/board.js';
import type { Roll } from './random.js';

export type Side = 0 | 1;
export type Pair<T> = readonly [T, T];

/**
 * One player at the table: a name, and the entry that the player brings. Only the game knows what
 * the keys of its entry mean. The record shows them as they are.
 */
export type Seat<Entry = object> = { Username: string } & Entry;

export interface PluginId {
  Name: string;
  Version: string;
}

export interface Outcome {
  /** `null` is a draw. */
  winner: Side | null;
  /** What each side has earned, in a game that tells. */
  scores?: Pair<number> | undefined;
  /** A signed 32-bit digest of every round, free of wording. It is stored, so it never changes. */
  checksum: number;
  /** The plugins that took part. */
  plugins: readonly PluginId[];
  /** The `Rounds` of the JSON record. */
  rounds(): object[];
  /** The log up to and including the result. Ends with a line break. */
  log(): string;
}

/** A player's time for a battle, and what each move adds to it, in seconds. */
export interface Clock {
  seconds: number;
  increment: number;
}

export const MAX_CLOCK_SECONDS = 14 * 86_400;

/** What a game calls a seat, such as Red or X, and the colour of its pieces. */
export interface NamedSeat {
  name: string;
  colour?: Colour | undefined;
}

/** What the main thread knows of a game. It is plain data, since a plugin's code runs only in the pool. */
export interface GameInfo {
  name: string;
  description: string;
  rulesVersion: number;
  hasComputer: boolean;
  /** Left out for a built-in game. */
  plugin?: PluginId | undefined;
  /** The JSON Schema of the `Entry` that players send, if they send one. */
  entrySchema?: object | undefined;
  /** What its tournaments' tables are ordered by, unless the organiser chooses. */
  rankBy?: 'points' | 'score' | undefined;
  /** Only a game with moves has one. */
  clock?: Clock | undefined;
  /** Only a game that lists its moves can begin a battle of two bots with random ones. `opening` says how many. */
  listsMoves?: boolean | undefined;
  opening?: number | undefined;
  seats?: Pair<NamedSeat> | undefined;
  /** More plain data, for the part of the server that knows this game. */
  details?: unknown;
}

/** One version of a game's rules. */
export interface Game<Entry = object> extends GameInfo {
  /** The keys that an entry adds to a player of the record. */
  seatSchema: ZodObject;
  /** A round of the record, in a built-in game that plays itself. */
  roundSchema?: ZodType;
  /** Pure: the same seats and hex seed always give the same outcome. */
  play(seats: Pair<Seat<Entry>>, seed: string): Outcome;
  /** What the computer brings to practise against `rival`. Pure as well. */
  computerEntry(rival: Entry, roll: Roll): Entry;
  /** An entry as it is typed for `mtcg play`, in a game whose entries are no JSON. `which` names it in an error. */
  parseEntry?(text: string, which: string): Entry;
  /** Why an entry that a player has sent may not play. */
  refusalOf?(entry: Entry): string | undefined;
  /** What is allowed, but most likely a slip of the author's. */
  warnings?(): string[];
}

export function infoOf(game: GameInfo): GameInfo {
  const { name, description, rulesVersion, hasComputer, plugin, entrySchema, rankBy, details } = game;
  const { clock, listsMoves, opening, seats } = game;
  const ofMoves = { clock, listsMoves, opening, seats };
  return { name, description, rulesVersion, hasComputer, plugin, entrySchema, rankBy, details, ...ofMoves };
}

export function notPure(part: string): Error {
  return new Error(
    `it is not pure: played twice, its ${part} changed. Keep nothing between battles, and take every chance from roll()`,
  );
}
