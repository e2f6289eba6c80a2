import { z } from 'zod';
import type { Sql } from '../../db/backends/backend.js';
import { type Deal, deleteDeal } from '../../db/deals.js';
import { transfer } from '../../db/ledger.js';
import { lockPlayers } from '../../db/players.js';
import type { CardData } from '../../games/mtcg/card-data.js';
import { cardSchema } from '../../games/record.js';
import { Refusal } from '../../lib/refusal.js';
import { onceForKey } from '../idempotency.js';
import * as field from '../input/fields.js';
import { route } from '../route.js';
import { openDeal, unknownDeal } from './deals.js';
import { refuseUnaffordable, tradableCard } from './lookups.js';

const bid = z.object({
  Card: field.id.nullish(),
  Price: field.coins.nullish(),
  CardToTrade: field.id.nullish().describe("The card that you expect, since a deal's id can be used again."),
});

type Bid = z.output<typeof bid>;

export const takeDealRoute = route({
  method: 'POST',
  path: '/tradings/{id}',
  name: 'takeDeal',
  summary: 'Take a deal with a card or with coins, and receive its card',
  access: 'player',
  body: z.union([field.id, bid], 'must be a card id, {"Card": id} or {"Price": coins}'),
  takesBareId: true,
  idempotent: true,
  status: 201,
  answer: cardSchema,
  errors: [
    'card_and_coins',
    'unknown_deal',
    'own_deal',
    'not_your_card',
    'card_in_deck',
    'card_on_offer',
    'unfit_card',
    'not_enough_coins',
    'deal_differs',
  ],
  lookAt: 'GET /transactions',
  handle(call) {
    const given: Bid = typeof call.body === 'string' ? { Card: call.body } : call.body;
    if (given.Card && given.Price) throw new Refusal('card_and_coins', 'Give a Card or a Price, not both.');
    if (!given.Card && !given.Price) throw new Refusal('missing_field', 'Card or Price is missing.');
    const ids = [call.param, given.Card, given.CardToTrade].map((id) => id?.toLowerCase());
    return onceForKey(call, ['take a deal', given.Price, ...ids], (sql) =>
      take(sql, call.caller.id, call.param, given),
    );
  },
});

async function take(sql: Sql, takerId: number, dealId: string, given: Bid): Promise<CardData> {
  const { rowId, ownerId, cardRowId, deal } = await openDeal(sql, dealId);
  if (ownerId === takerId) throw new Refusal('own_deal', `Deal ${deal.Id} is your own. DELETE withdraws it.`);
  const coins = await lockPlayers(sql, [takerId, ownerId]);
  // The deal was read before the locks, so only this shows that it is still open.
  if (!(await deleteDeal(sql, rowId))) throw unknownDeal(dealId);

  const payment = given.Card ? await tradableCard(sql, takerId, given.Card) : undefined;
  if (payment) refuseUnfit(payment.card, deal);
  else refuseUnaffordable(`Deal ${deal.Id}`, deal.Price ?? 0, coins.get(takerId));
  refuseOtherDeal(given, deal);

  await transfer(sql, {
    kind: payment ? 'swap' : 'sale',
    payerId: takerId,
    payeeId: ownerId,
    coins: deal.Price ?? 0,
    cardsToPayer: [cardRowId],
    cardsToPayee: payment ? [payment.rowId] : [],
  });
  return deal.Card;
}

function refuseUnfit(card: CardData, deal: Deal): void {
  const unfit = (why: string) => new Refusal('unfit_card', `Deal ${deal.Id} asks for ${why}.`);
  if (deal.Price !== null) throw unfit(`${deal.Price} coins, not for a card`);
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
    throw new Refusal('deal_differs', `Deal ${deal.Id} asks for ${asks}, not for ${Price} coins.`);
  }
  if (CardToTrade && CardToTrade.toLowerCase() !== deal.CardToTrade.toLowerCase()) {
    throw new Refusal(
      'deal_differs',
      `The CardToTrade of deal ${deal.Id} is ${deal.CardToTrade}, not ${CardToTrade}.`,
    );
  }
}
