import { z } from 'zod';
import type { Seat } from '../game.js';
import { type CardData, cardSchema } from './card-data.js';

/** What a player brings to the card game. */
export interface CardEntry {
  Deck: readonly CardData[];
  /** The id of the deck card that the player boosts. */
  Boost: string | null;
}

export type CardSeat = Seat<CardEntry>;

export const cardEntrySchema = z.object({
  Deck: z
    .array(cardSchema)
    // No server stores such a name, and it could forge lines of the log.
    .refine((cards) => !cards.some(({ Name }) => Name.includes('\n')), "A card's name has a line break"),
  Boost: z.string().nullable().describe('The id of the boosted card.'),
});
