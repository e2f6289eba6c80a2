import fc from 'fast-check';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { describe, expect, test } from 'vitest';
import { deviationAt, NEW_STANDING, rateBattle } from '../src/games/ratings.js';

const DAY_MS = 86_400_000;
const standing = (rating, deviation, rest = {}) => ({ ...NEW_STANDING, rating, deviation, ...rest });

describe('Elo', () => {
  test.each([0, 1] as const)('side %i wins 3 and the other loses 5', (winner) => {
    const after = rateBattle([NEW_STANDING, NEW_STANDING], winner, 7);
    expect(after[winner]).toMatchObject({ elo: 103, wins: 1, losses: 0, draws: 0, playedAtMs: 7 });
    expect(after[1 - winner]).toMatchObject({ elo: 95, wins: 0, losses: 1, draws: 0, playedAtMs: 7 });
  });

  test('a draw is counted and moves nothing', () => {
    const drawn = { elo: 100, wins: 0, losses: 0, draws: 1, rating: 1500 };
    expect(rateBattle([NEW_STANDING, NEW_STANDING], null, 0)).toMatchObject([drawn, drawn]);
  });

  test('there is no floor', () => {
    expect(rateBattle([{ ...NEW_STANDING, elo: 2 }, NEW_STANDING], 1, 0)[0].elo).toBe(-3);
  });
});

describe('Glicko-2', () => {
  test("Glickman's example, with each battle as its own period", () => {
    let [player] = rateBattle([standing(1500, 200), standing(1400, 30)], 0, 0);
    [player] = rateBattle([player, standing(1550, 100)], 1, 0);
    [, player] = rateBattle([standing(1700, 300), player], 0, 0);
    expect(player.rating).toBeCloseTo(1463.79, 2);
    expect(player.deviation).toBeCloseTo(151.87, 2);
  });

  test('a draw pulls unequal players together', () => {
    const [strong, weak] = rateBattle([standing(1800, 100), standing(1200, 100)], null, 0);
    expect(strong.rating).toBeLessThan(1800);
    expect(weak.rating - 1200).toBeCloseTo(1800 - strong.rating);
  });

  test('two even players stay within 500 of the start over a million coin flips', () => {
    const coin = mersenne(1);
    let players = [NEW_STANDING, NEW_STANDING] as const;
    let farthest = 0;
    for (let battle = 0; battle < 1_000_000; battle++) {
      players = rateBattle(players, uniformInt(coin, 0, 1) as 0 | 1, 0);
      farthest = Math.max(farthest, Math.abs(players[0].rating - 1500), Math.abs(players[1].rating - 1500));
    }
    expect(farthest).toBeLessThan(500);
  });

  test('a gap of more than 3,000 points counts as 3,000', () => {
    const upset = (rivalRating) => rateBattle([NEW_STANDING, standing(rivalRating, 350)], 0, 0)[0];
    expect(upset(50_000)).toEqual(upset(4500));
  });

  test('any result between any two players is finite and within the caps', () => {
    const between = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((n) => n / 1000);
    const player = fc
      .tuple(fc.oneof(between(0, 3000), between(-50_000, 50_000)), between(1, 350), between(0.001, 0.1))
      .map(([rating, deviation, volatility]) => standing(rating, deviation, { volatility, playedAtMs: 0 }));
    const battle = fc.property(player, player, fc.constantFrom(0, 1, null), (one, other, winner) =>
      rateBattle([one, other], winner, 3 * DAY_MS).every(
        (after) => Number.isFinite(after.rating) && after.deviation <= 350 && after.volatility <= 0.1,
      ),
    );
    fc.assert(battle, { seed: 1, numRuns: 20_000 });
  });
});

describe('days away', () => {
  const veteran = standing(1500, 50, { playedAtMs: 10 * DAY_MS });

  test.each([
    ['a clock that is behind', 8, 50],
    ['less than a day', 10.99, 50],
    ['one whole day', 11.99, 51.07],
    ['a hundred days', 110, 115.6],
    ['ten years', 3660, 350],
  ])('the deviation after %s', (_, day, deviation) => {
    expect(deviationAt(veteran, day * DAY_MS)).toBeCloseTo(deviation, 2);
  });

  test("a battle starts from both players' grown deviations", () => {
    const nowMs = 110 * DAY_MS;
    const grown = standing(1500, deviationAt(veteran, nowMs));
    expect(rateBattle([veteran, veteran], 0, nowMs)).toEqual(rateBattle([grown, grown], 0, nowMs));
  });
});
