import { z } from 'zod';
import { type OwnedCard, replaceDeck } from '../../db/cards.js';
import { lockPlayers } from '../../db/players.js';
import { CARD_TYPES, type CardData, DECK_SIZE } from '../../games/mtcg/card-data.js';
import { cardSchema } from '../../games/record.js';
import { printable } from '../../lib/printable.js';
import * as field from '../input/fields.js';
import { JSON_TYPE, Reply, route, TEXT_TYPE } from '../route.js';
import { freeCard, refuseRepeatedCard } from './lookups.js';

const stackCard = z
  .object({ ...cardSchema.shape, InDeck: z.boolean(), Deal: z.string().nullable() })
  .meta({ id: 'StackCard' });

function deckText(owner: string, cards: readonly CardData[]): string {
  if (cards.length === 0) return `${owner} has no deck yet. PUT /deck sets one.\n`;
  const lines = cards.map(
    ({ Id, Name, Damage, Element, Type }, index) =>
      `${index + 1}. ${printable(Name)}, ${Damage} damage, ${Element} ${Type} (${Id})\n`,
  );
  return `Deck of ${owner}\n${lines.join('')}`;
}

export const cardRoutes = [
  route({
    method: 'GET',
    path: '/cards',
    name: 'getCards',
    summary: 'Your whole stack',
    access: 'player',
    answer: z.array(stackCard),
    handle: async ({ app, caller }) => new Reply(JSON_TYPE, await app.holdings.stackJson(caller)),
  }),
  route({
    method: 'GET',
    path: '/deck',
    name: 'getDeck',
    summary: 'Your deck; empty until you set it',
    access: 'player',
    query: z.object({ format: field.format }),
    answer: z.array(cardSchema),
    answersIn: 'text/plain',
    async handle({ app, caller, query }) {
      const { cards } = await app.holdings.deck(caller);
      return query.format === 'plain' ? new Reply(TEXT_TYPE, deckText(caller.username, cards)) : [...cards];
    },
  }),
  route({
    method: 'PUT',
    path: '/deck',
    name: 'setDeck',
    summary: 'Choose the four cards of your deck',
    access: 'player',
    body: field.listOf(field.id, DECK_SIZE, 'card ids', 'wrong_deck_size'),
    answer: z.array(cardSchema),
    errors: ['wrong_deck_size', 'repeated_card', 'not_your_card', 'card_on_offer'],
    lookAt: 'GET /deck',
    handle({ app, caller, body }) {
      refuseRepeatedCard(body);
      return app.db.transaction(async (sql) => {
        await lockPlayers(sql, [caller.id]);
        const deck: OwnedCard[] = [];
        for (const id of body) deck.push(await freeCard(sql, caller.id, id));
        await replaceDeck(
          sql,
          caller.id,
          deck.map(({ rowId }) => rowId),
        );
        return deck.map(({ card }) => card);
      });
    },
  }),
  route({
    method: 'GET',
    path: '/species',
    name: 'getSpecies',
    summary: 'The species that this server knows, with those of its plugins',
    access: 'player',
    answer: z.array(z.object({ Species: z.string(), Type: z.enum(CARD_TYPES), Description: z.string() })),
    handle: ({ app }) =>
      app.catalogue.map(({ Species, Type, Description }) => ({ Species, Type, Description })),
  }),
];
