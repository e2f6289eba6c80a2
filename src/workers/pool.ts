import { EventEmitter } from 'node:events';
import PQueue from 'p-queue';
import { Piscina } from 'piscina';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { exactOdds } from '../games/mtcg/odds.js';
import { mapPair } from '../games/sides.js';
import { afterAwake, awakeMs } from '../lib/awake-clock.js';
import { batched } from '../lib/batch.js';
import { QUEUEING_MS, TASK_MS } from '../lib/deadlines.js';
import { messageOf, Overloaded, UserError } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { packageFile } from '../lib/package-file.js';
import { packSeat } from './packed-seat.js';
import type { BattleJob, BattlesTask, Failure, OddsTask, PlayedBattle } from './tasks.js';

const MAX_BATCH = 64;
const START_LIMIT_MS = 10_000;
const MAX_WAITING_ODDS = 128;
const THREAD_HEAP_MB = 256;

type Odds = ReturnType<typeof exactOdds>;

/** The engine threw, ran too long or took its thread down. */
export class PlayFailed extends Error {}

/** The threads that play battles and work out odds. Plugin code runs here and nowhere else. */
export class BattlePool {
  #catalogue: Catalogue = [];
  #pluginSpecies = new Set<string>();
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
      pool.#run<Catalogue | Failure>('catalogue', null, START_LIMIT_MS).catch((error: unknown) => ({
        error: `Cannot load ${plugins.join(', ') || 'the battle threads'}: ${messageOf(error)}`,
      }));
    try {
      [pool.#catalogue = []] = await Promise.all(Array.from({ length: size }, () => load().then(succeeded)));
    } catch (error) {
      await pool.close();
      throw new UserError(messageOf(error));
    }
    pool.#pluginSpecies = new Set(pool.#catalogue.filter((info) => info.Plugin).map((info) => info.Species));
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
    const inBatches = (runsPlugins: boolean, concurrency: number) =>
      batched((jobs: BattleJob[]) => this.#playAll(jobs, runsPlugins), {
        kind: 'battles',
        maxSize: MAX_BATCH,
        concurrency,
        metrics,
      });
    this.#playBuiltIn = inBatches(false, size);
    // Kept apart, with a thread to spare, so that a bad plugin holds up no battle that is free of plugins.
    this.#playWithPlugins = inBatches(true, Math.max(1, size - 1));
  }

  get catalogue(): Catalogue {
    return this.#catalogue;
  }

  get busyThreads(): number {
    return this.#slots.pending;
  }

  get waitingTasks(): number {
    return this.#slots.size + this.#odds.size;
  }

  play(job: BattleJob): Promise<PlayedBattle> {
    const runsPlugins =
      this.#pluginSpecies.size > 0 &&
      job.seats.some(({ Deck }) => Deck.some((card) => this.#pluginSpecies.has(card.Species)));
    const play = runsPlugins ? this.#playWithPlugins : this.#playBuiltIn;
    return play(job).then(succeeded, failed);
  }

  async odds(decks: OddsTask): Promise<Odds> {
    if (this.#odds.size >= MAX_WAITING_ODDS) throw new Overloaded('Too many requests for odds are queued.');
    const queuedAtMs = awakeMs();
    const run = async () => {
      if (awakeMs() - queuedAtMs > QUEUEING_MS)
        throw new Overloaded('The odds waited too long for a thread.');
      return this.#run<Odds | Failure>('odds', decks, TASK_MS);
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

  #playAll(jobs: BattleJob[], runsPlugins: boolean): Promise<(PlayedBattle | Failure)[]> {
    const task: BattlesTask = {
      jobs: jobs.map((job) => ({ ...job, seats: mapPair(job.seats, packSeat) })),
      runsPlugins,
    };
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
