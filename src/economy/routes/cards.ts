import { z } from 'zod';
import { formatOf, VARIES } from '../../api/accept.js';
import * as field from '../../api/input/fields.js';
import { JSON_OR_TEXT, JSON_TYPE, Reply, route, TEXT_TYPE } from '../../api/route.js';
import { CARD_TYPES, type CardData, cardSchema, DECK_SIZE, MAX_DAMAGE } from '../../games/mtcg/card-data.js';
import { printable } from '../../lib/printable.js';
import { chooseDeck } from '../cards.js';

export const damage = field.numberFrom(0, MAX_DAMAGE);

const stackCard = z
  .object({ ...cardSchema.shape, InDeck: z.boolean(), Deal: z.string().nullable() })
  .meta({ id: 'StackCard' });

/** What a request for a battle may say of the entry, beyond the deck as it stands. */
export const entryChoices = {
  boost: field.id
    .optional()
    .describe('A card of your deck, whose damage is doubled the first time it is drawn.'),
};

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
    cost: () => 'none',
    answer: z.array(stackCard),
    handle: async ({ app, caller }) => new Reply(JSON_TYPE, await app.cards.stackJson(caller)),
  }),
  route({
    method: 'GET',
    path: '/deck',
    name: 'getDeck',
    summary: 'Your deck; empty until you set it',
    access: 'player',
    cost: () => 'none',
    query: z.object({ format: field.format }),
    answer: z.array(cardSchema),
    answersIn: JSON_OR_TEXT,
    async handle({ app, request, caller, query }) {
      const cards = (await app.cards.deck(caller)).unboosted.Deck;
      return formatOf(request, query.format, 'json') === 'plain'
        ? new Reply(TEXT_TYPE, deckText(caller.username, cards), VARIES)
        : Reply.json(cards, VARIES);
    },
  }),
  route({
    method: 'PUT',
    path: '/deck',
    name: 'setDeck',
    summary: 'Choose the four cards of your deck',
    access: 'player',
    body: field.listOf(field.id, DECK_SIZE, 'card ids', 'wrong_deck_size'),
    examples: { 'Four ids from GET /cards': ['goblin-1', 'dragon-1', 'wave-1', 'ork-1'] },
    answer: z.array(cardSchema),
    errors: ['wrong_deck_size', 'repeated_card', 'not_your_card', 'card_on_offer'],
    lookAt: 'GET /deck',
    handle: ({ app, caller, body }) => app.db.transaction((sql) => chooseDeck(sql, caller.id, body)),
  }),
  route({
    method: 'GET',
    path: '/species',
    name: 'getSpecies',
    summary: 'The species that this server knows, with those of its plugins',
    access: 'player',
    cost: () => 'none',
    answer: z.array(z.object({ Species: z.string(), Type: z.enum(CARD_TYPES), Description: z.string() })),
    handle: ({ app }) =>
      app.cards.catalogue.map(({ Species, Type, Description }) => ({ Species, Type, Description })),
  }),
];
