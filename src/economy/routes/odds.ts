import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { route, stopIfUnwanted } from '../../api/route.js';
import { DECK_SIZE } from '../../games/mtcg/card-data.js';
import { type Odds, type OddsCard, oddsNeedPlugins } from '../../games/mtcg/odds.js';
import { packageFile } from '../../lib/package-file.js';
import { damage } from './cards.js';

const ODDS_TASK = packageFile('dist/economy/odds-task.js');

const card = z.object({
  Name: field.title,
  Damage: damage,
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
  examples: {
    'Monsters with a booster against a mixed deck': {
      Decks: [
        [
          { Name: 'Dragon', Damage: 50 },
          { Name: 'Ork', Damage: 45, Boost: true },
          { Name: 'FireTroll', Damage: 25 },
          { Name: 'Knight', Damage: 20 },
        ],
        [
          { Name: 'Wizzard', Damage: 30 },
          { Name: 'WaterTrap', Damage: 15 },
          { Name: 'FireElf', Damage: 28 },
          { Name: 'Kraken', Damage: 40 },
        ],
      ],
    },
  },
  answer: z.object({ Wins: z.array(z.number()).length(2), Draw: z.number() }),
  errors: ['wrong_deck_size', 'too_many_boosts', 'play_failed'],
  handle(call) {
    const { app, body } = call;
    stopIfUnwanted(call);
    const decks = body.Decks as [OddsCard[], OddsCard[]];
    return app.pool.runLong<Odds>('odds', decks, oddsNeedPlugins(decks, app.cards.catalogue), ODDS_TASK);
  },
});
