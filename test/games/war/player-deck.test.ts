import { expect, test } from 'vitest';
import { PlayerDeck } from '../../../src/games/war/player-deck.js';
import { hand } from '../support.js';

const ranks = (cards) => cards.map((card) => card.rank);

test('puts its own played cards under the queue, and then those won', () => {
  const deck = new PlayerDeck(hand([2, 3, 4], 'clubs'));
  deck.draw();
  deck.draw();
  deck.insertWon(hand([8, 9], 'hearts'));
  expect([ranks(deck.cards), deck.played]).toEqual([[4, 2, 3, 8, 9], []]);
});

test('owns a drawn card until it is lost', () => {
  const deck = new PlayerDeck(hand([2], 'clubs'));
  deck.draw();
  expect([deck.isEmpty(), deck.size]).toEqual([true, 1]);
  expect([ranks(deck.removeLost()), deck.size]).toEqual([[2], 0]);
  expect(() => deck.draw()).toThrow('no card left');
});

test('is below ten with nine cards, and not with ten', () => {
  const deck = new PlayerDeck(hand([2, 3, 4, 5, 6, 7, 8, 9, 10, 11], 'clubs'));
  expect(deck.isBelowTen()).toBe(false);
  deck.cards = deck.cards.slice(1);
  expect(deck.isBelowTen()).toBe(true);
});

test('never holds a card twice', () => {
  expect(() => new PlayerDeck(hand([2, 2], 'clubs', 'clubs'))).toThrow('twice');
  const deck = new PlayerDeck(hand([2, 3], 'clubs'));
  deck.draw();
  for (const won of [[2], [3], [4, 4]])
    expect(() => deck.insertWon(hand(won, 'clubs', 'clubs'))).toThrow('twice');
  expect(deck.size).toBe(2);
});
