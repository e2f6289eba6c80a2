import type { SubmittedEntries } from '../battles/entries.js';
import type { Entry } from '../battles/participant.js';
import type { Caller } from '../db/queries/callers.js';
import { BUILT_IN_GAMES } from '../games/game-list.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import { NO_CARDS } from '../games/mtcg/entry.js';
import { CARD_GAME } from '../games/mtcg/index.js';
import { Refusal, type RefusalCode } from '../lib/refusal.js';
import type { CardCache } from './card-cache.js';

export const ENTRY_REFUSALS = [
  'invalid_entry',
  'boost_not_in_deck',
  'no_deck',
  'species_not_loaded',
] as const;

const NOTHING: Entry = { value: NO_CARDS, stored: { deck: [], boost: null }, runsPlugins: false };

/** By the cached deck, so that a player's requests share one entry until the deck changes. */
const unboostedEntries = new WeakMap<object, Entry>();

interface Choices {
  game: string;
  boost?: string | undefined;
  Entry?: unknown;
}

/** Comes before any lookup, since the choices alone are at fault. */
export function refuseUnfitChoices(
  { game, boost, Entry }: Choices,
  invalid: RefusalCode = 'invalid_parameter',
): void {
  if (Entry !== undefined && Entry !== null && BUILT_IN_GAMES.names.includes(game))
    throw new Refusal('invalid_entry', `The game ${game} takes no Entry. GET /games lists those that do.`);
  if (boost && game !== CARD_GAME)
    throw new Refusal(invalid, `boost names a deck card, and ${game} uses no deck.`);
}

/** What the caller brings to a battle. Refused here, an entry costs no opponent their battle. */
export async function entryFor(
  { cards, catalogue, entries }: { cards: CardCache; catalogue: Catalogue; entries: SubmittedEntries },
  caller: Caller,
  { game, boost: boostId, Entry }: Choices,
): Promise<Entry> {
  if (!BUILT_IN_GAMES.names.includes(game)) return entries.accept(game, caller.id, Entry);
  if (game !== CARD_GAME) return NOTHING;
  const { unboosted, rowIds } = await cards.deck(caller);
  const known = !boostId && unboostedEntries.get(unboosted);
  if (known) return known;
  const { Deck } = unboosted;
  const boosted = boostId && Deck.find(({ Id }) => Id.toLowerCase() === boostId.toLowerCase());
  if (boostId && !boosted) throw new Refusal('boost_not_in_deck', `Card ${boostId} is not in your deck.`);
  if (Deck.length === 0)
    throw new Refusal('no_deck', 'You have no deck. Choose four of your cards with PUT /deck.');

  let runsPlugins = false;
  for (const { Id, Species } of Deck) {
    const species = catalogue.find((info) => info.Species === Species);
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
  if (!boosted) unboostedEntries.set(unboosted, entry);
  return entry;
}
