import type { Roll } from '../random.js';
import { type Bestiary, BUILT_IN_BESTIARY } from './bestiary.js';
import { MAX_DAMAGE } from './card-data.js';
import { makeCard, randomCardName } from './card-name.js';
import type { CardEntry } from './entry.js';
import { oddsOfEntries } from './odds.js';

/** Both sides' chances of a win lie this near to a half in a fair fight. A likely draw is not one. */
const FAIR_WITHIN = 0.1;
const MOST_TRIES = 60;
/** A card of the computer's has its counterpart's damage, give or take this many percent. */
const SPREAD_PERCENT = 20;

/** Draws decks of about the rival's strength until the exact odds are even. Failing that, it takes the best. */
export function fairEntryAgainst(rival: CardEntry, roll: Roll, bestiary: Bestiary): CardEntry {
  let best = { entry: rival, unfairness: Number.POSITIVE_INFINITY };
  for (let tries = 0; tries < MOST_TRIES && best.unfairness > FAIR_WITHIN; tries++) {
    const entry = randomEntryLike(rival, roll);
    const { Wins } = oddsOfEntries([rival, entry], bestiary);
    const unfairness = Math.max(...Wins.map((chance) => Math.abs(chance - 0.5)));
    if (unfairness < best.unfairness) best = { entry, unfairness };
  }
  return best.entry;
}

function randomEntryLike({ Deck }: CardEntry, roll: Roll): CardEntry {
  const { catalogue } = BUILT_IN_BESTIARY;
  const cards = Deck.map(({ Damage }, index) => {
    const percent = 100 - SPREAD_PERCENT + roll(2 * SPREAD_PERCENT + 1);
    const Name = randomCardName(catalogue, roll);
    return makeCard({ Id: `computer-${index + 1}`, Name, Damage: tidy((Damage * percent) / 100) }, catalogue);
  });
  return { Deck: cards, Boost: null };
}

/** A whole number, unless that would make small damages all alike. */
function tidy(damage: number): number {
  return damage < 10 ? Number(damage.toPrecision(2)) : Math.min(Math.round(damage), MAX_DAMAGE);
}
