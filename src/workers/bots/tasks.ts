// What the bots' threads do.
import { readlinkSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { basename } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { Piscina, transferableSymbol, valueSymbol } from 'piscina';
import type { MoveGame } from '../../games/moves/types.js';
import { Bot } from '../../sandbox/bot.js';
import { Fault } from '../../sandbox/faults.js';
import { attempt } from '../guards.js';
import type { Done } from '../tasks.js';
import { loading } from '../thread-state.js';
import { Activity } from './activity.js';
import { playBots } from './battle.js';
import { followBattle } from './follow.js';
import { buffersOf, type FollowJob, type LoadTask, type PlayTask } from './jobs.js';

const MAX_HEAP_BYTES = 256 * 1024 * 1024;
const PRIORITY_STEP = 10;

/** Only on Linux does a thread have its own priority, and its own CPU time to read. */
const threadId =
  process.platform === 'linux' ? Number(basename(readlinkSync('/proc/thread-self'))) : undefined;
if (threadId)
  setPriority(threadId, Math.min(getPriority(process.pid) + PRIORITY_STEP, constants.priority.PRIORITY_LOW));

type Watched<Task> = Task & Pick<Activity, 'cells'>;

function activityOf({ cells }: Pick<Activity, 'cells'>): Activity {
  return Object.assign(new Activity(cells), { threadId });
}

/** The bots' memory lies outside the heap, and has bounds of its own. */
function done<Result>(result: Result): Done<Result> {
  return { result, hasGrown: getHeapStatistics().used_heap_size > MAX_HEAP_BYTES };
}

export async function play(task: Watched<PlayTask>): Promise<unknown> {
  const activity = activityOf(task);
  const { versions } = await loading;
  const result = attempt(() => playBots(versions.find(task.rules) as MoveGame, task, activity));
  const handed = {
    [transferableSymbol]: buffersOf('error' in result ? undefined : result.resting),
    [valueSymbol]: done(result),
  };
  return Piscina.move(handed as never);
}

export async function follow(task: Watched<FollowJob>): Promise<unknown> {
  const activity = activityOf(task);
  const { versions } = await loading;
  return done(
    attempt(() => ({ notes: followBattle(versions.find(task.rules) as MoveGame, task, activity) })),
  );
}

/** Runs a source's top level, and says why it is no bot, if it is none. */
export function load({ source, botClock: clock, ...task }: Watched<LoadTask>): Done<{ reason?: string }> {
  const activity = activityOf(task);
  const bot = new Bot({ source, clock, dice: 'a check', maxOutputBytes: 0 });
  try {
    activity.ofBot(0, clock.seconds, () => bot.load());
    return done({});
  } catch (error) {
    if (error instanceof Fault) return done({ reason: error.message });
    throw error;
  } finally {
    bot.close();
  }
}
