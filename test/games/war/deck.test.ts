import { expect, test } from 'vitest';
import { seededRoll } from '../../../src/games/random.js';
import { Card } from '../../../src/games/war/card.js';
import { Deck } from '../../../src/games/war/deck.js';
import { hand } from '../support.js';

test('starts with 52 different cards, and can be filled again', () => {
  const deck = new Deck();
  expect(new Set(deck.cards.map(String)).size).toBe(52);
  deck.draw();
  deck.populate();
  expect(deck.size).toBe(52);
});

test('draws from the top until it is empty', () => {
  const deck = new Deck();
  deck.cards = hand([5, 9], 'clubs');
  expect([deck.draw().rank, deck.draw().rank]).toEqual([5, 9]);
  expect(() => deck.draw()).toThrow('empty');
});

test('removes a card once', () => {
  const deck = new Deck();
  const ace = new Card(14, 'hearts');
  expect([deck.remove(ace), deck.remove(ace), deck.size]).toEqual([true, false, 51]);
  expect(deck.cards.map(String)).not.toContain('Ace of hearts');
});

test('never holds a card twice', () => {
  const deck = new Deck();
  expect(() => Object.assign(deck, { cards: hand([5, 5], 'clubs', 'clubs') })).toThrow('5 of clubs twice');
  deck.cards[0].rank = 3;
  expect(new Set(deck.cards.map(String)).size).toBe(52);
});

test('shuffles into every order equally often', () => {
  const roll = seededRoll('5');
  const deck = new Deck();
  const counts = new Map();
  for (let shuffle = 0; shuffle < 12_000; shuffle++) {
    deck.cards = hand([2, 3, 4], 'clubs');
    deck.shuffle(roll);
    counts.set(deck.cards.join(), (counts.get(deck.cards.join()) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  for (const count of counts.values()) expect(Math.abs(count - 2000)).toBeLessThan(160);
});
