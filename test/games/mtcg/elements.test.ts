import { expect, test } from 'vitest';
import { attack } from '../support.js';

const ELEMENTS = ['Water', 'Fire', 'Regular', 'Ice', 'Wind'];
const BEATEN = {
  Water: ['Fire', 'Ice'],
  Fire: ['Regular', 'Ice'],
  Regular: ['Water', 'Wind'],
  Ice: ['Regular', 'Wind'],
  Wind: ['Water', 'Fire'],
};
const PAIRS = ELEMENTS.flatMap((one) => ELEMENTS.map((other) => [one, other]));

test.each(PAIRS)('%s against %s counts if either card is a spell', (one, other) => {
  const expected = one === other ? [10, 10] : BEATEN[one].includes(other) ? [20, 5] : [5, 20];
  expect(attack(`${one}Spell:10`, `${other}Spell:10`).damages).toEqual(expected);
  expect(attack(`${one}Spell:10`, `${other}Troll:10`).damages).toEqual(expected);
  expect(attack(`${one}Troll:10`, `${other}Spell:10`).damages).toEqual(expected);
  expect(attack(`${one}Troll:10`, `${other}Troll:10`).damages).toEqual([10, 10]);
});

test.each([
  ['WaterGoblin:10', 'FireTroll:15', 10, 15, 'other'],
  ['FireSpell:10', 'WaterSpell:20', 5, 40, 'other'],
  ['FireSpell:20', 'WaterSpell:5', 10, 10, 'defender'],
  ['FireSpell:90', 'WaterSpell:5', 45, 10, 'one'],
  ['FireSpell:10', 'WaterGoblin:10', 5, 20, 'other'],
  ['WaterSpell:10', 'WaterGoblin:10', 10, 10, 'defender'],
  ['RegularSpell:10', 'WaterGoblin:10', 20, 5, 'one'],
  ['RegularSpell:10', 'Knight:15', 10, 15, 'other'],
])('%s and %s deal %d and %d', (one, other, oneDeals, otherDeals, winner) => {
  expect(attack(one, other)).toMatchObject({
    damages: [oneDeals, otherDeals],
    winner: winner === 'one' ? 'attacker' : 'defender',
  });
  expect(attack(other, one)).toMatchObject({
    damages: [otherDeals, oneDeals],
    winner: winner === 'other' ? 'attacker' : 'defender',
  });
});
