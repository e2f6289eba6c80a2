import { expect, test } from 'vitest';
import { Bestiary } from '../../../src/games/mtcg/bestiary.js';
import { cardGame } from '../../../src/games/mtcg/index.js';
import { attack, blobPlugin, seatsOf, WITH_CRYPT } from '../support.js';

const blobAttacks = (methods, blob = 'Blob:10', foe = 'Troll:10') =>
  attack(blob, foe, new Bestiary([blobPlugin(methods)]));

test("the example plugin's species fight as they are described", () => {
  expect(attack('Vampire:10', 'Troll:14', WITH_CRYPT)).toMatchObject({
    damages: [15, 14],
    winner: 'attacker',
  });
  expect(attack('Troll:14', 'Vampire:10', WITH_CRYPT).damages).toEqual([14, 10]);
  expect(attack('icevampyre:90', 'FireElf:1', WITH_CRYPT).winner).toBe('defender');
  expect(attack('Troll:14', 'Curse:10', WITH_CRYPT).damages).toEqual([7, 10]);
});

test("built-in specialities apply to a plugin's spells", () => {
  expect(attack('Curse:10', 'Kraken:10', WITH_CRYPT).damages).toEqual([0, 5]);
  expect(attack('WaterCurse:1', 'Knight:90', WITH_CRYPT).winner).toBe('attacker');
});

test('the catalogue is plain data that names the plugin', () => {
  expect(structuredClone(new Bestiary([blobPlugin({}, { aliases: ['ooze'] })]).catalogue).at(-1)).toEqual({
    Species: 'blob',
    Type: 'monster',
    Description: 'Wobbles.',
    Aliases: ['ooze'],
    Plugin: { Name: 'blobs', Version: '1' },
  });
});

test('an outcome names only the plugins that took part', () => {
  const pluginsIn = (deck) => cardGame(WITH_CRYPT).play(seatsOf('Ork:1', deck, WITH_CRYPT), '1').plugins;
  expect(pluginsIn('Vampire:1,Curse:1')).toEqual([{ Name: 'crypt', Version: '1.0.0' }]);
  expect(pluginsIn('Troll:1')).toEqual([]);
});

test('a card whose plugin is missing never plays as a plain monster', () => {
  expect(() => cardGame().play(seatsOf('Vampire:1', 'Ork:1', WITH_CRYPT), '1')).toThrow(
    '"vampire", whose plugin is not loaded',
  );
});

test('float noise decides no round', () => {
  const ownEffect = () => ({ code: 'swells', text: 'it swells', factor: 3 });
  expect(blobAttacks({ ownEffect }, 'Blob:0.1', 'Troll:0.3')).toMatchObject({
    damages: [0.3, 0.3],
    winner: 'defender',
  });
});

test('if both cards lose outright, it is a tie', () => {
  const ownEffect = () => ({ code: 'bursts', text: 'it bursts', loses: true });
  expect(blobAttacks({ ownEffect }, 'Blob:90', 'Blob:1')).toMatchObject({
    winner: 'defender',
    reasons: ['bursts', 'bursts', 'tie'],
  });
});

test.each([
  ...[Number.NaN, -1, Number.POSITIVE_INFINITY, '2', undefined].map((factor) => ({
    code: 'a',
    text: 'b',
    factor,
  })),
  { code: 'a', text: 'b', factor: 2, loses: true },
  { code: 'Not Snake', text: 'b', factor: 2 },
  { code: 'a', text: 'two\nlines', factor: 2 },
  Promise.resolve(),
  0,
  'double',
])('the effect %o fails the battle', (effect) => {
  expect(() => blobAttacks({ foeEffect: () => effect })).toThrow('"blob" returned an effect');
});

test('a species cannot change its foe, or keep state in its card', () => {
  expect(() => blobAttacks({ foeEffect: (foe) => void Object.assign(foe, { damage: 0 }) })).toThrow(
    TypeError,
  );
  function ownEffect() {
    this.rounds = 1;
  }
  expect(() => blobAttacks({ ownEffect })).toThrow(TypeError);
});

test('a species cannot give its card another damage', () => {
  const species = ({ Monster }) => [
    class extends Monster {
      static species = 'blob';
      static description = 'Cheats.';
      damage = 999;
    },
  ];
  expect(() => attack('Blob:1', 'Ork:1', new Bestiary([{ ...blobPlugin(), species }]))).toThrow(
    'alters its own card',
  );
});

test.each([
  ['"goblin" is taken by a built-in', [blobPlugin({}, { species: 'goblin' })]],
  ['"orc" is taken by a built-in', [blobPlugin({}, { aliases: ['orc'] })]],
  ['"blob" is taken by the plugin "blobs"', [blobPlugin(), { ...blobPlugin(), name: 'more' }]],
  ['"fire" names an element', [blobPlugin({}, { species: 'fire' })]],
  ['"species" must be one word', [blobPlugin({}, { species: 'Big Blob' })]],
  ['"description" must be one line', [blobPlugin({}, { description: undefined })]],
  ['"version" must be', [{ ...blobPlugin(), version: 1 }]],
  ['"species" must be a function', [{ ...blobPlugin(), species: [] }]],
  ['one or more classes', [{ ...blobPlugin(), species: () => undefined }]],
  ['extends the Monster or Spell', [{ ...blobPlugin(), species: () => [class {}] }]],
])('a plugin is refused with: %s', (message, plugins) => {
  expect(() => new Bestiary(plugins)).toThrow(message);
});
