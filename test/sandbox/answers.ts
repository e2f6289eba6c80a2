import { Bot } from '../../src/sandbox/bot.js';
import { Fault } from '../../src/sandbox/faults.js';
import { DEFAULT_BOT_CLOCK, MAX_OUTPUT_BYTES } from '../../src/sandbox/limits.js';

export const SIGHT = { view: '{"cards":[1,2]}', moves: '[1,2,3]' };

export const setupOf = (source, options?) => ({
  source,
  clock: DEFAULT_BOT_CLOCK,
  dice: 'dice',
  maxOutputBytes: MAX_OUTPUT_BYTES,
  ...options,
});

/** Loads a bot in this thread, and asks it for some moves. */
export function run(source, { turns = 1, sight = SIGHT, seat = 1, ...options } = {}) {
  const bot = new Bot(setupOf(source, options));
  const moves = [];
  let fault;
  try {
    bot.load();
    while (moves.length < turns) moves.push(JSON.parse(bot.move(sight, seat)));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    fault = error.message;
  } finally {
    bot.close();
  }
  return { moves, fault, output: bot.output, instructions: bot.instructions };
}

export function moveOf(source, options?) {
  const { moves, fault } = run(source, options);
  if (fault) throw new Error(fault);
  return moves.at(-1);
}
