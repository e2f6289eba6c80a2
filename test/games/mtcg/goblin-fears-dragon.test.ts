import { expect, test } from 'vitest';
import { attack } from '../support.js';

test('a Goblin deals a Dragon no damage, whoever attacks', () => {
  const reasons = ['goblin_afraid'];
  expect(attack('Goblin:90', 'Dragon:1')).toEqual({ damages: [0, 1], winner: 'defender', reasons });
  expect(attack('Dragon:1', 'Goblin:90')).toEqual({ damages: [1, 0], winner: 'attacker', reasons });
});

test('a Goblin fears nothing else', () => {
  expect(attack('Goblin:90', 'Kraken:1').damages).toEqual([90, 1]);
});

test('fear is no defeat: a defending Goblin beats a Dragon of no damage', () => {
  expect(attack('Dragon:0', 'Goblin:90').winner).toBe('defender');
});
