import { expect, it } from 'vitest';
import { BUILT_IN_BESTIARY } from '../../../src/games/mtcg/bestiary.js';
import { cardSchema } from '../../../src/games/mtcg/card-data.js';
import { makeCard, randomCardName } from '../../../src/games/mtcg/card-name.js';
import { cardGame } from '../../../src/games/mtcg/index.js';
import { exactOdds } from '../../../src/games/mtcg/odds.js';
import { seededRoll } from '../../../src/games/random.js';

const DECKS = Number(process.env.COMPUTER_DECKS ?? 30);
const { catalogue } = BUILT_IN_BESTIARY;

function entryOf(roll, least, most) {
  const Deck = ['a', 'b', 'c', 'd'].map((Id) =>
    makeCard(
      { Id, Name: randomCardName(catalogue, roll), Damage: least + roll(most - least + 1) },
      catalogue,
    ),
  );
  return { Deck, Boost: roll(2) === 0 ? null : 'a' };
}

it.for([
  ['weak', 1, 10],
  ['usual', 10, 60],
  ['strong', 500, 1_000_000],
])('gives nine in ten %s decks a chance of 35 to 65% to win, and to lose', async ([, least, most], test) => {
  let fair = 0;
  for (let seed = 1; seed <= DECKS; seed++) {
    const roll = seededRoll(String(seed));
    const own = entryOf(roll, least, most);
    const { Deck } = cardGame().computerEntry(own, roll);
    for (const card of Deck) cardSchema.parse(card);
    const { Wins } = exactOdds([own.Deck.map((card) => ({ ...card, Boost: card.Id === own.Boost })), Deck]);
    fair += Wins.every((chance) => chance >= 0.35 && chance <= 0.65);
  }
  await test.annotate(`${fair} of ${DECKS} are fair`);
  expect(fair).toBeGreaterThanOrEqual(0.9 * DECKS);
});

it('brings a whole deck even where no fight can be fair', () => {
  const roll = seededRoll('1');
  expect(cardGame().computerEntry(entryOf(roll, 0, 0), roll).Deck).toHaveLength(4);
});
