import { z } from 'zod';
import { onceForKey } from '../../api/idempotency.js';
import { echo, refuseFalseEchoes } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { page, pageParameters, ROW_ID_CURSOR } from '../../api/paging.js';
import { route } from '../../api/route.js';
import { CARD_TYPES, cardSchema, ELEMENTS } from '../../games/mtcg/card-data.js';
import { type Bid, offerCard, openDeal, takeDeal, termsOf, withdrawDeal } from '../deals.js';
import { dealSchema, listDeals } from '../queries/deals.js';
import { damage } from './cards.js';

const offer = z.object({
  Id: field.id.nullish(),
  CardToTrade: field.id,
  Type: field.oneOf(CARD_TYPES).nullish(),
  MinimumDamage: damage.nullish(),
  Element: field.oneOf(ELEMENTS).nullish(),
  Species: field.name.nullish(),
  Price: field.coins.nullish(),
  Owner: echo,
  Card: echo,
});

const bid = z
  .object({
    Card: field.id.nullish(),
    Price: field.coins.nullish(),
    CardToTrade: field.id
      .nullish()
      .describe("The card that you expect, since a deal's id can be used again."),
  })
  .refine(({ Card, Price }) => Card || Price, field.failsAs('missing_field', 'must have a Card or a Price'))
  .refine(
    ({ Card, Price }) => !(Card && Price),
    field.failsAs('card_and_coins', 'must have a Card or a Price, not both'),
  );

export const dealRoutes = [
  route({
    method: 'GET',
    path: '/tradings',
    name: 'getDeals',
    summary: 'Open deals, oldest first',
    access: 'player',
    isPublic: () => true,
    query: z.object({ owner: field.anyUsername.optional(), ...pageParameters(ROW_ID_CURSOR) }),
    answer: z.array(dealSchema),
    errors: ['unknown_player'],
    async handle(call) {
      const { app, query } = call;
      const rows = await listDeals(app.db.reads, Number(query.cursor ?? 0), query.limit + 1, query.owner);
      return page(
        call,
        rows,
        (row) => row.rowId,
        (row) => row.deal,
      );
    },
  }),
  route({
    method: 'POST',
    path: '/tradings',
    name: 'offerCard',
    summary: 'Offer a card, for another card or for coins',
    access: 'player',
    body: offer,
    examples: {
      'For coins': { Id: 'bargain', CardToTrade: 'flame-1', Price: 3 },
      'For a strong monster': { Id: 'swap', CardToTrade: 'flame-1', Type: 'monster', MinimumDamage: 30 },
    },
    status: 201,
    answer: dealSchema,
    errors: [
      'no_requirement',
      'card_and_coins',
      'unknown_species',
      'not_your_card',
      'card_in_deck',
      'card_on_offer',
      'deal_exists',
    ],
    lookAt: 'GET /tradings',
    handle({ app, caller, body }) {
      const terms = termsOf(body, app.cards.catalogue);
      return app.db.transaction(async (sql) => {
        const offered = await offerCard(sql, caller, body, terms);
        refuseFalseEchoes(offer, body, offered);
        return offered;
      });
    },
  }),
  route({
    method: 'GET',
    path: '/tradings/{id}',
    name: 'getDeal',
    summary: 'One open deal',
    access: 'player',
    answer: dealSchema,
    handle: async ({ app, param }) => (await openDeal(app.db, param)).deal,
  }),
  route({
    method: 'DELETE',
    path: '/tradings/{id}',
    name: 'withdrawDeal',
    summary: 'Withdraw your deal',
    access: 'player',
    answer: dealSchema,
    errors: ['not_your_deal'],
    lookAt: 'GET /tradings',
    handle: ({ app, caller, param }) => app.db.transaction((sql) => withdrawDeal(sql, caller.id, param)),
  }),
  route({
    method: 'POST',
    path: '/tradings/{id}',
    name: 'takeDeal',
    summary: 'Take a deal with a card or with coins, and receive its card',
    access: 'player',
    body: z.union([field.id, bid], 'must be a card id, {"Card": id} or {"Price": coins}'),
    examples: {
      'With coins': { Price: 3 },
      'With a card': { Card: 'kraken-1' },
      "With a card's id alone": 'kraken-1',
    },
    idempotent: true,
    status: 201,
    answer: cardSchema,
    errors: [
      'card_and_coins',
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
      const ids = [call.param, given.Card, given.CardToTrade].map((id) => id?.toLowerCase());
      return onceForKey(call, ['take a deal', given.Price, ...ids], (sql) =>
        takeDeal(sql, call.caller.id, call.param, given),
      );
    },
  }),
];
