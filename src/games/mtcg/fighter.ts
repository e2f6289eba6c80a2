import type { Side } from '../game.js';
import type { Bestiary } from './bestiary.js';
import type { BattleCard } from './card.js';
import { type CardData, DECK_SIZE, ELEMENTS } from './card-data.js';
import type { CardEntry } from './entry.js';

/** A card on the table. A traded card can be in both decks, so its id does not tell it apart. */
export interface Fighter {
  /** 0 to 3 for the first seat's cards, 4 to 7 for the second's. */
  readonly slot: number;
  readonly data: CardData;
  /** The instance of its species, which is asked only for effects. */
  readonly card: BattleCard;
  readonly isSpell: boolean;
  /** Its element's place in `ELEMENTS`. */
  readonly element: number;
  readonly hasBooster: boolean;
}

export function lineUp({ Deck, Boost }: CardEntry, side: Side, bestiary: Bestiary): Fighter[] {
  if (Deck.length !== DECK_SIZE) throw new RangeError(`A deck has ${DECK_SIZE} cards, not ${Deck.length}`);
  const boosted = Boost === null ? -1 : Deck.findIndex(({ Id }) => Id.toLowerCase() === Boost.toLowerCase());
  if (Boost !== null && boosted < 0) throw new RangeError(`The boosted card ${Boost} is not in the deck`);
  return Deck.map((data, index) => ({
    slot: side * DECK_SIZE + index,
    data,
    card: bestiary.summon(data),
    isSpell: data.Type === 'spell',
    element: ELEMENTS.indexOf(data.Element),
    hasBooster: index === boosted,
  }));
}
