import { z } from 'zod';
import { CARD_TYPES, type CardData, ELEMENTS, MAX_DAMAGE } from './card-data.js';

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
  .meta({ id: 'Card' }) satisfies z.ZodType<CardData>;
