import type { ZodType } from 'zod';
import type { Bestiary } from './mtcg/bestiary.js';
import type { CardData } from './mtcg/card-data.js';

export type Side = 0 | 1;
export type Pair<T> = readonly [T, T];

/** What one player brings to a battle. `Deck` is empty in a game that needs none. */
export interface Seat {
  Username: string;
  Deck: readonly CardData[];
  /** The id of the deck card that the player boosts. */
  Boost: string | null;
}

export interface PluginId {
  Name: string;
  Version: string;
}

export interface Outcome {
  /** `null` is a draw. */
  winner: Side | null;
  /** A signed 32-bit digest of every round, free of wording. It is stored, so it never changes. */
  checksum: number;
  /** The plugins whose species took part. */
  plugins: readonly PluginId[];
  /** The `Rounds` of the JSON record. */
  rounds(): object[];
  /** The log up to and including the result. Ends with a line break. */
  log(): string;
}

/** All that the queue, the pool, the store and the ratings know of a game. */
export interface Game {
  name: string;
  rulesVersion: number;
  needsDeck: boolean;
  roundSchema: ZodType;
  /** Pure: the same seats and hex seed always give the same outcome. */
  play(seats: Pair<Seat>, seed: string, bestiary?: Bestiary): Outcome;
}
