import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import kuhnPlugin from '../../examples/games/kuhn.js';
import { GameVersions, readPlugin } from '../../src/games/game-versions.js';
import { secretRoll } from '../../src/games/moves/dice.js';
import { playMoves } from '../../src/games/moves/replay.js';
import { blocksOf } from '../docs/markdown.js';

const NO_ENTRIES = [{}, {}];
const SEATS = [{ Username: 'red' }, { Username: 'blue' }];
const COUNTING = {
  name: 'trial',
  description: 'Whoever makes the second move wins.',
  start: () => 0,
  turn: (made) => (made < 2 ? made : null),
  moves: () => [1, 2],
  apply: ({ state }) => state + 1,
  winner: () => 1,
  view: ({ state }) => state,
};

async function load(plugin) {
  return new GameVersions([await readPlugin(plugin)]).games.current(plugin.games[0].name);
}
const gameWith = (members) => load({ name: 'trial', version: '1', games: [{ ...COUNTING, ...members }] });
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

it("the manual's tic-tac-toe has 255,168 games", async () => {
  const source = blocksOf('docs/moves.md', 'js')[0].replace('export default', 'return');
  const game = await load(new Function(source)());
  const known = new Map();
  /** The ways to go on from here: won by the first seat, won by the second, and drawn. */
  function count(position) {
    if (position.toMove === null)
      return [0, 1, null].map((seat) => Number(game.endingOf(position).winner === seat));
    if (!known.has(position.state)) {
      const moves = JSON.parse(game.sight(position, position.toMove).moves);
      const counts = moves.map((move) => count(game.apply(position, String(move), '1').position));
      known.set(
        position.state,
        times(3, (index) => counts.reduce((sum, some) => sum + some[index], 0)),
      );
    }
    return known.get(position.state);
  }
  expect(count(game.start(NO_ENTRIES, '1'))).toEqual([131_184, 77_904, 46_080]);
});

describe('secretRoll', () => {
  const rolls = (seed, purpose, sides, count = 12) => {
    const roll = secretRoll(seed, purpose);
    return times(count, () => roll(sides));
  };

  it('gives the numbers that stored battles were played with', () => {
    expect(rolls('c0ffee', 'start', 6)).toEqual([1, 0, 4, 1, 3, 0, 0, 4, 0, 1, 3, 4]);
    expect(rolls('c0ffee', 'move 1', 1_000)).toEqual([
      421, 672, 137, 861, 804, 490, 387, 755, 906, 802, 311, 139,
    ]);
    expect(rolls('c0ffef', 'move 1', 2 ** 32, 3)).toEqual([3895198327, 2674151880, 729528014]);
  });

  it('takes each eight of them from a keyed hash', () => {
    const words = [0, 1].flatMap((index) => {
      const block = createHmac('sha256', 'c0ffee').update(`start ${index}`).digest();
      return times(8, (word) => block.readInt32BE(4 * word) + 2 ** 31);
    });
    expect(rolls('c0ffee', 'start', 2 ** 32, 16)).toEqual(words);
  });
});

describe('a battle that goes on and on', () => {
  const scored = { scores: () => [7, 8], forfeitScores: [-1, 4] };
  const course = (length) => ({ moves: Array(length).fill(1), winner: null, reason: 'length' });

  it('is drawn after 2,000 moves, with the mean of forfeitScores', async () => {
    const game = await gameWith({ ...scored, turn: (made) => made % 2 });
    const outcome = game.replay(SEATS, '1', course(2_000));
    expect(outcome).toMatchObject({ winner: null, reason: 'length', scores: [1.5, 1.5] });
    expect(outcome.log()).toMatch(/\nDraw, after 2000 moves\.\n$/);
    expect(() => game.replay(SEATS, '1', course(1_999))).toThrow('is not over after move 1999');
    expect(() => game.replay(SEATS, '1', course(2_001))).toThrow('move 2001 comes after the end');
  });

  it('is still won by its 2,000th move', async () => {
    const game = await gameWith({ ...scored, turn: (made) => (made < 2_000 ? made % 2 : null) });
    expect(game.replay(SEATS, '1', course(2_000))).toMatchObject({
      winner: 1,
      reason: 'rules',
      scores: [7, 8],
    });
  });
});

describe("a plugin's game with moves", () => {
  it.each([
    ...['start', 'turn', 'apply', 'winner', 'view'].map((key) => [
      { [key]: undefined },
      `"${key}" must be a function`,
    ]),
    ...['moves', 'board', 'computerMove'].map((key) => [{ [key]: [] }, `"${key}" must be a function`]),
    [{ moves: undefined }, '"moves" must be there, or else "move", but not both'],
    [{ move: {} }, '"moves" must be there, or else "move", but not both'],
    [{ moves: undefined, move: 'integer' }, '"move" must be a JSON Schema, as an object'],
    [{ moves: undefined, move: { maximun: 3 } }, '"move" is not a valid JSON Schema'],
    [{ checkMove() {} }, '"checkMove" goes with "move"'],
    [{ scores() {} }, '"forfeitScores" and "scores" go together'],
    [{ forfeitScores: [0, 1] }, '"forfeitScores" and "scores" go together'],
    [{ seats: [{ name: 'X' }] }, '"seats" must be a list of two'],
    [
      { seats: [{ name: 'X' }, { name: 'O', colour: 'pink' }] },
      '"seats.1.colour" must be one of red, yellow',
    ],
    [{ scores() {}, forfeitScores: 0 }, '"forfeitScores" must be [loser, winner]'],
    [{ scores() {}, forfeitScores: [0, 1e7] }, '"forfeitScores.1" must be a number from -1000000 to 1000000'],
    [{ clock: 60 }, '"clock" must be { seconds, increment }'],
    [{ clock: { minutes: 5 } }, '"clock" must be { seconds, increment }'],
    [{ clock: { seconds: 0.5 } }, '"clock.seconds" must be a number from 1 to 1209600'],
    [{ clock: { seconds: 1_209_601 } }, '"clock.seconds" must be a number from 1 to 1209600'],
    [{ clock: { increment: -1 } }, '"clock.increment" must be a number from 0 to 1209600'],
  ])('does not load with %o', async (members, reason) => {
    await expect(gameWith(members)).rejects.toThrow(`the game trial's ${reason}`);
  });

  it.each([{ seconds: 60 }, { seconds: 60, increment: undefined }])(
    'fills in the clock %o',
    async (clock) => {
      expect((await gameWith({ clock })).clock).toEqual({ seconds: 60, increment: 5 });
    },
  );

  let calls = 0;
  const long = (kiB) => 'x'.repeat(kiB * 1024);
  const boardOf = (rows) => ({ board: () => ({ rows }) });
  const typed = { moves: undefined, move: {}, computerMove: () => 1 };
  const scoring = (scores) => ({ scores, forfeitScores: [0, 1] });
  const rejects = () => Promise.reject(new Error('Left unhandled, this would end the thread.'));

  it.each([
    [{ start() {} }, 'start() of trial must return JSON, not undefined'],
    [{ start: rejects }, 'start() of trial must not be async'],
    [{ start: () => calls++ }, 'it is not pure: played twice, its state changed'],
    [{ start: ({ roll }) => roll(0) }, 'roll() takes a whole number from 1'],
    [{ apply() {} }, 'apply() of trial must return JSON, not undefined'],
    [{ apply: () => calls++ }, 'it is not pure: played twice, its state changed'],
    [{ apply: () => long(64) }, 'apply() of trial may return 65536 bytes as JSON, and no more'],
    [{ apply: () => ({ pot: [0 / 0] }) }, 'apply() of trial returned NaN or Infinity'],
    [{ apply: () => ({ seen: new Set([1]) }) }, 'apply() of trial returned a Map or a Set'],
    [{ turn() {} }, 'turn() of trial must return 0, 1 or null'],
    [{ turn: () => 2 }, 'turn() of trial must return 0, 1 or null'],
    [{ turn: rejects }, 'turn() of trial must not be async'],
    [{ moves: () => [] }, 'moves() of trial must return a list of one or more moves'],
    [{ moves: () => 'ab' }, 'moves() of trial must return a list of one or more moves'],
    [{ moves: () => [long(256)] }, 'moves() of trial may return 262144 bytes'],
    [{ ...typed, checkMove: () => false }, 'checkMove() of trial must return a sentence or nothing'],
    [{ ...typed, checkMove: rejects }, 'checkMove() of trial must not be async'],
    [{ winner: () => 'red' }, 'winner() of trial must return 0, 1 or null'],
    [{ winner: rejects }, 'winner() of trial must not be async'],
    [{ view() {} }, 'view() of trial must return JSON, not undefined'],
    [{ view: () => long(64) }, 'view() of trial may return 65536 bytes'],
    [{ board: () => ({}) }, 'in what board() of trial returned, "rows"'],
    [boardOf([[7]]), '"rows.0.0" must be null, a text or { text, colour, move, marked }'],
    [boardOf([[{ colour: 'pink' }]]), 'one of the colours red, yellow, green, blue, black, white'],
    [boardOf([Array(65).fill(null)]), '"rows.0" Too big: expected array to have <=64 items'],
    [boardOf([[long(256)]]), 'board() of trial may return 262144 bytes'],
    [{ computerMove: () => 3 }, 'computerMove() of trial gave an illegal move: Move is not one of'],
    [{ computerMove: () => long(4) }, 'computerMove() of trial may return 4096 bytes'],
    [scoring(() => [1]), 'the scores of trial must be two numbers'],
    [scoring(rejects), 'scores() of trial must not be async'],
  ])('fails with a clear message: %#, $1', async (members, reason) => {
    const game = await gameWith(members);
    expect(() => {
      let position = game.start(NO_ENTRIES, '1');
      while (position.toMove !== null) position = game.computerMove(position, '1').position;
      game.boardOf(game.sight(position, null).view);
      game.scoresOf(position, game.endingOf(position));
    }).toThrow(reason);
  });

  it('may change the state in any function, and no other sees that', async () => {
    const spoiling = (answer) => (state) => (state.push('spoilt') === 1 ? answer : 'it saw a change');
    const game = await gameWith({
      start: () => [],
      turn: spoiling(0),
      moves: spoiling([1]),
      view: ({ state }) => spoiling('clean')(state),
      apply: ({ state }) => spoiling([])(state),
    });
    const { position } = playMoves(
      game,
      { position: game.start(NO_ENTRIES, '1'), seats: [] },
      ['1', '1'],
      '1',
    );
    expect(game.sight(position, 0)).toEqual({ view: '"clean"', moves: '[1]' });
  });
});

describe('Kuhn poker', async () => {
  const game = await load(kuhnPlugin);
  const dealt = (cards) => ({ number: 1, toMove: 0, state: JSON.stringify({ cards: [...cards], bids: [] }) });

  it.each([
    ['QK', 'check check', -1, 'QK'],
    ['KJ', 'bet call', 2, 'KJ'],
    ['JQ', 'check bet call', -2, 'JQ'],
    ['JK', 'bet fold', 1, 'J?'],
    ['KJ', 'check bet fold', -1, 'K?'],
  ])('with %s and %s gives the first seat %i, and shows it %s', (cards, bids, chips, seen) => {
    const { position } = playMoves(
      game,
      { position: dealt(cards), seats: [] },
      bids.split(' ').map((bid) => JSON.stringify(bid)),
      '1',
    );
    const ending = game.endingOf(position);
    expect(ending).toEqual({ winner: chips > 0 ? 0 : 1, reason: 'rules' });
    expect(game.scoresOf(position, ending)).toEqual([chips, -chips]);
    expect(JSON.parse(game.sight(position, 0).view).Cards.map((card) => card ?? '?')).toEqual([...seen]);
  });

  it('deals each of the six hands, and shows a card only to its owner', () => {
    const hands = times(60, (seed) => JSON.parse(game.start(NO_ENTRIES, String(seed)).state).cards.join(''));
    expect(new Set(hands)).toEqual(new Set(['JQ', 'JK', 'QJ', 'QK', 'KJ', 'KQ']));
    expect([0, 1, null].map((seat) => JSON.parse(game.sight(dealt('QK'), seat).view).Cards)).toEqual([
      ['Q', null],
      [null, 'K'],
      [null, null],
    ]);
  });
});
