import { expect, test } from 'vitest';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import { addToChecksum, EMPTY_CHECKSUM } from '../../src/games/checksum.js';
import { COURSE_DECKS, seatsOf, WAR_SEATS } from './support.js';

const checksums = (game, seats) =>
  Array.from(
    { length: 200 },
    (_, seed) => BUILT_IN_GAMES.current(game).play(seats, seed.toString(16)).checksum,
  );
const digest = (game, seats) => checksums(game, seats).reduce(addToChecksum, EMPTY_CHECKSUM);

// Stored battles carry these checksums. A change of rules needs a new rules version, not new numbers.
test('version 1 of both games plays as it always did', () => {
  const monsters = seatsOf(
    'Goblin:30,Ork:25.5:boost,Dragon:20,Knight:15',
    'FireElf:10,Wizzard:20,Kraken:25,Dragon:20',
  );
  const spells = seatsOf(
    'WaterTrap:10,IceSpell:20,Kraken:15,WindSpell:5',
    'Knight:20,FireTrap:15:boost,WindTroll:10,Spell:30',
  );
  expect(digest('mtcg', seatsOf(...COURSE_DECKS))).toMatchInlineSnapshot(`1850702368`);
  expect(digest('mtcg', monsters)).toMatchInlineSnapshot(`1780541292`);
  expect(digest('mtcg', spells)).toMatchInlineSnapshot(`1447205872`);
  expect(digest('war', WAR_SEATS)).toMatchInlineSnapshot(`-1417238993`);
});

test('different games have different checksums, each a signed 32-bit number', () => {
  const all = [...checksums('mtcg', seatsOf(...COURSE_DECKS)), ...checksums('war', WAR_SEATS)];
  expect(new Set(all).size).toBe(400);
  expect(all).toEqual([...Int32Array.from(all)]);
});
