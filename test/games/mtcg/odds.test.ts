import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardGame } from '../../../src/games/mtcg/index.js';
import { exactOdds } from '../../../src/games/mtcg/odds.js';
import { anyDeck } from '../arbitraries.js';
import { COURSE_DECKS, cardsOf, seatsOf, WITH_CRYPT } from '../support.js';

const oddsOf = (red, blue) => exactOdds([cardsOf(red), cardsOf(blue)], WITH_CRYPT);

test("the course script's battle is even, and rarely drawn", () => {
  const { Wins, Draw } = oddsOf(...COURSE_DECKS);
  expect([...Wins, Draw].map((chance) => (100 * chance).toFixed(4))).toEqual([
    '49.9613',
    '49.9613',
    '0.0773',
  ]);
});

test('water monsters have no edge over stronger fire monsters', () => {
  // A draw is not quite impossible: captured WaterTrolls can tie with their kin for 100 rounds.
  expect(oddsOf('WaterTroll:10', 'FireTroll:15')).toEqual({ Wins: [0, 1], Draw: expect.closeTo(0, 15) });
});

test('equal cards always draw', () => {
  expect(oddsOf('Troll:10', 'Troll:10')).toEqual({ Wins: [0, 0], Draw: 1 });
});

test('a booster gives a hopeless deck a chance', () => {
  expect(oddsOf('Troll:10:boost', 'Troll:15').Wins[0]).toBeGreaterThan(0);
});

test('a deck with two boosters is refused', () => {
  expect(() => oddsOf('Ork:1:boost,Elf:1:boost', 'Troll:1')).toThrow('one booster at most');
});

test('swapping the decks swaps the odds', () => {
  const property = fc.property(anyDeck, anyDeck, (red, blue) => {
    expect(oddsOf(red, blue).Wins[0]).toBeCloseTo(oddsOf(blue, red).Wins[1], 12);
  });
  fc.assert(property, { seed: 2, numRuns: 30 });
});

test('sampled battles agree with the odds, with traps, boosters and plugins', () => {
  const battles = 5000;
  const property = fc.property(anyDeck, anyDeck, (red, blue) => {
    const seats = seatsOf(red, blue, WITH_CRYPT);
    const counts = [0, 0, 0];
    for (let seed = 0; seed < battles; seed++)
      counts[cardGame(WITH_CRYPT).play(seats, seed.toString(16)).winner ?? 2]++;
    const { Wins, Draw } = oddsOf(red, blue);
    [...Wins, Draw].forEach((chance, result) => {
      const deviation = Math.sqrt(battles * chance * (1 - chance));
      expect(Math.abs(counts[result] - battles * chance)).toBeLessThanOrEqual(4 * deviation + 2);
    });
  });
  const examples = [
    ['Vampire:20:boost,WaterTrap:15,Curse:10,Knight:25', 'FireTrap:10:boost,Knight:30,Ork:25'],
  ];
  fc.assert(property, { seed: 3, numRuns: 30, examples, endOnFailure: true });
});
