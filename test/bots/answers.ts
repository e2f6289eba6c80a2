import { startBot } from '../../src/workers/sandbox/bot.js';

export const TURN = { view: '{"cards":[1,2]}', moves: '[1,2,3]', seat: 1 };

/** A bot whose function has this body, from line 2. */
export const moving = (body) =>
  `export default function move({ view, moves, seat, roll, fuel }) {\n${body}\n}`;

/** The answers to some turns and the output, or only the fault if the bot does not load. */
export async function answersOf(source, { turns = 1, dice = 'dice' } = {}) {
  const bot = await startBot(source, dice);
  if ('fault' in bot) return { answers: [bot], output: bot.output };
  const answers = Array.from({ length: turns }, () => bot.move(TURN));
  bot.close();
  return { answers, output: bot.output };
}

export const answerOf = async (source, options) => (await answersOf(source, options)).answers[0];
