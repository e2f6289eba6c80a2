import type { Logger } from 'pino';
import type { Clock } from '../../games/game.js';
import { Overloaded } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import type { Source } from '../../sandbox/languages.js';
import { MIB, THREAD_STACK_MB } from '../../sandbox/limits.js';
import { failed, succeeded } from '../failure.js';
import type { Failure, PluginSource } from '../tasks.js';
import { Threads } from '../threads.js';
import { Activity } from './activity.js';
import {
  type BotFault,
  type BotJob,
  type BotPlay,
  buffersOf,
  type FollowJob,
  type LoadTask,
  type MoveNote,
  type PlayResult,
  type PlayTask,
} from './jobs.js';
import { TooSlow, watchThread } from './last-resort.js';
import { type Kept, RestingBattles } from './resting-battles.js';
import { type Owner, Shares } from './shares.js';
import { Traffic } from './traffic.js';

const TASKS = packageFile('dist/workers/bots/tasks.js');
const ASK_EVERY_MS = 1_000;
/** What one owner may have waiting to be checked or followed. */
const MAX_HELD_BYTES = 8 * MIB;
const MAX_HELD_BOTS = 16;

/** Throws if the work has become needless. It is called before the work begins, and then every second. */
type GoOn = () => unknown;

/** Asks for a bot's move in a battle against a player. */
interface Question {
  owner: Owner;
  battle: string;
  /** The number of the move. */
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
  readonly #heldBytes = new Map<Owner, number>();

  /** @param isOffline Nobody else waits there, so one set of threads does all, and loads each interpreter only once. */
  constructor(
    readonly size: number,
    sources: readonly PluginSource[],
    log: Logger,
    { isOffline = false } = {},
  ) {
    const files = sources.map(({ file }) => file);
    const newThreads = (length: number) =>
      Array.from({ length }, () => new Threads(1, files, log, { sources, stackSizeMb: THREAD_STACK_MB }));
    this.#forContests = new Shares(newThreads(size), size, () => Number(size > 1 && this.traffic.isHeavy));
    // With two at least, and one for each owner, no single player can make another wait.
    this.#forPlayers = isOffline
      ? this.#forContests
      : new Shares(newThreads(Math.max(2, Math.ceil(size / 2))), 1);
  }

  /** Loads a source as a bot, and gives the reason if that fails. */
  async check(owner: Owner, source: Source, botClock: Clock, goOn?: GoOn): Promise<string | undefined> {
    const loading = this.#holding(owner, source, goOn, (thread) =>
      run<{ reason?: string }>(thread, 'load', { source, botClock }, [0, 0], goOn),
    );
    return loading.then(
      ({ reason }) => reason,
      (error: unknown) => (error instanceof TooSlow ? error.message : Promise.reject(error)),
    );
  }

  /** Runs a bot through a battle that has ended. `readJob` is called once a thread is free, as moves can be long. */
  follow(
    owner: Owner,
    source: Source,
    readJob: () => Promise<Omit<FollowJob, 'source'>>,
    goOn?: GoOn,
  ): Promise<MoveNote[]> {
    return this.#holding(owner, source, goOn, async (thread) => {
      const job = { ...(await readJob()), source };
      return (await run<{ notes: MoveNote[] }>(thread, 'follow', job, [0, 0], goOn)).notes;
    });
  }

  /** For work that keeps a source in memory while it waits for its thread. */
  async #holding<Result>(
    owner: Owner,
    source: Source,
    goOn: GoOn | undefined,
    work: (thread: Threads) => Promise<Result>,
  ): Promise<Result> {
    const bytes = Math.max(source.bytes.length, MAX_HELD_BYTES / MAX_HELD_BOTS);
    const held = () => this.#heldBytes.get(owner) ?? 0;
    if (held() + bytes > MAX_HELD_BYTES) throw new Overloaded('You have too many bots waiting to be run.');
    this.#heldBytes.set(owner, held() + bytes);
    try {
      return await this.#forPlayers.take(owner, async (thread) => {
        await goOn?.();
        return work(thread);
      });
    } finally {
      this.#heldBytes.set(owner, held() - bytes);
      if (held() === 0) this.#heldBytes.delete(owner);
    }
  }

  /** Plays a battle that has no person in it to its end. */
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
  task: PlayTask | LoadTask | FollowJob,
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
