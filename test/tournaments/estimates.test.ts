import { describe, expect, it } from 'vitest';
import { matchesAmong } from '../../src/contests/rules/bot-ladder.js';
import { byLowEnd } from '../../src/contests/rules/bot-table.js';
import { addRound } from '../../src/contests/rules/crosstable.js';
import { firstCrosstable, orderOf } from '../../src/contests/rules/index.js';
import { linesOf } from '../../src/contests/rules/lines.js';
import { FORFEIT, newMatch } from '../../src/contests/rules/match.js';
import { connect4 } from '../../src/games/connect4.js';
import { drawOpening } from '../../src/games/moves/opening.js';
import { classOfBots } from '../support/fields.js';
import { chanceFrom, SimulatedLadder } from '../support/simulated-ladder.js';

const meanOf = (runs, key) => runs.reduce((sum, run) => sum + run[key], 0) / runs.length;
const isPlaced = ({ state }) => state.waiters.every(({ digest }) => !digest);

describe('a simulated class of 120 bots', () => {
  it('is ranked well after 20 battles each, and its intervals hold early and late', () => {
    const [placed, early, late, whole] = [[], [], [], []];
    for (const seed of ['a1', 'a2', 'a3', 'a4']) {
      const { ladder, judge } = classOfBots(seed, 120, { battles: 4 });
      ladder.runUntil(() => isPlaced(ladder));
      expect(ladder.played).toBeLessThanOrEqual(120 * 10);
      placed.push(judge());
      ladder.runUntil(() => ladder.lines.every(({ estimate }) => estimate.battles >= 20));
      early.push(judge());
      ladder.state.queueLength = 2_000;
      ladder.runUntil(() => judge().battles >= 200);
      late.push(judge());
      ladder.runUntil(() => false);
      whole.push(judge());
      expect(ladder.lines[0]).toMatchObject({ contender: 1, estimate: { winRate: 1e6, winHigh: 1e6 } });
    }
    expect(meanOf(placed, 'placesOff')).toBeLessThan(8.5);
    expect(meanOf(early, 'placesOff')).toBeLessThanOrEqual(7);
    for (const runs of [placed, early, late, whole])
      for (const key of ['ratesHeld', 'scoresHeld']) {
        expect(meanOf(runs, key), key).toBeGreaterThanOrEqual(0.9);
        expect(meanOf(runs, key), key).toBeLessThanOrEqual(0.99);
      }
  }, 60_000);
});

describe('a ladder that is left alone', () => {
  it.each([...'0123456789ab'])(
    'ends at the table of its round robin, and then wants nothing (seed %s)',
    (seed) => {
      const { roll } = chanceFrom(seed);
      const [battles, rankBy] = [1 + roll(7), ['points', 'battles', 'score'][roll(3)]];
      // A result follows from the dice and the seats, and a few battles fail.
      const resultOf = ({ seed: dice, seats }) => {
        const luck = Number.parseInt(dice.slice(0, 4), 16) + 7 * seats[0];
        return { winner: [0, 1, null][luck % 3], scores: [luck % 5, -(luck % 4)] };
      };
      const ladder = new SimulatedLadder(resultOf, { battles, rankBy, seed, opening: roll(3) });
      for (let change = 0; change < 60; change++) {
        if (roll(2) === 0) ladder.send(1 + roll(9));
        ladder.step();
        ladder.play(() => roll(3) > 0);
      }
      ladder.runUntil(() => false);
      expect([ladder.state.rows, ladder.step()]).toMatchObject([[], { wishes: [], lines: undefined }]);

      const { placements, rules } = ladder.state;
      const all = { ...rules, format: 'round-robin', rankBy };
      const table = firstCrosstable(all, placements.length, true);
      const matches = matchesAmong(placements);
      addRound(table, matches, rules);
      const byPlayer = (lines, idOf) =>
        new Map(lines.map(({ contender, ...line }) => [idOf(contender), line]));
      expect(byPlayer(ladder.lines, (id) => id)).toEqual(
        byPlayer(linesOf(table, orderOf(all)), (index) => placements[index].player),
      );
      expect(ladder.lines.map(({ estimate }) => estimate.battles)).toEqual(
        placements.map(() => battles * (placements.length - 1)),
      );
    },
  );

  it('plays a pair without chance only once, which counts in the wins and narrows no interval', () => {
    const widths = [undefined, 1].map((period) => {
      const ladder = new SimulatedLadder(({ seats }) => ({ winner: seats.indexOf(1), period }), {
        battles: 20,
        opening: 0,
      });
      for (const player of [1, 2]) ladder.send(player);
      ladder.runUntil(() => false);
      const { battles, winRate, winLow } = ladder.lines[0].estimate;
      expect([battles, winRate, ladder.played]).toEqual([20, 1e6, period ? 2 : 20]);
      return 1e6 - winLow;
    });
    expect(widths).toEqual([196_000, 1e6]);
  });
});

it('a forfeited match counts as all its battles lost', () => {
  const rules = {
    format: 'round-robin',
    formatVersion: 4,
    battles: 4,
    rankBy: 'battles',
    seed: '1',
    opening: 0,
  };
  const table = firstCrosstable(rules, 3, true);
  addRound(table, [{ ...newMatch(1, [0, 1]), firstWins: 4 }, newMatch(2, [0, 2], FORFEIT.first)], {
    ...rules,
    allowsDraws: true,
  });
  expect(
    linesOf(table, orderOf(rules)).map(({ contender, estimate }) => [
      contender,
      estimate.winRate,
      estimate.battles,
    ]),
  ).toEqual([
    [2, 1e6, 0],
    [0, 5e5, 4],
    [1, 0, 4],
  ]);
});

it('the low end of an interval seeds a proven bot before a lucky one', () => {
  const lines = [
    { contender: 1, estimate: { winRate: 9, winLow: 3 } },
    { contender: 2, estimate: { winRate: 7, winLow: 6 } },
  ];
  expect(byLowEnd(lines, 'points').map(({ contender }) => contender)).toEqual([2, 1]);
});

describe('an opening', () => {
  const start = connect4.start([{}, {}], '1');
  const draw = (length, index, secret = 'secret') =>
    drawOpening(connect4, start, '1', { length, secret, index });

  it('differs for each pair, for as long as the game has others', () => {
    const openings = Array.from({ length: 50 }, (_, index) => String(draw(2, index).moves));
    expect([new Set(openings).size, openings[49], draw(2, 0).period]).toEqual([49, openings[0], 49]);
  });

  it('stops before a move that would end the battle', () => {
    const lengths = Array.from({ length: 60 }, (_, index) => {
      const { moves } = draw(20, index);
      const position = moves.reduce((now, move) => connect4.apply(now, move, '1').position, start);
      expect(position.toMove).not.toBe(null);
      return moves.length;
    });
    expect([Math.min(...lengths) < 20, Math.max(...lengths)]).toEqual([true, 20]);
  });
});
