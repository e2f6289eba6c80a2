import { expect, it } from 'vitest';
import { connect4 } from '../../src/games/connect4.js';
import { playMoves } from '../../src/games/moves/replay.js';

const after = (columns) =>
  playMoves(connect4, { position: connect4.start([{}, {}], '1'), seats: [] }, [...columns], '1').position;
const mirrored = (columns) => [...columns].map((column) => 8 - column).join('');
const computerAfter = (columns) =>
  new Set(Array.from({ length: 60 }, (_, seed) => connect4.computerMove(after(columns), String(seed)).move));

it.each([
  ['down', '1212121', 0],
  ['down, for the second seat', '12121232', 1],
  ['down from the top row', '111212131', 0],
  ['across', '1122334', 0],
  ['across, by filling a gap', '1122443', 0],
  ['across, with five', '112244553', 0],
  ['on a diagonal', '12233434474', 0],
  ['on a diagonal, by filling a gap', '12243344473', 0],
])('is won %s, and in the mirror', (_, columns, winner) => {
  for (const position of [after(columns), after(mirrored(columns))]) {
    expect(position.toMove).toBeNull();
    expect(connect4.endingOf(position)).toEqual({ winner, reason: 'rules' });
  }
});

it.each([
  ['three', '112233'],
  ['a line around the edge', '1122667'],
  ["a line with the rival's disc in it", '11224355'],
])('is not won by %s', (_, columns) => {
  expect(after(columns).toMove).toBe(columns.length % 2);
});

it('is drawn on a full board', () => {
  const position = after('121212212121343434434343565656656565777777');
  expect(position).toMatchObject({ number: 43, toMove: null });
  expect(connect4.endingOf(position)).toEqual({ winner: null, reason: 'rules' });
});

it('takes no seventh disc in a column', () => {
  expect(connect4.apply(after('333333'), '3', '1')).toEqual({
    refusal: 'Move is not one of the legal moves, which are [1,2,4,5,6,7].',
  });
});

it.each([
  ['wins', '112237', ['4']],
  ['wins where it could also block', '717171', ['7']],
  ['blocks', '11223', ['4']],
  ['otherwise picks any open column', '333333', [...'124567']],
])('has a computer that %s', (_, columns, moves) => {
  expect(computerAfter(columns)).toEqual(new Set(moves));
});
