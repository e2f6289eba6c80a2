import { checksumOfText } from '../../games/checksum.js';
import type { Pair } from '../../games/game.js';
import { Overloaded } from '../../lib/errors.js';
import { FairQueue } from '../../lib/fair-queue.js';
import { packageFile } from '../../lib/package-file.js';
import { failed, succeeded } from '../failure.js';
import type { Failure } from '../tasks.js';
import type { Threads } from '../threads.js';
import type { BotJob, BotPlay, BotSlice } from './jobs.js';

const TASKS = packageFile('dist/workers/bots/tasks.js');
/** Time is the one limit that a busy machine can make a sound bot pass. So it counts only once it has added up to this. */
const FINAL_TIMEOUTS = 6;
const WEIGHTS = { overran: 3, starved: 1 };

/**
 * Runs bots, on threads that do nothing else. A battle stays with one thread, which keeps its bots. There, the owners
 * of bots take turns in short slices.
 */
export class BotPool {
  readonly #lanes: { threads: Threads; turns: FairQueue }[];

  /** @param threads Groups of one thread each. */
  constructor(threads: readonly Threads[]) {
    const limits = {
      kind: "bots' moves",
      atOnce: 1,
      atOnceForKey: 1,
      maxWaiting: 2_000,
      patienceMs: Number.POSITIVE_INFINITY,
    };
    this.#lanes = threads.map((one) => ({ threads: one, turns: new FairQueue(limits) }));
  }

  get size(): number {
    return this.#lanes.length;
  }

  /** Why the source is no bot, if it is none. */
  async check(source: string, owner: number): Promise<string | undefined> {
    const { fault, timeout } = await this.#run<Partial<BotSlice>>('load', source, String(owner), owner);
    if (timeout === 'starved') throw new Overloaded('The server is too busy to try the bot.');
    return fault?.reason;
  }

  /**
   * Plays until the battle has ended, or a seat without a bot is to move.
   *
   * @param beforeSlice Throws if the work has become needless.
   */
  async play(job: BotJob, owners: Pair<number>, beforeSlice?: () => Promise<unknown>): Promise<BotPlay> {
    const moves = [...job.moves];
    let [owner, timeouts] = [owners[job.sources[0] === null ? 1 : 0], 0];
    for (;;) {
      await beforeSlice?.();
      const slice = await this.#run<BotSlice>('play', { ...job, moves }, job.key, owner);
      moves.push(...slice.moves);
      if (slice.timeout) timeouts += WEIGHTS[slice.timeout];
      const next = slice.timeout && timeouts < FINAL_TIMEOUTS ? slice.fault?.seat : slice.next;
      if (next === undefined) return { ...slice, moves: moves.slice(job.moves.length) };
      owner = owners[next];
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#lanes.map(({ threads }) => threads.close()));
  }

  #run<Result extends object>(name: string, task: unknown, key: string, owner: number): Promise<Result> {
    const lane = this.#lanes[(checksumOfText(key) >>> 0) % this.#lanes.length];
    const { threads, turns } = lane as NonNullable<typeof lane>;
    return turns.take(owner, () => threads.run<Result | Failure>(name, task, TASKS)).then(succeeded, failed);
  }
}
