import type { Sql } from '../db/backends/backend.js';
import { lockPlayers } from '../db/queries/players.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { CardData } from '../games/mtcg/card-data.js';
import { Refusal } from '../lib/refusal.js';
import { findOwnedCard, type OwnedCard, replaceDeck, storedSpecies } from './queries/cards.js';

export async function chooseDeck(
  sql: Sql,
  playerId: number,
  cardIds: readonly string[],
): Promise<CardData[]> {
  refuseRepeatedCard(cardIds);
  await lockPlayers(sql, playerId);
  const deck: OwnedCard[] = [];
  for (const id of cardIds) deck.push(await freeCard(sql, playerId, id));
  await replaceDeck(
    sql,
    playerId,
    deck.map(({ rowId }) => rowId),
  );
  return deck.map(({ card }) => card);
}

/** A card of the player's that is not on offer. Lock the player first. */
async function freeCard(sql: Sql, playerId: number, cardId: string): Promise<OwnedCard> {
  const owned = await findOwnedCard(sql, playerId, cardId);
  if (!owned) throw new Refusal('not_your_card', `Card ${cardId} is not in your stack. GET /cards lists it.`);
  if (owned.dealId !== null)
    throw new Refusal('card_on_offer', `Card ${cardId} is on offer in deal ${owned.dealId}.`);
  return owned;
}

export async function tradableCard(sql: Sql, playerId: number, cardId: string): Promise<OwnedCard> {
  const owned = await freeCard(sql, playerId, cardId);
  if (owned.deckSlot > 0)
    throw new Refusal('card_in_deck', `Card ${cardId} is in your deck, and cannot be traded from there.`);
  return owned;
}

export function refuseRepeatedCard(ids: readonly string[]): void {
  const keys = ids.map((id) => id.toLowerCase());
  const repeated = ids.find((id, index) => keys.indexOf(id.toLowerCase()) !== index);
  if (repeated) throw new Refusal('repeated_card', `Card ${repeated} is named twice.`);
}

export async function missingSpeciesWarning(sql: Sql, catalogue: Catalogue): Promise<string | undefined> {
  const stored = await storedSpecies(sql);
  const missing = stored.filter((species) => !catalogue.some(({ Species }) => Species === species));
  if (missing.length === 0) return undefined;
  return `Stored cards need a --plugin that is not loaded, for the species ${missing.join(', ')}. Decks that hold them cannot battle.`;
}
