import { expect, test } from 'vitest';
import { attack } from '../support.js';

test('an Ork deals a Wizzard no damage, whoever attacks', () => {
  const reasons = ['ork_controlled'];
  expect(attack('Ork:90', 'Wizzard:1')).toEqual({ damages: [0, 1], winner: 'defender', reasons });
  expect(attack('Wizard:1', 'Orc:90')).toEqual({ damages: [1, 0], winner: 'attacker', reasons });
});

test('a Wizzard controls nothing else', () => {
  expect(attack('Troll:90', 'Wizzard:1').damages).toEqual([90, 1]);
});
