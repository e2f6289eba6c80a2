import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fight } from '../../../src/games/mtcg/battle.js';
import { BUILT_IN_BESTIARY } from '../../../src/games/mtcg/bestiary.js';
import { cardGame } from '../../../src/games/mtcg/index.js';
import { anyDeck, anySeed } from '../arbitraries.js';
import { attack, COURSE_DECKS, scripted, scriptedRounds, seatsOf, WITH_CRYPT } from '../support.js';

test('a roll picks the first attacker, and then the players take turns', () => {
  const attackers = (roll) =>
    scriptedRounds(seatsOf('Ork:9', 'Elf:1'), [roll]).map((round) => round.Attacker);
  expect(attackers(0)).toEqual(['red', 'blue', 'red', 'blue']);
  expect(attackers(1)).toEqual(['blue', 'red', 'blue', 'red']);
});

test('any card can be drawn, the last one too', () => {
  const [round] = scriptedRounds(seatsOf(...COURSE_DECKS), [0, 3, 3]);
  expect(round.Cards.map((card) => card.Id)).toEqual(['red-3', 'blue-3']);
});

test('on a tie the attacking card loses', () => {
  expect(attack('Ork:10', 'Elf:10')).toEqual({ damages: [10, 10], winner: 'defender', reasons: ['tie'] });
});

test('a beaten card fights for its captor', () => {
  const [first, second] = scriptedRounds(seatsOf('Elf:1', 'Ork:9'));
  expect(first).toMatchObject({ Winner: 'blue', DeckSizes: [3, 5] });
  expect(second.Cards.map((card) => card.Id)).toEqual(['red-1', 'red-0']);
});

test('eight equal Trolls draw after 100 rounds, each won by the defender', () => {
  const outcome = cardGame().play(seatsOf('Troll:10', 'Troll:10'), 'abc');
  expect(outcome.winner).toBeNull();
  expect(outcome.rounds()).toHaveLength(100);
  expect(outcome.rounds().filter((round) => round.Winner === round.Attacker)).toEqual([]);
});

test('taking the last card in round 100 is a win', () => {
  // Equal Trolls change hands for 96 rounds. Then red draws its Ork, which is its lowest slot, four times.
  const stalling = Array.from({ length: 48 }, () => [1, 0, 0, 1]).flat();
  const battle = fight(seatsOf('Ork:99,Troll:10', 'Troll:10'), scripted(0, ...stalling), BUILT_IN_BESTIARY);
  expect([battle.rounds.length, battle.winner]).toEqual([100, 0]);
});

test('the stored type, element and species count, and the name does not', () => {
  const [red, blue] = seatsOf('WaterSpell:10', 'Knight:10');
  const Deck = red.Deck.map((card) => ({ ...card, Name: 'FireTroll' }));
  const [round] = scriptedRounds([{ ...red, Deck }, blue]);
  expect(round.Reasons.map((reason) => reason.Code)).toEqual(['element', 'knight_drowned']);
});

test('a deck of another size is refused', () => {
  const [red, blue] = seatsOf(...COURSE_DECKS);
  expect(() => cardGame().play([{ ...red, Deck: red.Deck.slice(1) }, blue], '1')).toThrow('4 cards, not 3');
});

test('a battle keeps its 8 cards, plays only cards that are held, and leaves the decks as they were', () => {
  const property = fc.property(anyDeck, anyDeck, anySeed, (red, blue, seed) => {
    const seats = seatsOf(red, blue, WITH_CRYPT);
    const outcome = cardGame(WITH_CRYPT).play(seats, seed);
    const held = seats.map((seat) => new Set(seat.Deck.map((card) => card.Id)));
    for (const { Cards, Winner, DeckSizes } of outcome.rounds()) {
      const [winner, loser] = Winner === 'red' ? [0, 1] : [1, 0];
      expect(held[winner].has(Cards[winner].Id) && held[loser].delete(Cards[loser].Id)).toBe(true);
      held[winner].add(Cards[loser].Id);
      expect(DeckSizes).toEqual([held[0].size, held[1].size]);
    }
    expect(outcome.winner ?? -1).toBe(held.findIndex((cards) => cards.size === 8));
    expect(seats).toEqual(seatsOf(red, blue, WITH_CRYPT));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
