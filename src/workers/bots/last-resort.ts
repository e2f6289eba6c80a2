// A bot's clock counts instructions, and a module can be written so that each of them is slow, by always missing the
// processor's cache. This is the only limit on a bot that depends on the machine, so it lies far above any honest need.
import { readFileSync } from 'node:fs';
import type { Side } from '../../games/game.js';
import { afterAwake, awakeMs } from '../../lib/awake-clock.js';
import { TASK_MS } from '../../lib/deadlines.js';
import { PlayFailed } from '../../lib/errors.js';
import type { Activity } from './activity.js';

const GRACE_MS = 5_000;
const TIMES_THE_CLOCK = 30;
const LOOK_EVERY_MS = 200;
/** Linux counts a thread's time in ticks of this length. */
const TICK_MS = 10;

export class TooSlow extends Error {
  constructor(readonly seat: Side) {
    super(`The bot kept the processor busy for over ${TIMES_THE_CLOCK} times as long as its clock allows.`);
  }
}

/** The thread's own CPU time where the system tells it, so that a busy machine adds nothing. */
function busyMs({ threadId }: Activity): number {
  if (threadId === undefined) return awakeMs();
  const fields = readFileSync(`/proc/self/task/${threadId}/stat`, 'latin1').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

/**
 * Looks at a thread now and then, and books the time since the last look to whatever is running. Calls `stop` once a bot
 * or the game has had too much. Returns a function that ends the watch.
 *
 * @param botsMs What each seat's bot has had in its battle, which this adds to.
 */
export function watchThread(
  activity: Activity,
  botsMs: [number, number],
  stop: (reason: unknown) => void,
): () => void {
  let last: { ms: number; step: number; threadId: number | undefined } | undefined;
  let gameMs = 0;
  function look(): void {
    const { bot, step, threadId } = activity;
    const ms = busyMs(activity);
    const passedMs = last && last.threadId === threadId ? ms - last.ms : 0;
    gameMs = !bot && step === last?.step ? gameMs + passedMs : 0;
    last = { ms, step, threadId };
    if (gameMs > TASK_MS) throw new PlayFailed('it timed out');
    if (!bot) return;
    botsMs[bot.seat] += passedMs;
    if (botsMs[bot.seat] > GRACE_MS + TIMES_THE_CLOCK * bot.clockSeconds * 1000) throw new TooSlow(bot.seat);
  }
  let cancel = () => {};
  function lookLater(): void {
    cancel = afterAwake(LOOK_EVERY_MS, () => {
      try {
        look();
        lookLater();
      } catch (reason) {
        stop(reason);
      }
    });
  }
  lookLater();
  return () => cancel();
}
