import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Logger } from 'pino';
import { afterAwake } from '../../lib/awake-clock.js';
import { DatabaseUnavailable, messageOf, Overloaded } from '../../lib/errors.js';
import { FaultLog } from '../../lib/fault-log.js';
import { type Backend, type BorrowedSession, type Channel, MAX_WAITING_FOR_CONNECTION } from './backend.js';
import { claimDataFolder, type DataFolder, refuseFullDisk } from './data-folder.js';
import { Engine } from './embedded-engine.js';
import { Loan } from './embedded-loan.js';

// PGlite does neither of these by itself, so dead rows and the write-ahead log would pile up in the folder.
// There is no `analyze`: it would hold the one connection for long, and index lookups do without it.
const CHORES = ['vacuum', 'checkpoint'];
const CHORES_EVERY_MS = 10_000;
const CHORES_TIMEOUT_MS = 600_000;
const STUCK_AFTER_MS = 60_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4_000;

interface EmbeddedOptions {
  log?: Logger | undefined;
  /** Hears that a store in memory has died. One in a folder is reopened instead. */
  onLost?: ((error: Error) => void) | undefined;
  /** How long a statement may run past its caller's timeout. PGlite cannot cancel one, so its thread is ended. */
  stuckAfterMs?: number;
}

/** PGlite in a thread of its own, in a folder or, without one, in memory. */
export async function openEmbedded(
  dataDir: string | undefined,
  options: EmbeddedOptions = {},
): Promise<Backend> {
  const store = new EmbeddedStore(dataDir, options);
  await store.open();
  return store;
}

class EmbeddedStore implements Backend {
  readonly place: string;
  readonly isShareable = false;
  readonly #listeners = new Map<string, (text: string) => void>();
  readonly #folder: DataFolder | undefined;
  /** There is one connection, so its users take turns. */
  readonly #borrowers = new PQueue({ concurrency: 1 });
  readonly #closing = new AbortController();
  readonly #choreTimer: NodeJS.Timeout;
  #engine: Engine;
  /** Why `#engine` cannot be used yet, or any more. */
  #outage: string | undefined = 'it is still opening';

  constructor(
    dataDir: string | undefined,
    private readonly options: EmbeddedOptions,
  ) {
    this.#folder = dataDir === undefined ? undefined : claimDataFolder(dataDir);
    this.place = this.#folder ? `the folder ${this.#folder.path}` : 'memory, until the server stops';
    this.#engine = new Engine(this.#folder?.clusterPath, this.#listeners);
    this.#choreTimer = this.#keepDoingChores();
  }

  async open(): Promise<void> {
    try {
      await this.#untilReady();
    } catch (error) {
      await this.close();
      throw error;
    }
    void this.#outliveFaults();
  }

  connect(timeoutMs: number): Promise<BorrowedSession> {
    return new Promise((resolve, reject) => {
      if (this.#borrowers.size >= MAX_WAITING_FOR_CONNECTION) {
        return reject(new Overloaded('Too many requests are waiting for the database.'));
      }
      let isLate = false;
      let loan: Loan | undefined;
      const cancelTimeout = afterAwake(timeoutMs, () => {
        isLate = true;
        if (loan) void loan.expire(this.options.stuckAfterMs ?? STUCK_AFTER_MS);
        else reject(new DatabaseUnavailable('it is too busy'));
      });
      void this.#borrowers.add(async () => {
        if (isLate) return;
        if (this.#outage !== undefined) reject(new DatabaseUnavailable(this.#outage));
        else {
          await new Promise<void>((giveBack) => {
            loan = new Loan(this.#engine, giveBack);
            resolve(loan);
          });
        }
        cancelTimeout();
      });
    });
  }

  listen(channel: Channel, onNotice: (text: string) => void): void {
    this.#listeners.set(channel, onNotice);
  }

  checkRoom(): void {
    if (this.#folder) refuseFullDisk(this.#folder);
  }

  async close(): Promise<void> {
    clearInterval(this.#choreTimer);
    this.#closing.abort();
    await this.#borrowers.add(async () => {
      if (this.#outage === undefined) {
        await new FaultLog(this.options.log, 'closing the embedded store').watch(this.#engine.call('close'));
      }
      this.#engine.end('it is closed');
    });
    await this.#engine.ended;
    this.#folder?.release();
  }

  async #untilReady(): Promise<void> {
    await this.#engine.call({ script: 'select' });
    this.#outage = undefined;
    for (const onNotice of this.#listeners.values()) onNotice('');
  }

  async #outliveFaults(): Promise<void> {
    const { log, onLost } = this.options;
    const faults = new FaultLog(log, 'the embedded store');
    for (;;) {
      const cause = await this.#engine.ended;
      if (this.#closing.signal.aborted) return;
      faults.failed(cause);
      if (!this.#folder) {
        // A new one would be empty, and turn every player's token into a bad one.
        this.#outage = `The store in memory has failed, and its data is lost: ${cause}`;
        return onLost?.(new Error(this.#outage));
      }
      this.#outage = `it is reopening after a fault: ${cause}`;
      if (await this.#reopen(this.#folder.clusterPath)) faults.worked();
    }
  }

  /** Recovers as after a crash, from the write-ahead log. False if the store is closed first. */
  async #reopen(clusterPath: string): Promise<boolean> {
    const { signal } = this.#closing;
    const faults = new FaultLog(this.options.log, 'reopening the embedded store');
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        await sleep(pauseMs, undefined, { signal });
        this.#engine = new Engine(clusterPath, this.#listeners);
        await this.#untilReady();
        return true;
      } catch (error) {
        if (signal.aborted) return false;
        faults.failed(error);
        this.#engine.end(messageOf(error));
        await this.#engine.ended;
      }
    }
  }

  #keepDoingChores(): NodeJS.Timeout {
    const chores = CHORES.map((script) => ({
      script,
      faults: new FaultLog(this.options.log, `the embedded store's ${script}`),
      isOut: false,
    }));
    return setInterval(() => {
      if (this.#outage !== undefined) return;
      for (const chore of chores.filter(({ isOut }) => !isOut)) {
        chore.isOut = true;
        void chore.faults.watch(this.#doChore(chore.script)).then(() => {
          chore.isOut = false;
        });
      }
    }, CHORES_EVERY_MS).unref();
  }

  async #doChore(script: string): Promise<void> {
    // On a full disk a checkpoint panics, while without it the store can still be read.
    this.checkRoom();
    const session = await this.connect(CHORES_TIMEOUT_MS);
    await session.script(script).finally(() => session.release());
  }
}
