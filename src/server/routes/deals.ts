import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Sql } from '../../db/backends/backend.js';
import { type DealRow, deleteDeal, findDeal, insertDeal, listDeals, type Terms } from '../../db/deals.js';
import { lockPlayers } from '../../db/players.js';
import type { Catalogue } from '../../games/mtcg/bestiary.js';
import { CARD_TYPES, ELEMENTS } from '../../games/mtcg/card-data.js';
import { cardSchema } from '../../games/record.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import * as field from '../input/fields.js';
import { page, pageParameters, ROW_ID_CURSOR } from '../paging.js';
import { route } from '../route.js';
import { playerNamed, tradableCard } from './lookups.js';

const deal = z
  .object({
    Id: z.string(),
    Owner: z.string(),
    CardToTrade: z.string(),
    Card: cardSchema,
    Type: z.enum(CARD_TYPES).nullable(),
    MinimumDamage: z.number().nullable(),
    Element: z.enum(ELEMENTS).nullable(),
    Species: z.string().nullable(),
    Price: z.int().nullable(),
  })
  .meta({ id: 'Deal' });

// Strict, because a misspelt minimum would give the card away.
const offer = z.strictObject({
  Id: field.id.nullish(),
  CardToTrade: field.id,
  Type: field.oneOf(CARD_TYPES).nullish(),
  MinimumDamage: field.damage.nullish(),
  Element: field.oneOf(ELEMENTS).nullish(),
  Species: field.name.nullish(),
  Price: field.coins.nullish(),
});

export function unknownDeal(id: string): Refusal {
  return new Refusal('unknown_deal', `No open deal has the id ${excerpt(id)}.`);
}

export async function openDeal(sql: Sql, id: string): Promise<DealRow> {
  const row = await findDeal(sql, id);
  if (!row) throw unknownDeal(id);
  return row;
}

function termsOf(body: z.output<typeof offer>, catalogue: Catalogue): Terms {
  const { Type = null, MinimumDamage = null, Element = null, Species = null, Price = null } = body;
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

export const dealRoutes = [
  route({
    method: 'GET',
    path: '/tradings',
    name: 'getDeals',
    summary: 'Open deals, oldest first',
    access: 'player',
    query: z.object({ owner: field.anyUsername.optional(), ...pageParameters(ROW_ID_CURSOR) }),
    answer: z.array(deal),
    errors: ['unknown_player'],
    async handle(call) {
      const { app, query } = call;
      const owner = query.owner === undefined ? undefined : await playerNamed(app.db, query.owner);
      const rows = await listDeals(app.db, Number(query.cursor ?? 0), query.limit + 1, owner?.id);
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
    status: 201,
    answer: deal,
    errors: [
      'unknown_field',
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
      const terms = termsOf(body, app.catalogue);
      return app.db.transaction(async (sql) => {
        await lockPlayers(sql, [caller.id]);
        const { card, rowId } = await tradableCard(sql, caller.id, body.CardToTrade);
        const deal = {
          Id: body.Id ?? randomUUID(),
          Owner: caller.username,
          CardToTrade: card.Id,
          Card: card,
          ...terms,
        };
        if (await insertDeal(sql, { ownerId: caller.id, cardRowId: rowId, deal })) return deal;
        throw new Refusal('deal_exists', `An open deal has the id ${deal.Id} already.`);
      });
    },
  }),
  route({
    method: 'DELETE',
    path: '/tradings/{id}',
    name: 'withdrawDeal',
    summary: 'Withdraw your deal',
    access: 'player',
    answer: deal,
    errors: ['unknown_deal', 'not_your_deal'],
    lookAt: 'GET /tradings',
    handle: ({ app, caller, param }) =>
      app.db.transaction(async (sql) => {
        await lockPlayers(sql, [caller.id]);
        const { rowId, ownerId, deal } = await openDeal(sql, param);
        if (ownerId !== caller.id) throw new Refusal('not_your_deal', `Deal ${deal.Id} is ${deal.Owner}'s.`);
        await deleteDeal(sql, rowId);
        return deal;
      }),
  }),
];
