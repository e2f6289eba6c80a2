import { z } from 'zod';
import type { Pair } from '../game.js';
import { deckSizesAfter, type Round } from './battle.js';
import { cardSchema } from './card-data.js';
import type { CardSeat } from './entry.js';

const playedCardSchema = cardSchema.extend({ FinalDamage: z.number() });

export const roundSchema = z.object({
  Number: z.int(),
  Attacker: z.string(),
  Cards: z.tuple([playedCardSchema, playedCardSchema]).describe('In the order of Players.'),
  Reasons: z.array(z.object({ Code: z.string(), Text: z.string() })),
  Winner: z.string(),
  DeckSizes: z.tuple([z.int(), z.int()]).describe('After the round, in the order of Players.'),
});

export function recordRound(
  round: Round,
  number: number,
  seats: Pair<CardSeat>,
): z.infer<typeof roundSchema> {
  const attack = { ...round.attacking.data, FinalDamage: round.duel.attackDamage };
  const defence = { ...round.defending.data, FinalDamage: round.duel.defenceDamage };
  return {
    Number: number,
    Attacker: seats[round.attacker].Username,
    Cards: round.attacker === 0 ? [attack, defence] : [defence, attack],
    Reasons: round.duel.reasons.map((reason) => ({ ...reason })),
    Winner: seats[round.winner].Username,
    DeckSizes: deckSizesAfter(round),
  };
}
