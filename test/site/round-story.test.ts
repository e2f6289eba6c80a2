import { expect, it } from 'vitest';
import { storyOf } from '../../site/lib/round-story.js';
import { war } from '../../src/games/war/index.js';

const NAMES = ['ada', 'bob'];
const card = (Name, Element, FinalDamage) => ({ Name, Element, FinalDamage });
const reason = (Code, Text) => ({ Code, Text });
const duel = (Cards, Reasons) =>
  storyOf({ Attacker: 'bob', Winner: 'ada', DeckSizes: [5, 3], Cards, Reasons }, NAMES, false);

it("does not give the loser's advantage as the cause", () => {
  expect(
    duel(
      [card('IceSpell', 'ice', 40), card('WaterOrk', 'water', 20)],
      [reason('element', 'water beats ice')],
    ),
  ).toEqual([
    'ada takes the round, and captures Water Ork.',
    'Ice Spell deals more damage, 40 against 20.',
    'Water beats ice, which helps bob, but not enough.',
  ]);
});

it('tells a tie and an outright loss from more damage', () => {
  const cards = (damage) => [card('WaterSpell', 'water', 10), card('Knight', 'normal', damage)];
  expect(duel(cards(10), [reason('tie', '')])[1]).toBe('It is a tie, which goes to the defender.');
  for (const [code, damage] of [
    ['knight_drowned', 5],
    ['of_a_plugin', 50],
  ])
    expect(duel(cards(damage), [reason(code, 'the Knight drowns')]).slice(1)).toEqual([
      'Knight loses outright, whatever its damage.',
      'The Knight drowns.',
    ]);
});

it('explains each war, and each end of WAR, as its log does', () => {
  const ends = new Set();
  for (let seed = 0; seed < 40; seed++) {
    const outcome = war.play(
      NAMES.map((Username) => ({ Username })),
      seed.toString(16),
    );
    const rounds = outcome.rounds();
    const stories = rounds.map((round, index) =>
      storyOf(round, NAMES, index === rounds.length - 1).join(' '),
    );
    const wars = outcome
      .log()
      .split('\n')
      .filter((line) => line.includes('war!'));
    expect(stories.filter((story) => story.includes('mean war'))).toHaveLength(wars.length);
    const end = /\w+ has fewer than 10 cards/.exec(outcome.log())?.[0] ?? 'so it is a draw';
    expect(stories.at(-1)).toContain(end);
    ends.add(end);
  }
  expect(ends.size).toBeGreaterThan(1);
  const seven = [{ Rank: 7 }];
  expect(storyOf({ Winner: 'bob', Cards: [seven, seven], DeckSizes: [0, 52] }, NAMES, true)).toContain(
    'ada ran out of cards first.',
  );
});
