import { z } from 'zod';
import { DECK_SIZE } from '../../games/mtcg/card-data.js';
import * as field from '../input/fields.js';
import { route } from '../route.js';

const card = z.object({
  Name: field.title,
  Damage: field.damage,
  Boost: field.yesOrNo.optional(),
});

const deck = field
  .listOf(card, DECK_SIZE, 'cards', 'wrong_deck_size')
  .refine(
    (cards) => cards.filter(({ Boost }) => Boost).length <= 1,
    field.failsAs('too_many_boosts', 'may boost one card at most'),
  );

export const oddsRoute = route({
  method: 'POST',
  path: '/odds',
  name: 'getOdds',
  summary: 'The exact odds of two decks against each other',
  access: 'player',
  cost: () => 'odds',
  body: z.object({ Decks: field.listOf(deck, 2, 'decks', 'invalid_field') }),
  answer: z.object({ Wins: z.array(z.number()).length(2), Draw: z.number() }),
  errors: ['wrong_deck_size', 'too_many_boosts', 'play_failed'],
  handle: ({
    app,
    body: {
      Decks: [first = [], second = []],
    },
  }) => app.pool.odds([first, second]),
});
