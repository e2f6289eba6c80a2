import type { MoveGame } from '../../games/moves/types.js';
import { Fault } from '../../sandbox/faults.js';
import { INSTRUCTIONS_A_SECOND } from '../../sandbox/limits.js';
import type { Activity } from './activity.js';
import { botAt, illegalMove } from './battle.js';
import type { FollowJob, MoveNote } from './jobs.js';

/**
 * Takes one bot through a battle that has ended, and notes what it does at each move of its seat. The battle goes on as
 * it is recorded, whatever the bot would play. The first note also covers the loading, and a fault is the last.
 */
export function followBattle(game: MoveGame, job: FollowJob, activity: Activity): MoveNote[] {
  const { seat, seed, botClock, opening, moves } = job;
  const bot = botAt(seat, job.source, job);
  const marks: (Omit<MoveNote, 'text' | 'seconds'> & Record<'printed' | 'instructions', number>)[] = [];
  let position = game.start(job.entries, seed);
  const run = <Answer>(work: () => Answer) =>
    activity.ofBot(seat, botClock.seconds + botClock.increment * position.number, work);
  const mark = (outcome: Pick<MoveNote, 'move' | 'fault'>) =>
    marks.push({
      ...outcome,
      number: position.number,
      printed: bot.printedBytes,
      instructions: bot.instructions,
    });

  try {
    run(() => bot.load());
    while (position.toMove !== null) {
      const { number, toMove } = position;
      const known = moves[number - 1];
      if (toMove === seat && number > opening && (known || job.hasForfeited)) {
        const sight = game.sight(position, seat);
        const answer = run(() => bot.move(sight, seat));
        const own = answer === known ? { move: known } : game.apply(position, answer, seed);
        mark('refusal' in own ? { fault: illegalMove(answer, number, own.refusal) } : { move: own.move });
        if ('refusal' in own) break;
      }
      if (!known) break;
      const step = game.apply(position, known, seed);
      if ('refusal' in step) throw new Error(`move ${number} is no longer legal`);
      position = step.position;
    }
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    mark({ fault: error.message });
  } finally {
    bot.close();
  }
  return marks.map(({ printed, instructions, ...note }, index) => {
    const before = marks[index - 1] ?? { printed: 0, instructions: 0 };
    const seconds = (instructions - before.instructions) / INSTRUCTIONS_A_SECOND;
    return { ...note, text: bot.outputBetween(before.printed, printed), seconds };
  });
}
