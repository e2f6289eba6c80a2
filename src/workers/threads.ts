import { EventEmitter } from 'node:events';
import { pathToFileURL } from 'node:url';
import PQueue from 'p-queue';
import type { Logger } from 'pino';
import { Piscina } from 'piscina';
import { afterAwake } from '../lib/awake-clock.js';
import { TASK_MS } from '../lib/deadlines.js';
import { messageOf, PlayFailed, UserError } from '../lib/errors.js';
import { packageFile } from '../lib/package-file.js';
import type { Done, Errand, Failure, Loaded, ThreadData } from './tasks.js';

const LOAD_LIMIT_MS = 10_000;
const RELOAD_AFTER_MS = 3_000;
/** Far above where a thread is retired: Node can end the whole process when a thread really runs out. */
const HEAP_LIMIT_MB = 1_024;

interface Options {
  /** What other threads have loaded. With it, `start` is not needed, and the first task starts the threads. */
  sources?: ThreadData['sources'];
  stackSizeMb?: number;
}

interface RunOptions {
  /** The module whose export the task is, in place of `thread.ts`. */
  filename?: string | undefined;
  transferList?: ArrayBuffer[];
  /** Replaces the limit on a task's time. It is called as the task begins, and returns a function to call at its end. */
  watch?(abort: () => void): () => void;
}

/**
 * Threads that have all loaded the same plugins. When one is lost or its heap has grown, they are
 * replaced together, so that what the new ones have loaded is known before they get a task.
 */
export class Threads {
  /** Why they can run nothing just now. */
  fault: string | undefined;
  /** Why each plugin is missing that the first threads had, by its name. */
  missing: Record<string, string> = {};
  /** Whether a plugin has relied on the default locale so far. */
  usesLocale = false;
  /** One slot a thread, so that a task's time limit never counts its wait for one. */
  readonly slots: PQueue;
  /** For work that no battle should wait behind: one at a time, which leaves the other threads to battles. */
  readonly longTasks = new PQueue({ concurrency: 1 });
  #data: ThreadData;
  #current: Piscina | undefined;
  #loading: Promise<void> | undefined;
  #reload: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly size: number,
    specifiers: readonly string[],
    private readonly log: Logger,
    private readonly options: Options = {},
  ) {
    this.slots = new PQueue({ concurrency: size });
    this.#data = { specifiers, sources: options.sources };
  }

  async start(): Promise<Loaded> {
    const loaded = await this.#load();
    if ('error' in loaded) throw new UserError(loaded.error);
    this.#data = { ...this.#data, sources: loaded.sources };
    return loaded;
  }

  /** `name` is an export of `thread.ts`. */
  run<Result>(name: string, task: unknown, options?: RunOptions): Promise<Result> {
    return this.slots.add(async () => {
      if (!this.#current && !this.fault) this.#replace(undefined);
      while (this.#loading) await this.#loading;
      const threads = this.#current;
      if (!threads) throw new PlayFailed('no thread could be started for it');
      const {
        result,
        hasGrown,
        usesLocale = false,
      } = await runWithin<Done<Result>>(TASK_MS, threads, { name, ...options }, task);
      this.usesLocale ||= usesLocale;
      if (hasGrown) this.#replace(threads, "a thread's heap keeps growing");
      return result;
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#reload);
    const threads = this.#current;
    this.#current = undefined;
    await threads?.destroy();
  }

  async #load(): Promise<Loaded | Failure> {
    const { size } = this;
    const threads = new Piscina({
      filename: packageFile('dist/workers/entry.cjs'),
      name: 'run',
      minThreads: size,
      maxThreads: size,
      workerData: this.#data,
      execArgv: [],
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, stackSizeMb: this.options.stackSizeMb },
    });
    threads.on('error', (error) =>
      this.log.error({ reason: messageOf(error) }, 'an idle battle thread died'),
    );
    const loadOne = () =>
      runWithin<Loaded | Failure>(LOAD_LIMIT_MS, threads, { name: 'loaded' }, null).catch(
        (error: unknown) => ({
          error: `Cannot load ${this.#data.specifiers.join(', ') || 'the battle threads'}: ${messageOf(error)}`,
        }),
      );
    const all = await Promise.all([loadOne(), ...Array.from({ length: size - 1 }, loadOne)]);
    const worst = all.find((one) => 'error' in one || Object.keys(one.missing).length > 0) ?? all[0];
    if ('error' in worst || this.#isClosed) await threads.destroy();
    else this.#current = threads.on('workerDestroy', () => this.#replace(threads, 'a thread was lost'));
    return worst;
  }

  /** The old threads first finish the tasks that they have. */
  #replace(old: Piscina | undefined, reason?: string): void {
    if (old !== this.#current || this.#loading || this.#isClosed) return;
    if (reason) this.log.warn({ reason }, 'replacing battle threads');
    clearTimeout(this.#reload);
    this.#current = undefined;
    void old?.close();
    this.#loading = this.#load()
      .catch((error: unknown) => ({ error: messageOf(error) }))
      .then((loaded) => this.#noteLoaded(loaded));
  }

  #noteLoaded(loaded: Loaded | Failure): void {
    const troubles = () => this.fault ?? Object.values(this.missing).join(' ');
    const before = troubles();
    this.#loading = undefined;
    this.fault = 'error' in loaded ? loaded.error : undefined;
    this.missing = 'error' in loaded ? {} : loaded.missing;
    const reason = troubles();
    if (reason && reason !== before) this.log.error({ reason }, 'some battles cannot be played');
    if (before && !reason) this.log.info('all battles can be played again');
    if (reason) this.#reload = setTimeout(() => this.#replace(this.#current), RELOAD_AFTER_MS).unref();
  }
}

async function runWithin<Result>(
  limitMs: number,
  threads: Piscina,
  { name, filename, transferList, watch }: RunOptions & { name: string },
  task: unknown,
): Promise<Result> {
  // Aborting a running task ends its thread. An emitter is piscina's cheap signal.
  const signal = new EventEmitter();
  const abort = () => void signal.emit('abort');
  const cancel = watch ? watch(abort) : afterAwake(limitMs, abort);
  try {
    const errand: Errand = { url: filename && pathToFileURL(filename).href, name, task };
    return await threads.run(errand, { transferList, signal });
  } catch (error) {
    const overran = error instanceof Error && error.name === 'AbortError';
    throw overran ? new PlayFailed(`it ran for more than ${limitMs / 1000} s`) : error;
  } finally {
    cancel();
  }
}
