import { randomUUID } from 'node:crypto';
import type { Sql } from '../db/backends/backend.js';
import type { Caller } from '../db/queries/callers.js';
import { addEvent } from '../db/queries/events.js';
import { lockPlayers } from '../db/queries/players.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { CardData } from '../games/mtcg/card-data.js';
import { excerpt, Refusal } from '../lib/refusal.js';
import { tradableCard } from './cards.js';
import { refuseUnaffordable } from './coins.js';
import { type Deal, type DealRow, deleteDeal, findDeal, insertDeal, type Terms } from './queries/deals.js';
import { transfer } from './queries/ledger.js';

/** What a taker pays with, and the card that they expect for it. */
export interface Bid {
  Card?: string | null;
  Price?: number | null;
  CardToTrade?: string | null;
}

export function termsOf(asked: Partial<Terms>, catalogue: Catalogue): Terms {
  const { Type = null, MinimumDamage = null, Element = null, Species = null, Price = null } = asked;
  const narrows = MinimumDamage !== null || Element !== null || Species !== null;
  if (Price !== null && (Type !== null || narrows)) {
    throw new Refusal('card_and_coins', 'A deal asks for a card or for a Price, not for both.');
  }
  if (Price === null && (Type === null || !narrows)) {
    throw new Refusal(
      'no_requirement',
      'A deal needs a Price, or a Type with at least one of MinimumDamage, Element and Species.',
    );
  }
  if (Species === null) return { Type, MinimumDamage, Element, Species, Price };
  const wanted = Species.toLowerCase();
  const known = catalogue.find(
    (info) => info.Type === Type && [info.Species, ...info.Aliases].includes(wanted),
  );
  if (!known)
    throw new Refusal(
      'unknown_species',
      `Species "${Species}" is no kind of ${Type}. GET /species lists them.`,
    );
  return { Type, MinimumDamage, Element, Species: known.Species, Price };
}

export async function offerCard(
  sql: Sql,
  owner: Caller,
  offer: { Id?: string | null; CardToTrade: string },
  terms: Terms,
): Promise<Deal> {
  await lockPlayers(sql, owner.id);
  const { card, rowId } = await tradableCard(sql, owner.id, offer.CardToTrade);
  const deal = {
    Id: offer.Id ?? randomUUID(),
    Owner: owner.username,
    CardToTrade: card.Id,
    Card: card,
    ...terms,
  };
  if (await insertDeal(sql, { ownerId: owner.id, cardRowId: rowId, deal })) return deal;
  throw new Refusal('deal_exists', `An open deal has the id ${deal.Id} already.`);
}

export async function withdrawDeal(sql: Sql, playerId: number, dealId: string): Promise<Deal> {
  await lockPlayers(sql, playerId);
  const { rowId, ownerId, deal } = await openDeal(sql, dealId);
  if (ownerId !== playerId) throw new Refusal('not_your_deal', `Deal ${deal.Id} is ${deal.Owner}'s.`);
  await deleteDeal(sql, rowId);
  return deal;
}

export async function takeDeal(sql: Sql, takerId: number, dealId: string, given: Bid): Promise<CardData> {
  const { rowId, ownerId, cardRowId, deal } = await openDeal(sql, dealId);
  if (ownerId === takerId) throw new Refusal('own_deal', `Deal ${deal.Id} is your own. DELETE withdraws it.`);
  const coins = await lockPlayers(sql, takerId, ownerId);
  // The deal was read before the locks, so only this shows that it is still open.
  if (!(await deleteDeal(sql, rowId))) throw unknownDeal(dealId);

  const payment = given.Card ? await tradableCard(sql, takerId, given.Card) : undefined;
  if (payment) refuseUnfit(payment.card, deal);
  else refuseUnaffordable(`Deal ${deal.Id}`, deal.Price ?? 0, coins);
  refuseOtherDeal(given, deal);

  await transfer(sql, {
    kind: payment ? 'swap' : 'sale',
    payerId: takerId,
    payeeId: ownerId,
    coins: deal.Price ?? 0,
    cardsToPayer: [cardRowId],
    cardsToPayee: payment ? [payment.rowId] : [],
  });
  await addEvent(sql, [ownerId], { kind: 'deal_taken', from: takerId, deal: deal.Id });
  return deal.Card;
}

function refuseUnfit(card: CardData, deal: Deal): void {
  const unfit = (why: string) => new Refusal('unfit_card', `Deal ${deal.Id} asks for ${why}.`);
  if (deal.Price !== null) throw unfit(`${deal.Price} coins, not for a card. Send {"Price": ${deal.Price}}`);
  for (const key of ['Type', 'Element', 'Species'] as const) {
    if (deal[key] !== null && deal[key] !== card[key])
      throw unfit(`the ${key} ${deal[key]}, and card ${card.Id} has ${card[key]}`);
  }
  if (card.Damage < (deal.MinimumDamage ?? 0)) {
    throw unfit(`a MinimumDamage of ${deal.MinimumDamage}, and card ${card.Id} has ${card.Damage}`);
  }
}

function refuseOtherDeal({ Price, CardToTrade }: Bid, deal: Deal): void {
  if (Price && Price !== deal.Price) {
    const asks = deal.Price === null ? 'a card' : `a Price of ${deal.Price}`;
    const remedy = deal.Price === null ? ' Send {"Card": "ID"}, with the id of one of yours.' : '';
    throw new Refusal('deal_differs', `Deal ${deal.Id} asks for ${asks}, not for ${Price} coins.${remedy}`);
  }
  if (CardToTrade && CardToTrade.toLowerCase() !== deal.CardToTrade.toLowerCase()) {
    throw new Refusal(
      'deal_differs',
      `The CardToTrade of deal ${deal.Id} is ${deal.CardToTrade}, not ${CardToTrade}.`,
    );
  }
}

function unknownDeal(id: string): Refusal {
  return new Refusal('unknown_deal', `No open deal has the id ${excerpt(id)}.`);
}

export async function openDeal(sql: Sql, id: string): Promise<DealRow> {
  const row = await findDeal(sql, id);
  if (!row) throw unknownDeal(id);
  return row;
}
