import { expect, test } from 'vitest';
import { fight } from '../../../src/games/mtcg/battle.js';
import { BUILT_IN_BESTIARY } from '../../../src/games/mtcg/bestiary.js';
import { cardGame } from '../../../src/games/mtcg/index.js';
import { writeLog } from '../../../src/games/mtcg/log.js';
import { closingLines } from '../../../src/games/record.js';
import { scripted, seatsOf } from '../support.js';

test('tells the decks, every round with its reasons, and the result', () => {
  const seats = seatsOf('WaterSpell:10:boost,Ork:5', 'FireTroll:15,Knight:9,Ork:10,Trap:3');
  const battle = fight(seats, scripted(1, 0, 0, 0, 0, 1, 0, 4, 0), BUILT_IN_BESTIARY);
  expect(writeLog(seats, battle)).toMatchInlineSnapshot(`
    "Monster Trading Cards: red vs blue
    red: WaterSpell 10 (boosted), Ork 5, Ork 5, Ork 5
    blue: FireTroll 15, Knight 9, Ork 10, Trap 3
    blue attacks first.

      1. blue's FireTroll 15->7.5 attacks WaterSpell 10->40 [WaterSpell is boosted; water beats fire]: red takes FireTroll (5:3)
      2. red's WaterSpell 10->5 attacks Knight 9->18 [normal beats water; the Knight drowns]: red takes Knight (6:2)
      3. blue's Trap 3->0 attacks WaterSpell 10->5 [normal beats water; a Trap cannot attack]: red takes Trap (7:1)
      4. red's FireTroll 15 attacks Ork 10: red takes Ork (8:0)

    red wins after 4 rounds.
    "
  `);
});

test('calls a draw a draw', () => {
  expect(cardGame().play(seatsOf('Troll:1', 'Troll:1'), '1').log()).toMatch(
    /\n100\. .*\(4:4\)\n\nDraw after 100 rounds\.\n$/,
  );
});

test('prints no float noise', () => {
  const log = cardGame()
    .play(seatsOf(`FireSpell:${0.1 + 0.2}`, 'WaterSpell:1.1'), '1')
    .log();
  expect(log).toContain('FireSpell 0.3->0.15 ');
  expect(log).not.toMatch(/\d{5}/);
});

test('is ASCII for every built-in species', () => {
  const names = BUILT_IN_BESTIARY.catalogue.map(({ Species }) => Species);
  const logs = names.flatMap((red) =>
    names.map((blue) =>
      cardGame()
        .play(seatsOf(`Fire ${red}:1`, `Water ${blue}:1`), '1')
        .log(),
    ),
  );
  expect(logs.join('')).not.toMatch(/[^\n -~]/);
});

test('closes with the Elo changes and the id', () => {
  const Players = [
    { Username: 'red', EloBefore: 100, EloAfter: 103 },
    { Username: 'blue', EloBefore: 2, EloAfter: -3 },
  ];
  expect(closingLines({ Id: 'b1', Players })).toBe(
    'Elo: red 100 -> 103 (+3), blue 2 -> -3 (-5)\nBattle id: b1\n',
  );
});
