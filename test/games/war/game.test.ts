import { expect, test } from 'vitest';
import { seededRoll } from '../../../src/games/random.js';
import { SUITS } from '../../../src/games/war/card.js';
import { tellGame } from '../../../src/games/war/log.js';
import { deal, playRound, runGame } from '../../../src/games/war/main.js';
import { PlayerDeck } from '../../../src/games/war/player-deck.js';
import { hand } from '../support.js';

const decksOf = (red, blue) => [
  new PlayerDeck(hand(red, 'hearts', 'diamonds')),
  new PlayerDeck(hand(blue, 'spades', 'clubs')),
];
const resultOf = (game) => tellGame(game, ['red', 'blue']).result.trim();
const TEN = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

test('deals 26 cards each', () => {
  expect(deal(seededRoll('1')).map((deck) => deck.size)).toEqual([26, 26]);
});

test("the higher rank takes the field, which goes under the deck with the winner's card first", () => {
  const decks = decksOf([13, 2], [14, 3]);
  expect(playRound(decks)).toMatchObject({ winner: 1, deckSizes: [1, 3] });
  expect(decks[1].cards.join()).toBe('3 of spades,Ace of spades,King of hearts');
});

test('a war goes on, one card at a time, until a rank is higher', () => {
  const decks = decksOf([5, 6, 9, 2], [5, 6, 8, 3]);
  const round = playRound(decks);
  expect(decks[0].cards.map((card) => `${card.rank}${card.suit[0]}`).join(' ')).toBe('2h 5h 6h 9h 5s 6s 8s');
  expect(tellGame({ rounds: [round], winner: 0 }, ['red', 'blue'], (card) => `${card.rank}`).rounds).toEqual([
    '  1. 5 vs 5, war! 6 vs 6, war! 9 vs 8: red takes 6 cards (7:1)\n',
  ]);
});

test('ten cards play on, and nine lose', () => {
  const game = runGame(decksOf([2, ...TEN], [14, 14, ...TEN]));
  expect(game.rounds.map((round) => round.deckSizes[0])).toEqual([10, 9]);
  expect(resultOf(game)).toBe('blue wins after 2 rounds: red has fewer than 10 cards.');
});

test('whoever runs out of cards in a war loses', () => {
  expect(resultOf(runGame(decksOf(TEN, [...TEN, 2])))).toBe(
    'blue wins after 1 round: red ran out of cards in a war.',
  );
  expect(runGame(decksOf([...TEN, 2], TEN))).toMatchObject({ winner: 0, rounds: [{ deckSizes: [21, 0] }] });
});

test('if both run out, it is a draw', () => {
  const game = runGame(decksOf(TEN, TEN));
  expect(game).toMatchObject({ winner: null, rounds: [{ winner: null, deckSizes: [10, 10] }] });
  expect(resultOf(game)).toBe('Draw after 1 round.');
});

test('a game that goes in circles is a draw after 10,000 rounds', () => {
  // High and low cards alternate, out of step, and each capture keeps that pattern.
  const red = [14, 2, 13, 3, 12, 4, 11, 5, 10, 6, 9, 7];
  const game = runGame(decksOf(red, [2, ...red]));
  expect([game.winner, game.rounds.length]).toEqual([null, 10_000]);
});

test('10,000 games keep their 52 cards in every round, and favour neither seat', () => {
  const wins = [0, 0];
  for (let seed = 0; seed < 10_000; seed++) {
    const decks = deal(seededRoll(seed.toString(16)));
    const { rounds, winner } = runGame(decks);
    const cards = decks.flatMap((deck) => [...deck.cards, ...deck.played]);
    expect(rounds.filter(({ deckSizes }) => deckSizes[0] + deckSizes[1] !== 52)).toEqual([]);
    expect(new Set(cards.map((card) => card.rank * 4 + SUITS.indexOf(card.suit))).size).toBe(52);
    if (winner !== null) wins[winner]++;
  }
  expect(wins[0] + wins[1]).toBeGreaterThan(9900);
  // Three standard deviations of the difference.
  expect(Math.abs(wins[0] - wins[1])).toBeLessThan(300);
});
