import { EventEmitter } from 'node:events';
import PQueue from 'p-queue';
import { Piscina } from 'piscina';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { Odds } from '../games/mtcg/odds.js';
import { Registry, registryWith } from '../games/registry.js';
import { mapPair } from '../games/sides.js';
import { afterAwake, awakeMs } from '../lib/awake-clock.js';
import { batched } from '../lib/batch.js';
import { QUEUEING_MS, TASK_MS } from '../lib/deadlines.js';
import { messageOf, Overloaded, PlayFailed, UserError } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { packageFile } from '../lib/package-file.js';
import { textOfEntry } from './entry-text.js';
import type { BattleJob, Failure, Loaded, OddsTask, PlayedBattle } from './tasks.js';

const MAX_BATCH = 64;
const START_LIMIT_MS = 10_000;
const MAX_WAITING_ODDS = 128;
const THREAD_HEAP_MB = 256;

/** The threads that play battles and work out odds. Plugin code runs here and nowhere else. */
export class BattlePool {
  /** What the threads can play. */
  games = registryWith();
  catalogue: Catalogue = [];
  readonly #threads: Piscina;
  /** One slot a ready thread, so that a task's time limit never counts its wait for one. */
  readonly #slots: PQueue;
  #ready: { destroyed: boolean }[] = [];
  readonly #odds = new PQueue({ concurrency: 1 });
  readonly #playBuiltIn: (job: BattleJob) => Promise<PlayedBattle | Failure>;
  readonly #playWithPlugins: (job: BattleJob) => Promise<PlayedBattle | Failure>;

  static async start(size: number, plugins: readonly string[], monitor: Monitor): Promise<BattlePool> {
    const pool = new BattlePool(size, plugins, monitor);
    const load = () =>
      pool.#run<Loaded | Failure>('loaded', null, START_LIMIT_MS).catch((error: unknown) => ({
        error: `Cannot load ${plugins.join(', ') || 'the battle threads'}: ${messageOf(error)}`,
      }));
    try {
      const [loaded] = await Promise.all(Array.from({ length: size }, () => load().then(succeeded)));
      pool.catalogue = loaded?.catalogue ?? [];
      pool.games = new Registry(pool.games.games, loaded?.plugins ?? []);
    } catch (error) {
      await pool.close();
      throw new UserError(messageOf(error));
    }
    return pool;
  }

  private constructor(size: number, plugins: readonly string[], { log, metrics }: Monitor) {
    this.#threads = new Piscina({
      filename: packageFile('dist/workers/thread.js'),
      minThreads: size,
      maxThreads: size,
      workerData: { plugins },
      execArgv: [],
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: THREAD_HEAP_MB },
    });
    this.#threads.on('error', (error) =>
      log.error({ reason: messageOf(error) }, 'an idle battle thread died'),
    );
    this.#slots = new PQueue({ concurrency: size });
    this.#threads.on('workerCreate', (thread) => this.#noteReady([...this.#ready, thread]));
    this.#threads.on('workerDestroy', () => this.#noteReady(this.#ready));
    const inBatches = (concurrency: number) =>
      batched((jobs: BattleJob[]) => this.#playAll(jobs), {
        kind: 'battles',
        maxSize: MAX_BATCH,
        concurrency,
        metrics,
      });
    this.#playBuiltIn = inBatches(size);
    // Kept apart, with a thread to spare, so that a bad plugin holds up no battle that is free of plugins.
    this.#playWithPlugins = inBatches(Math.max(1, size - 1));
  }

  get busyThreads(): number {
    return this.#slots.pending;
  }

  get waitingTasks(): number {
    return this.#slots.size + this.#odds.size;
  }

  play(job: BattleJob): Promise<PlayedBattle> {
    return (job.runsPlugins ? this.#playWithPlugins : this.#playBuiltIn)(job).then(succeeded, failed);
  }

  async odds(task: OddsTask): Promise<Odds> {
    if (this.#odds.size >= MAX_WAITING_ODDS) throw new Overloaded('Too many requests for odds are queued.');
    const queuedAtMs = awakeMs();
    const run = async () => {
      if (awakeMs() - queuedAtMs > QUEUEING_MS)
        throw new Overloaded('The odds waited too long for a thread.');
      return this.#run<Odds | Failure>('odds', task, TASK_MS);
    };
    return this.#odds.add(run).then(succeeded, failed);
  }

  close(): Promise<void> {
    return this.#threads.destroy();
  }

  #noteReady(threads: { destroyed: boolean }[]): void {
    this.#ready = threads.filter(({ destroyed }) => !destroyed);
    this.#slots.concurrency = Math.max(1, this.#ready.length);
  }

  #playAll(jobs: BattleJob[]): Promise<(PlayedBattle | Failure)[]> {
    const task = jobs.map((job) => ({ ...job, entries: mapPair(job.entries, textOfEntry) }));
    return this.#run('default', task, TASK_MS);
  }

  #run<Result>(name: string, task: unknown, limitMs: number): Promise<Result> {
    return this.#slots.add(async () => {
      // Aborting a running task ends its thread, and piscina starts another. An emitter is its cheap signal.
      const signal = new EventEmitter();
      const cancel = afterAwake(this.#ready.length > 0 ? limitMs : START_LIMIT_MS, () =>
        signal.emit('abort'),
      );
      try {
        return await this.#threads.run(task, { name, signal });
      } catch (error) {
        const overran = error instanceof Error && error.name === 'AbortError';
        throw overran ? new PlayFailed(`it ran for more than ${limitMs / 1000} s`) : error;
      } finally {
        cancel();
      }
    });
  }
}

function succeeded<T extends object>(result: T | Failure): T {
  if ('error' in result) throw new PlayFailed(result.error);
  return result;
}

function failed(error: unknown): never {
  throw error instanceof Overloaded ? error : new PlayFailed(messageOf(error));
}
