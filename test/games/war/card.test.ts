import { expect, test } from 'vitest';
import { Card } from '../../../src/games/war/card.js';

test('names its rank and suit', () => {
  const names = [2, 10, 11, 12, 13, 14].map((rank) => new Card(rank, 'clubs').rankName());
  expect(names).toEqual(['2', '10', 'Jack', 'Queen', 'King', 'Ace']);
  expect(`${new Card(12, 'hearts')}`).toBe('Queen of hearts');
});

test('takes a new rank and suit', () => {
  expect(`${Object.assign(new Card(2, 'clubs'), { rank: 14, suit: 'spades' })}`).toBe('Ace of spades');
});

test.each([{ rank: 1 }, { rank: 15 }, { rank: 2.5 }, { rank: Number.NaN }, { suit: 'cups' }])(
  'refuses %o',
  (change) => {
    const { rank = 2, suit = 'clubs' } = change;
    expect(() => new Card(rank, suit)).toThrow(RangeError);
    const card = new Card(2, 'clubs');
    expect(() => Object.assign(card, change)).toThrow(RangeError);
    expect(`${card}`).toBe('2 of clubs');
  },
);
