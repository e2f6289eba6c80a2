import { expect, test } from 'vitest';
import { attack } from '../support.js';

test('a spell deals a Kraken no damage, whoever attacks', () => {
  const reasons = ['kraken_immune'];
  expect(attack('Spell:90', 'Kraken:1')).toEqual({ damages: [0, 1], winner: 'defender', reasons });
  expect(attack('Kraken:1', 'Spell:90')).toEqual({ damages: [1, 0], winner: 'attacker', reasons });
});

test("elements still change the Kraken's own damage", () => {
  expect(attack('Kraken:10', 'FireSpell:90').damages).toEqual([5, 0]);
});

test('a Trap is a spell, and a monster is not', () => {
  expect(attack('Kraken:10', 'Trap:90').damages).toEqual([10, 0]);
  expect(attack('Kraken:10', 'Troll:90').damages).toEqual([10, 90]);
});
