import type { Sql } from '../../db/backends/backend.js';
import { findOwnedCard, type OwnedCard } from '../../db/cards.js';
import { findPlayer, type Player } from '../../db/players.js';
import { excerpt, Refusal } from '../../lib/refusal.js';

export async function playerNamed(sql: Sql, username: string): Promise<Player> {
  const player = await findPlayer(sql, username);
  if (!player) throw new Refusal('unknown_player', `No player is called "${excerpt(username)}".`);
  return player;
}

/** A card of the player's that is not on offer. Lock the player first. */
export async function freeCard(sql: Sql, playerId: number, cardId: string): Promise<OwnedCard> {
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

export function refuseUnaffordable(what: string, price: number, coins = 0): void {
  if (coins < price)
    throw new Refusal('not_enough_coins', `${what} costs ${price} coins, and you have ${coins}.`);
}

export function refuseRepeatedCard(ids: readonly string[]): void {
  const keys = ids.map((id) => id.toLowerCase());
  const repeated = ids.find((id, index) => keys.indexOf(id.toLowerCase()) !== index);
  if (repeated) throw new Refusal('repeated_card', `Card ${repeated} is named twice.`);
}
