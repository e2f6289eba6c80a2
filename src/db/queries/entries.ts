import type { Pair } from '../../games/game.js';
import type { Source } from '../../sandbox/languages.js';

/** An entry as a row holds it. Only its game knows what the parts mean. */
export interface StoredEntry {
  /** The ids of rows that never change. */
  deck: readonly number[];
  /** An index into the deck. */
  boost: number | null;
  /** In a plugin's game, the JSON that the player sent. */
  text?: string | undefined;
  /** The SHA-256 of the source of the bot that plays with it. */
  botHash?: string | undefined;
  /** That source, while it is on its way into the store. */
  bot?: Source | undefined;
}

/** The columns of `battles` that hold the two entries. */
export const ENTRY_COLUMNS =
  'first_deck, first_boost, first_entry, first_bot, second_deck, second_boost, second_entry, second_bot';

export type SeatName = 'first' | 'second';
export type EntryColumns = Record<`${SeatName}_deck`, number[]> &
  Record<`${SeatName}_boost`, number | null> &
  Record<`${SeatName}_${'entry' | 'bot'}`, string | undefined>;

/** For a row in JSON. PostgreSQL reads it faster without nulls, and with arrays in its own notation. */
export function entryColumns([first, second]: Pair<StoredEntry>) {
  return {
    first_deck: `{${first.deck}}`,
    first_boost: first.boost ?? undefined,
    first_entry: first.text,
    first_bot: first.botHash,
    second_deck: `{${second.deck}}`,
    second_boost: second.boost ?? undefined,
    second_entry: second.text,
    second_bot: second.botHash,
  };
}

export function storedEntriesIn(row: EntryColumns): Pair<StoredEntry> {
  return [
    { deck: row.first_deck, boost: row.first_boost, text: row.first_entry, botHash: row.first_bot },
    { deck: row.second_deck, boost: row.second_boost, text: row.second_entry, botHash: row.second_bot },
  ];
}
