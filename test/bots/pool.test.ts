import { readFileSync } from 'node:fs';
import pino from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { BattlePool } from '../../src/workers/pool.js';
import { times } from '../support/rig.js';
import { CHANGES_ARGUMENTS, UNRULY } from './unruly.js';

const RANDOM = readFileSync(packageFile('examples/bots/random.js'), 'utf8');
const COUNTING = 'let count = 0; export default ({ moves }) => moves[count++ % moves.length];';

let pool;
let keys = 0;
beforeAll(async () => {
  pool = await BattlePool.start(1, [], { log: pino({ level: 'silent' }) });
});
afterAll(() => pool.close());

function play(sources, { key = `battle ${keys++}`, moves = [], seed = 'c0ffee', owners = [1, 2] } = {}) {
  return pool.bots.play(
    { key, rules: pool.games.rulesOf('connect4'), seed, entries: [{}, {}], sources, moves },
    owners,
  );
}

it('gives the same battle for the same seed, and another for another', async () => {
  const [one, again, other] = await Promise.all(
    ['1', '1', '2'].map((seed) => play([RANDOM, RANDOM], { seed })),
  );
  expect(one.result.reason).toBe('rules');
  expect(again).toEqual(one);
  expect(other.moves).not.toEqual(one.moves);
});

it('brings a bot back with its variables on a thread that has never seen its battle', async () => {
  const moves = [];
  for (let count = 0; count < 3; count++) {
    const made = (await play([COUNTING, null], { key: count % 2 === 0 ? 'kept' : undefined, moves })).moves;
    moves.push(...made, [1, 7 - (count % 2)]);
  }
  expect(moves.filter(([seat]) => seat === 0)).toEqual([
    [0, 1],
    [0, 2],
    [0, 3],
  ]);
});

it.each([
  ['an illegal move', CHANGES_ARGUMENTS, /played "mine" as move 2\. Move is not one of the legal moves/],
  ['a loop inside a built-in', UNRULY.loopsInBuiltIn.source, UNRULY.loopsInBuiltIn.fault],
])('makes a bot forfeit for %s', async (_, source, reason) => {
  expect(await play([RANDOM, source])).toMatchObject({
    moves: [[0, expect.any(Number)]],
    result: { winner: 0, reason: 'forfeit' },
    fault: { seat: 1, reason: expect.stringMatching(reason) },
  });
});

it("serves an owner with one battle before another's many", async () => {
  const order = [];
  const many = times(10, () =>
    play([UNRULY.loops.source, RANDOM], { owners: [1, 1] }).then(() => order.push('many')),
  );
  await play(['export default () => 0', RANDOM], { owners: [2, 2] }).then(() => order.push('one'));
  await many;
  expect(order.indexOf('one')).toBeLessThan(7);
});
