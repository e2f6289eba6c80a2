import { expect, test } from 'vitest';
import { BUILT_IN_BESTIARY } from '../../../src/games/mtcg/bestiary.js';
import { makeCard } from '../../../src/games/mtcg/card-name.js';

const { catalogue } = BUILT_IN_BESTIARY;
const named = (Name, Description?) => makeCard({ Id: 'a', Name, Damage: 1, Description }, catalogue);

test.each([
  ...[
    'WaterGoblin',
    'Water Goblin',
    'water-goblin',
    'water_goblin',
    'watergoblin',
    'WATERGOBLIN',
    'WATERGoblin',
  ].map((name) => [name, 'water monster goblin']),
  ['FireSpell', 'fire spell spell'],
  ['IceTrap', 'ice spell trap'],
  ['WindKraken', 'wind monster kraken'],
  ['RegularSpell', 'normal spell spell'],
  ['regularspell', 'normal spell spell'],
  ['NormalKnight', 'normal monster knight'],
  ['Dragon', 'normal monster dragon'],
  ['Wizzard', 'normal monster wizzard'],
  ['firewizard', 'fire monster wizzard'],
  ['Ork', 'normal monster ork'],
  ['Orc', 'normal monster ork'],
  ['FireElf', 'fire monster elf'],
  ['FireElves', 'fire monster elf'],
  ['fireelves', 'fire monster elf'],
  ['WaterSpells', 'water spell spell'],
  ['Wizards', 'normal monster wizzard'],
  ['Ｏｒｋ', 'normal monster ork'],
  ['Shelves', 'normal monster monster'],
  ['Ice Cave Troll', 'ice monster troll'],
  ['Old Fire Dragon', 'normal monster dragon'],
  ['Dragon 2', 'normal monster dragon'],
  ['GoblinKing', 'normal monster monster'],
  ['WaterWitch', 'water monster monster'],
  ['Firefly', 'normal monster monster'],
  ['Bookshelf', 'normal monster monster'],
  ['constructor', 'normal monster monster'],
  ['火竜', 'normal monster monster'],
  ['42', 'normal monster monster'],
])('%s is read as: %s', (name, reading) => {
  const card = named(name);
  expect(`${card.Element} ${card.Type} ${card.Species}`).toBe(reading);
  expect(card.Name).toBe(name);
});

test('each species has a stock description of its own', () => {
  const descriptions = catalogue.map(({ Species }) => named(Species).Description);
  expect(new Set(descriptions).size).toBe(11);
  expect(named('Knight').Description).toMatch(/water spell/);
});

test('a given description is kept', () => {
  expect(named('Knight', 'Shiny.').Description).toBe('Shiny.');
});
