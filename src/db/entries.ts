import type { Pair } from '../games/game.js';
import type { CardEntry } from '../games/mtcg/entry.js';
import { type SubmittedEntry, submitted } from '../games/plugins/entry.js';
import { mapPair } from '../games/sides.js';
import type { Sql } from './backends/backend.js';
import { readCards } from './cards.js';

/** An entry as a battle's row holds it. Cards never change, so their row ids stand for them. */
export interface StoredEntry {
  deck: readonly number[];
  /** An index into the deck. */
  boost: number | null;
  /** In a plugin's game, the JSON that the player sent. */
  text?: string;
}

/** The columns of `battles` that hold the two entries. */
export const ENTRY_COLUMNS = 'first_deck, first_boost, first_entry, second_deck, second_boost, second_entry';

export type EntryColumns = ReturnType<typeof entryColumns>;

export function entryColumns([first, second]: Pair<StoredEntry>) {
  return {
    first_deck: first.deck,
    first_boost: first.boost,
    first_entry: first.text,
    second_deck: second.deck,
    second_boost: second.boost,
    second_entry: second.text,
  };
}

/** Reads all that these rows refer to, and returns a function that gives a row's entries. */
export async function readEntries(sql: Sql, rows: readonly EntryColumns[]) {
  const cardsOf = await readCards(
    sql,
    rows.flatMap((row) => [...row.first_deck, ...row.second_deck]),
  );
  return (row: EntryColumns) =>
    mapPair(['first', 'second'] as const, (seat): CardEntry | SubmittedEntry => {
      const text = row[`${seat}_entry`];
      if (text) return submitted(JSON.parse(text));
      const Deck = cardsOf(row[`${seat}_deck`]);
      return { Deck, Boost: Deck[row[`${seat}_boost`] ?? -1]?.Id ?? null };
    });
}
