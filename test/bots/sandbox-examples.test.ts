import { expect, it } from 'vitest';
import { startBot } from '../../src/workers/sandbox/bot.js';
import { battle, example, turnAt } from './connect4.js';

async function winsOf(name, rival, battles) {
  let wins = 0;
  for (let index = 0; index < battles; index++) {
    const seat = index % 2;
    const { winner } = await battle((seat ? [rival, name] : [name, rival]).map(example), index);
    if (winner === seat) wins++;
  }
  return wins;
}

it('look-ahead mostly beats random', async () => {
  expect(await winsOf('look-ahead', 'random', 40)).toBeGreaterThan(32);
});

it.each(['random', 'look-ahead'])('alpha-beta beats %s from both seats, within its fuel', async (rival) => {
  expect(await winsOf('alpha-beta', rival, 2)).toBe(2);
});

it.each(['look-ahead', 'alpha-beta'])('%s wins if it can, and blocks if it must', async (name) => {
  const moveAt = async (columns, seat) => {
    const bot = await startBot(example(name), '');
    const { move } = bot.move(turnAt(columns, seat));
    bot.close();
    return move;
  };
  expect(await moveAt([[0, 0, 0], [], [], [], [], [], [1, 1, 1]], 0)).toBe(1);
  expect(await moveAt([[0, 0, 0], [], [], [], [], [], [1, 1]], 1)).toBe(1);
});

it('the same bots and dice play the same battle', async () => {
  const play = (dice) => battle([example('random'), example('look-ahead')], dice);
  const first = await play('one');
  expect((await play('two')).moves).not.toEqual(first.moves);
  expect(await play('one')).toEqual(first);
});
