import { expect, test } from 'vitest';
import { attack } from '../support.js';

test('a Dragon deals a fire Elf no damage, whoever attacks', () => {
  const reasons = ['elf_evades'];
  expect(attack('Dragon:90', 'FireElf:1')).toEqual({ damages: [0, 1], winner: 'defender', reasons });
  expect(attack('FireElf:1', 'Dragon:90')).toEqual({ damages: [1, 0], winner: 'attacker', reasons });
});

test.each([
  ['Dragon:90', 'WaterElf:1'],
  ['Dragon:90', 'FireTroll:1'],
  ['Ork:90', 'FireElf:1'],
])('%s hits %s', (attacker, defender) => {
  expect(attack(attacker, defender).damages).toEqual([90, 1]);
});
