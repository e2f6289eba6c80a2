import { expect, test } from 'vitest';
import { attack } from '../support.js';

test('a Knight loses to a water spell, whatever the damages and whoever attacks', () => {
  const reasons = ['element', 'knight_drowned'];
  expect(attack('Knight:90', 'WaterSpell:0')).toEqual({ damages: [180, 0], winner: 'defender', reasons });
  expect(attack('WaterSpell:0', 'Knight:90')).toEqual({ damages: [0, 180], winner: 'attacker', reasons });
});

test('a tie does not save a defending Knight', () => {
  expect(attack('WaterSpell:0', 'WaterKnight:0')).toMatchObject({
    winner: 'attacker',
    reasons: ['knight_drowned'],
  });
});

test.each(['WaterTroll:10', 'IceSpell:10'])('%s does not drown a Knight', (foe) => {
  expect(attack('Knight:90', foe).winner).toBe('attacker');
});
