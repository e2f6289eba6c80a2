// What the bots' threads do.
import { getHeapStatistics } from 'node:v8';
import { LRUCache } from 'lru-cache';
import type { MoveGame } from '../../games/moves/types.js';
import { attempt } from '../guards.js';
import { startBot } from '../sandbox/bot.js';
import { WALL_LIMIT_MS } from '../sandbox/limits.js';
import type { Done, Failure } from '../tasks.js';
import { loading } from '../thread-state.js';
import type { BotJob, BotSlice } from './jobs.js';
import { Session } from './session.js';

/** A bot that waits for its rival's move keeps its memory, unless this many have moved since. */
const MAX_OPEN_BOTS = 32;
const MAX_HEAP_BYTES = 256 * 1024 * 1024;

const sessions = new LRUCache<string, Session>({
  maxSize: MAX_OPEN_BOTS,
  dispose: (session, _key, reason) => reason !== 'set' && session.close(),
});

/** The bots' memory lies outside the heap, and has bounds of its own. */
function done<Result>(result: Result): Done<Result> {
  return { result, hasGrown: getHeapStatistics().used_heap_size > MAX_HEAP_BYTES };
}

function timeoutSince(before: NodeJS.CpuUsage): BotSlice['timeout'] {
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 < 0.9 * WALL_LIMIT_MS ? 'starved' : 'overran';
}

export async function play(job: BotJob): Promise<Done<BotSlice | Failure>> {
  const { versions } = await loading;
  const game = attempt(() => versions.find(job.rules) as MoveGame);
  if ('error' in game) return done(game);
  const { key } = job;
  // It may have made a move that was never stored.
  if ((sessions.peek(key)?.moves ?? 0) > job.moves.length) sessions.delete(key);
  const session = sessions.get(key) ?? new Session(game);
  sessions.set(key, session, { size: job.sources.filter((source) => source !== null).length });
  const before = process.cpuUsage();
  const slice = await session.playSlice(job);
  if ('error' in slice || slice.result) sessions.delete(key);
  return done('timedOut' in slice && slice.timedOut ? { ...slice, timeout: timeoutSince(before) } : slice);
}

/** Runs a source's top level, and says why it is no bot, if it is none. */
export async function load(source: string): Promise<Done<Partial<BotSlice>>> {
  const before = process.cpuUsage();
  const bot = await startBot(source, 'a trial');
  if ('fault' in bot)
    return done({
      fault: { seat: 0, reason: bot.fault },
      timeout: bot.timedOut ? timeoutSince(before) : undefined,
    });
  bot.close();
  return done({});
}
