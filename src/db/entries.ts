import type { Pair } from '../games/game.js';
import type { CardEntry } from '../games/mtcg/entry.js';
import { type SubmittedEntry, submitted } from '../games/plugins/entry.js';
import { mapPair } from '../games/sides.js';
import type { Sql } from './backends/backend.js';
import { readCards } from './cards.js';

/** An entry as a row holds it. Cards never change, so their row ids stand for them. */
export interface StoredEntry {
  deck: readonly number[];
  /** An index into the deck. */
  boost: number | null;
  /** In a plugin's game, the JSON that the player sent. */
  text?: string | undefined;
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

export function storedEntriesIn(row: EntryColumns): Pair<StoredEntry> {
  return mapPair(['first', 'second'] as const, (seat) => ({
    deck: row[`${seat}_deck`],
    boost: row[`${seat}_boost`],
    text: row[`${seat}_entry`],
  }));
}

/** Reads all that these refer to, and returns a function that gives each as its game plays it. */
export async function readEntries(sql: Sql, stored: readonly StoredEntry[]) {
  const cardsOf = await readCards(
    sql,
    stored.flatMap(({ deck }) => deck),
  );
  return ({ deck, boost, text }: StoredEntry): CardEntry | SubmittedEntry => {
    if (text) return submitted(JSON.parse(text));
    const Deck = cardsOf(deck);
    return { Deck, Boost: Deck[boost ?? -1]?.Id ?? null };
  };
}
