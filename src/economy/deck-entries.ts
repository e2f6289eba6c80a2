import {
  type Entry,
  type EntryChoices,
  type EntrySource,
  type EntrySources,
  refuseSentEntry,
} from '../battles/entries.js';
import type { Sql } from '../db/backends/backend.js';
import type { Caller } from '../db/queries/callers.js';
import type { StoredEntry } from '../db/queries/entries.js';
import { pluginsOfSpecies } from '../games/mtcg/bestiary.js';
import type { CardEntry } from '../games/mtcg/entry.js';
import { CARD_GAME } from '../games/mtcg/index.js';
import { Refusal } from '../lib/refusal.js';
import type { CardCache } from './card-cache.js';
import { readCards, storedSpecies } from './queries/cards.js';

/** Both are keyed by a cached deck. Each deck then has one entry, whose JSON is made only once. */
const brought = new WeakMap<object, Entry>();
const loaded = new WeakMap<object, CardEntry>();

/** The card game's entries are decks. Those of any other game come from `usual`. */
export function withDecks(cards: CardCache, usual: EntrySource): EntrySources {
  const decks: EntrySource = {
    refuseUnfit: refuseSentEntry,
    bring: (caller, choices) => bringDeck(cards, caller, choices),
    load: loadDecks,
    async pluginsOf(sql, stored) {
      const rowIds = stored.flatMap(({ deck }) => deck);
      return pluginsOfSpecies(await storedSpecies(sql, rowIds), cards.catalogue);
    },
  };
  return (game) => (game === CARD_GAME ? decks : usual);
}

async function bringDeck(cards: CardCache, caller: Caller, { boost: boostId }: EntryChoices): Promise<Entry> {
  const { unboosted, rowIds } = await cards.deck(caller);
  const known = !boostId && brought.get(unboosted);
  if (known) return known;
  const { Deck } = unboosted;
  const boosted = boostId && Deck.find(({ Id }) => Id.toLowerCase() === boostId.toLowerCase());
  if (boostId && !boosted) throw new Refusal('boost_not_in_deck', `Card ${boostId} is not in your deck.`);
  if (Deck.length === 0)
    throw new Refusal('no_deck', 'You have no deck. Choose four of your cards with PUT /deck.');

  let runsPlugins = false;
  for (const { Id, Species } of Deck) {
    const species = cards.catalogue.find((info) => info.Species === Species);
    if (!species) {
      throw new Refusal(
        'species_not_loaded',
        `Card ${Id} is a ${Species}, whose plugin this server has not loaded.`,
      );
    }
    runsPlugins ||= species.Plugin !== null;
  }
  const entry = {
    value: boosted ? { Deck, Boost: boosted.Id } : unboosted,
    stored: { deck: rowIds, boost: boosted ? Deck.indexOf(boosted) : null },
    runsPlugins,
  };
  if (!boosted) brought.set(unboosted, entry);
  return entry;
}

async function loadDecks(sql: Sql, stored: readonly StoredEntry[], epoch?: string): Promise<CardEntry[]> {
  const decks = await readCards(
    sql,
    stored.map(({ deck }) => deck),
    epoch,
  );
  return stored.map(({ boost }, index) => {
    const Deck = decks[index] ?? [];
    if (boost !== null) return { Deck, Boost: Deck[boost]?.Id ?? null };
    if (!loaded.has(Deck)) loaded.set(Deck, { Deck, Boost: null });
    return loaded.get(Deck) as CardEntry;
  });
}
