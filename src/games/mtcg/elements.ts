import type { Element } from './card-data.js';

const EFFECTIVE_AGAINST: Record<Element, readonly Element[]> = {
  water: ['fire', 'ice'],
  fire: ['normal', 'ice'],
  normal: ['water', 'wind'],
  ice: ['normal', 'wind'],
  wind: ['water', 'fire'],
};

export function isEffective(element: Element, against: Element): boolean {
  return EFFECTIVE_AGAINST[element].includes(against);
}

/** The words that name an element at the start of a card's name. */
export const ELEMENT_WORDS: ReadonlyMap<string, Element> = new Map([
  ['water', 'water'],
  ['fire', 'fire'],
  ['ice', 'ice'],
  ['wind', 'wind'],
  ['normal', 'normal'],
  ['regular', 'normal'],
]);
