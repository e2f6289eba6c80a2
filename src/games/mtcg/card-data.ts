export const ELEMENTS = ['water', 'fire', 'normal', 'ice', 'wind'] as const;
export const CARD_TYPES = ['monster', 'spell'] as const;
export const DECK_SIZE = 4;
export const MAX_DAMAGE = 1_000_000;

export type Element = (typeof ELEMENTS)[number];
export type CardType = (typeof CARD_TYPES)[number];

/** A card as it is stored, shown and recorded. It never changes. */
export interface CardData {
  Id: string;
  Name: string;
  Damage: number;
  Type: CardType;
  Element: Element;
  Species: string;
  Description: string;
}
