import type { Pair } from '../../games/game.js';
import type { CardEntry } from '../../games/mtcg/entry.js';
import { submitted } from '../../games/plugins/entry.js';
import type { Sql } from '../backends/backend.js';
import { type CardShelf, readCards } from './economy/cards.js';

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

export interface EntryColumns {
  first_deck: number[];
  first_boost: number | null;
  first_entry: string | undefined;
  second_deck: number[];
  second_boost: number | null;
  second_entry: string | undefined;
}

/** For a row in JSON. PostgreSQL reads it faster without nulls, and with arrays in its own notation. */
export function entryColumns([first, second]: Pair<StoredEntry>) {
  return {
    first_deck: `{${first.deck}}`,
    first_boost: first.boost ?? undefined,
    first_entry: first.text,
    second_deck: `{${second.deck}}`,
    second_boost: second.boost ?? undefined,
    second_entry: second.text,
  };
}

export function storedEntriesIn(row: EntryColumns): Pair<StoredEntry> {
  return [
    { deck: row.first_deck, boost: row.first_boost, text: row.first_entry },
    { deck: row.second_deck, boost: row.second_boost, text: row.second_entry },
  ];
}

/** A shelved deck always gives the same entry, so that its JSON is made only once. */
const unboosted = new WeakMap<object, CardEntry>();

/** Each as its game plays it, in the order asked. */
export async function readEntries(
  sql: Sql,
  stored: readonly StoredEntry[],
  shelf?: CardShelf,
): Promise<object[]> {
  const decks = await readCards(
    sql,
    stored.map(({ deck }) => deck),
    shelf,
  );
  return stored.map(({ boost, text }, index) => {
    if (text) return submitted(JSON.parse(text));
    const Deck = decks[index] ?? [];
    if (boost !== null) return { Deck, Boost: Deck[boost]?.Id ?? null };
    if (!unboosted.has(Deck)) unboosted.set(Deck, { Deck, Boost: null });
    return unboosted.get(Deck) as CardEntry;
  });
}
