import type { Roll } from '../random.js';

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
export interface PluginGame<Entry = unknown, Round extends object = object> {
  /** Up to 32 lower-case letters, digits, `_` or `-`; the first is a letter. */
  name: string;
  description: string;
  /** The entry's JSON Schema (2020-12). Without it, players bring nothing, and both entries are `null`. */
  entry?: object;
  /** Returns a sentence to refuse an entry that fits the schema. */
  check?(entry: Entry): string | undefined;
  /** What the computer brings against the entry `rival`. Without it, the game has no computer. */
  computerEntry?(table: { roll: Roll; rival: Entry }): Entry;
  /** With `score`, its tournaments rank by the mean of `scores`, unless the organiser chooses points. */
  rankBy?: 'points' | 'score';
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

/** The default export of a plugin that has games. */
export interface GamePlugin<Entry = unknown, Round extends object = object> {
  name: string;
  /** Records name it. Change it whenever a game plays differently. */
  version: string;
  games: readonly PluginGame<Entry, Round>[];
}
