import type { Clock } from '../../games/game.js';
import { Overloaded } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import type { Source } from '../../sandbox/languages.js';
import { MIB } from '../../sandbox/limits.js';
import { failed, succeeded } from '../failure.js';
import type { Failure } from '../tasks.js';
import type { Threads } from '../threads.js';
import { Activity } from './activity.js';
import {
  type BotFault,
  type BotJob,
  type BotPlay,
  buffersOf,
  type LoadTask,
  type PlayResult,
  type PlayTask,
} from './jobs.js';
import { TooSlow, watchThread } from './last-resort.js';
import { type Kept, RestingBattles } from './resting-battles.js';
import { type Owner, Shares } from './shares.js';
import { Traffic } from './traffic.js';

const TASKS = packageFile('dist/workers/bots/tasks.js');
const ASK_EVERY_MS = 1_000;
/** What one owner may have waiting for a check. */
const MAX_UNCHECKED_BYTES = 8 * MIB;
const MAX_UNCHECKED_BOTS = 16;

/** Throws if the work has become needless. It is asked before the work begins, and then every second. */
export type GoOn = () => unknown;

/** Asks for a bot's move in a battle against a player. */
export interface Question {
  owner: Owner;
  battle: string;
  /** That of the move. */
  number: number;
  /** Gives the battle with its moves from `firstNumber` on, or nothing if it has ended. It is called once a thread is free. */
  readJob(firstNumber: number): Promise<BotJob | undefined>;
}

/**
 * Runs bots, on threads that do nothing else. A thread plays one battle at a time, so their number bounds the memory, and no
 * work is ever put aside half done. Nothing can interrupt a move, so what a player waits for has threads of its own.
 */
export class BotPool {
  readonly #forContests: Shares<Threads>;
  readonly #forPlayers: Shares<Threads>;
  readonly traffic = new Traffic();
  readonly #resting = new RestingBattles();
  readonly #uncheckedBytes = new Map<Owner, number>();

  /** @param newThread Makes a group of one thread, which comes about with its first task. */
  constructor(
    readonly size: number,
    newThread: () => Threads,
  ) {
    this.#forContests = new Shares(Array.from({ length: size }, newThread), size, () =>
      Number(size > 1 && this.traffic.isHeavy),
    );
    // With two at least, and one for each owner, no single player can make another wait.
    this.#forPlayers = new Shares(Array.from({ length: Math.max(2, Math.ceil(size / 2)) }, newThread), 1);
  }

  /** Why the source is no bot, if it is none. */
  async check(owner: Owner, source: Source, botClock: Clock, goOn?: GoOn): Promise<string | undefined> {
    const bytes = Math.max(source.bytes.length, MAX_UNCHECKED_BYTES / MAX_UNCHECKED_BOTS);
    const unchecked = () => this.#uncheckedBytes.get(owner) ?? 0;
    if (unchecked() + bytes > MAX_UNCHECKED_BYTES)
      throw new Overloaded('You have too many uploads of bots queued.');
    this.#uncheckedBytes.set(owner, unchecked() + bytes);
    try {
      return await this.#forPlayers.take(owner, async (thread) => {
        await goOn?.();
        return (await run<{ reason?: string }>(thread, 'load', { source, botClock }, [0, 0], goOn)).reason;
      });
    } catch (error) {
      if (error instanceof TooSlow) return error.message;
      throw error;
    } finally {
      this.#uncheckedBytes.set(owner, unchecked() - bytes);
      if (unchecked() === 0) this.#uncheckedBytes.delete(owner);
    }
  }

  /** Plays a battle of two bots to its end. */
  playWhole(owner: Owner, job: BotJob, goOn?: GoOn): Promise<BotPlay> {
    return this.#forContests.take(owner, async (thread) => {
      await goOn?.();
      return (await play(thread, async () => job, undefined, goOn)) as BotPlay;
    });
  }

  /** Has a bot move in its battle against a player, until that player is to move. Gives nothing if that is no longer wanted. */
  answer({ owner, battle, number, readJob }: Question, goOn?: GoOn): Promise<BotPlay | undefined> {
    return this.#forPlayers.take(owner, async (thread) => {
      const found = this.#resting.take(owner, battle);
      // It may have made a move that was never stored.
      const kept = found && found.resting.position.number <= number ? found : undefined;
      const played = await play(thread, readJob, kept, goOn);
      if (played?.resting)
        this.#resting.keep(owner, battle, { resting: played.resting, botsMs: played.botsMs });
      return played;
    });
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.#forContests.threads, ...this.#forPlayers.threads].map((thread) => thread.close()),
    );
  }
}

/** A bot that trips the last resort is tried once more from the battle's start, and forfeits if it does so again. */
async function play(thread: Threads, readJob: Question['readJob'], kept?: Kept, goOn?: GoOn) {
  const trips: [number, number] = [0, 0];
  let { resting, botsMs = [0, 0] }: Partial<Kept> = kept ?? {};
  for (let verdict: BotFault | undefined; ; [resting, botsMs] = [undefined, [0, 0]]) {
    const job = await readJob(resting?.position.number ?? 1);
    try {
      return (
        job && {
          ...(await run<PlayResult>(thread, 'play', { ...job, resting, verdict }, botsMs, goOn)),
          botsMs,
        }
      );
    } catch (error) {
      if (!(error instanceof TooSlow)) throw error;
      if (++trips[error.seat] === 2) verdict = { seat: error.seat, reason: error.message };
    }
  }
}

/** Work is stopped by ending its thread, which a new one then replaces. */
async function run<Result extends object>(
  thread: Threads,
  name: string,
  task: PlayTask | LoadTask,
  botsMs: Kept['botsMs'],
  goOn?: GoOn,
): Promise<Result> {
  const activity = new Activity();
  let stopped: { reason: unknown } | undefined;
  function watch(abort: () => void): () => void {
    function stop(reason: unknown): void {
      stopped ??= { reason };
      abort();
    }
    const endWatch = watchThread(activity, botsMs, stop);
    const asking = goOn && setInterval(() => Promise.resolve().then(goOn).catch(stop), ASK_EVERY_MS);
    return () => {
      endWatch();
      clearInterval(asking);
    };
  }
  const transferList = buffersOf('resting' in task ? task.resting : undefined);
  return thread
    .run<Result | Failure>(name, { ...task, cells: activity.cells }, { filename: TASKS, transferList, watch })
    .then(succeeded, (error: unknown) => (stopped ? Promise.reject(stopped.reason) : failed(error)));
}
