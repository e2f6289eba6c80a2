import { checksumOfText } from '../../games/checksum.js';
import type { Side } from '../../games/game.js';
import { derive, rolled } from '../../games/moves/dice.js';
import { drawOpening } from '../../games/moves/opening.js';
import type { Ending, MoveGame, Position } from '../../games/moves/types.js';
import { mapPair, opposite } from '../../games/sides.js';
import { asLine } from '../../lib/printable.js';
import { Bot, type RestingBot } from '../../sandbox/bot.js';
import { Fault } from '../../sandbox/faults.js';
import type { Source } from '../../sandbox/languages.js';
import { MAX_OUTPUT_BYTES } from '../../sandbox/limits.js';
import type { Activity } from './activity.js';
import type { BotFault, BotJob, PlayResult, PlayTask } from './jobs.js';

const MAX_QUOTED_LENGTH = 100;

export function botAt(
  seat: Side,
  source: Source,
  job: Pick<BotJob, 'seed' | 'botClock' | 'isReturn' | 'maxOutputBytes'>,
  resting?: RestingBot,
): Bot {
  const { seed, botClock: clock, isReturn, maxOutputBytes = MAX_OUTPUT_BYTES } = job;
  const dice = derive(seed, `bot ${seat}${isReturn ? ' again' : ''}`).toString('hex');
  return new Bot({ source, clock, dice, maxOutputBytes }, resting);
}

/** The reason for which a bot forfeits with this move. */
export function illegalMove(text: string, number: number, refusal: string): string {
  return asLine(
    `The bot played ${text.length > MAX_QUOTED_LENGTH ? 'a move' : text} as move ${number}. ${refusal}`,
  );
}

/**
 * Plays until the battle has ended, or a person is to move. The bots are also run for the moves that have
 * been made already, which gives them the same variables and clocks on any thread.
 */
export function playBots(game: MoveGame, task: PlayTask, activity: Activity): PlayResult {
  const { seed, botClock: clock, resting } = task;
  const wordsBefore = rolled.words;
  let position = resting?.position ?? game.start(task.entries, seed);
  const opening = task.opening && !resting ? drawOpening(game, position, seed, task.opening) : undefined;
  let fault = task.verdict;
  const firstNumber = position.number;
  const moves: PlayResult['moves'] = [];
  const bots = mapPair(
    task.sources,
    (source, seat) => source && botAt(seat, source, task, resting?.bots[seat]),
  );

  /** Gives nothing if the seat has no bot, or a bot has forfeited. */
  function ask<Answer>(seat: Side, question: (bot: Bot) => Answer): Answer | undefined {
    const bot = bots[seat];
    if (!bot || fault) return undefined;
    try {
      return activity.ofBot(seat, clock.seconds + clock.increment * position.number, () => question(bot));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      fault = { seat, reason: error.message };
      return undefined;
    }
  }

  try {
    if (!resting) for (const seat of [0, 1] as const) ask(seat, (bot) => bot.load());
    for (let seat = position.toMove; seat !== null; seat = position.toMove) {
      const mover = seat;
      const drawn = opening?.moves[position.number - 1];
      const sight = !drawn && bots[mover] && game.sight(position, mover);
      const answer = sight && ask(mover, (bot) => bot.move(sight, mover));
      const known = task.moves[position.number - firstNumber];
      const isComputers = mover === task.computerSeat && !fault;
      const text = known ?? drawn ?? (isComputers ? game.computerMove(position, seed).move : answer);
      if (!text) break;
      const step = game.apply(position, text, seed);
      if ('refusal' in step) {
        if (known) throw new Error(`move ${position.number} is no longer legal`);
        fault = { seat, reason: illegalMove(text, position.number, step.refusal) };
        break;
      }
      if (!known) moves.push([seat, step.move]);
      position = step.position;
    }
    const hasChance = rolled.words > wordsBefore || bots.some((bot) => bot?.hasDrawnChance);
    const play = {
      moves,
      opening: opening?.moves.length ?? 0,
      period: hasChance ? undefined : opening?.period,
      outputs: mapPair(bots, (bot) => bot?.output ?? ''),
      instructions: mapPair(bots, (bot) => bot?.instructions ?? 0),
    };
    return {
      ...play,
      ...(endOf(game, position, fault) ?? {
        resting: { position, bots: mapPair(bots, (bot) => bot?.rest()) },
      }),
    };
  } finally {
    for (const bot of bots) bot?.close();
  }
}

function endOf(game: MoveGame, position: Position, fault: BotFault | undefined) {
  const resultOf = (ending: Ending) => ({
    ...ending,
    checksum: checksumOfText(position.state),
    scores: game.scoresOf(position, ending),
  });
  if (position.toMove === null) return { result: resultOf(game.endingOf(position)) };
  return fault && { result: resultOf({ winner: opposite(fault.seat), reason: 'forfeit' }), fault };
}
