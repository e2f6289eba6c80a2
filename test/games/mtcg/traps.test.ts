import { expect, test } from 'vitest';
import { attack } from '../support.js';

test('a Trap deals nothing when it attacks', () => {
  expect(attack('Trap:90', 'Troll:1')).toEqual({
    damages: [0, 1],
    winner: 'defender',
    reasons: ['trap_idle'],
  });
});

test('a Trap deals double when it defends', () => {
  expect(attack('Troll:15', 'Trap:10')).toEqual({
    damages: [15, 20],
    winner: 'defender',
    reasons: ['trap_sprung'],
  });
});

test('between two Traps, each plays its part', () => {
  expect(attack('Trap:90', 'Trap:1').damages).toEqual([0, 2]);
});

test('a Trap makes the elements count', () => {
  expect(attack('FireTroll:10', 'WaterTrap:10').damages).toEqual([5, 40]);
  expect(attack('WaterTrap:10', 'FireTroll:10').damages).toEqual([0, 5]);
});

test('a water Trap drowns a Knight only when it defends', () => {
  expect(attack('Knight:90', 'WaterTrap:1').winner).toBe('defender');
  expect(attack('WaterTrap:90', 'Knight:1')).toMatchObject({
    winner: 'defender',
    reasons: ['element', 'trap_idle'],
  });
});
