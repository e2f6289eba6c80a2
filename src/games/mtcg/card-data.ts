import { z } from 'zod';

export const ELEMENTS = ['water', 'fire', 'normal', 'ice', 'wind'] as const;
export const CARD_TYPES = ['monster', 'spell'] as const;
export const DECK_SIZE = 4;
export const MAX_DAMAGE = 1_000_000;

export type Element = (typeof ELEMENTS)[number];
export type CardType = (typeof CARD_TYPES)[number];

export const cardSchema = z
  .object({
    Id: z.string(),
    Name: z.string(),
    Damage: z.number().min(0).max(MAX_DAMAGE),
    Type: z.enum(CARD_TYPES),
    Element: z.enum(ELEMENTS),
    Species: z.string(),
    Description: z.string(),
  })
  .meta({ id: 'Card' });

/** A card as it is stored, shown and recorded. It never changes. */
export type CardData = z.output<typeof cardSchema>;
