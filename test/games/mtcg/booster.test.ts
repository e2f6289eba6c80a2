import { expect, test } from 'vitest';
import { cardGame } from '../../../src/games/mtcg/index.js';
import { attack, scriptedRounds, seatsOf } from '../support.js';

const redDamages = (rounds) => rounds.map((round) => round.Cards[0].FinalDamage);

test('doubles the named card the first time that it is drawn, and never again', () => {
  const rounds = scriptedRounds(seatsOf('Troll:10:boost', 'Troll:1'));
  expect(redDamages(rounds)).toEqual([20, 10, 10, 10]);
});

test('waits until its card is drawn', () => {
  const rounds = scriptedRounds(seatsOf('Troll:10,Ork:30:boost', 'Troll:1'), [0, 0, 0, 0, 1, 1, 0]);
  expect(redDamages(rounds)).toEqual([10, 60, 30, 10]);
});

test('is spent by a defeat, so the captor gets a plain card', () => {
  const [, second] = scriptedRounds(seatsOf('Troll:10:boost', 'Ork:50'));
  expect(second.Cards[1]).toMatchObject({ Id: 'red-0', FinalDamage: 10 });
});

test('both players may boost in the same round', () => {
  expect(attack('Troll:10:boost', 'Ork:15:boost').damages).toEqual([20, 30]);
});

test('doublings multiply, and a 0 stays 0', () => {
  expect(attack('FireTroll:10', 'WaterTrap:10:boost').damages).toEqual([5, 80]);
  expect(attack('Goblin:10:boost', 'Dragon:1').damages).toEqual([0, 1]);
});

test('a card that is in both decks is boosted only for the player who named it', () => {
  const [red] = seatsOf('Troll:10:boost', 'Troll:10');
  const [round] = scriptedRounds([red, { ...red, Username: 'blue', Boost: null }]);
  expect(round.Cards.map((card) => card.FinalDamage)).toEqual([20, 10]);
});

test('must name a card of the deck', () => {
  const [red, blue] = seatsOf('Troll:10', 'Troll:10');
  expect(() => cardGame().play([{ ...red, Boost: 'blue-0' }, blue], '1')).toThrow(
    'blue-0 is not in the deck',
  );
});
