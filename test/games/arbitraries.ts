import fc from 'fast-check';
import { WITH_CRYPT } from './support.js';

const anyCard = fc
  .tuple(
    fc.constantFrom('Water', 'Fire', 'Regular', 'Ice', 'Wind'),
    fc.constantFrom(...WITH_CRYPT.catalogue.map(({ Species }) => Species)),
    // Few values, each double the last, so that ties and boosters matter often.
    fc.constantFrom(0, 5, 10, 20, 40),
  )
  .map(([element, species, damage]) => `${element} ${species}:${damage}`);

/** A deck as `seatsOf` reads it, from the built-in species and the example plugin's. Most have a booster. */
export const anyDeck = fc
  .tuple(fc.array(anyCard, { minLength: 4, maxLength: 4 }), fc.nat(4))
  .map(([cards, boosted]) => cards.map((card, slot) => (slot === boosted ? `${card}:boost` : card)).join());

export const anySeed = fc.stringMatching(/^[0-9a-f]{32}$/);
