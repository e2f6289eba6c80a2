import { Worker } from 'node:worker_threads';
import { DatabaseUnavailable, messageOf } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import type { Listeners } from './backend.js';
import type { ThreadAnswer, ThreadCall, ThreadNotice } from './embedded-thread.js';
import { AnswerLost, storeFaultOf } from './faults.js';

/** PGlite's thread, from its start to its end. Its answers do not say which call they are for, so it takes one at a time. */
export class Engine {
  /** Gives the cause, once the thread has let go of its files. */
  readonly ended: Promise<string>;
  readonly #thread: Worker;
  #caller: { resolve(rows: unknown[]): void; reject(error: Error): void } | undefined;
  #causeOfDeath: string | undefined;

  constructor(clusterPath: string | undefined, listeners: Listeners) {
    this.#thread = new Worker(packageFile('dist/db/backends/embedded-thread.js'), {
      workerData: clusterPath,
      execArgv: [],
    });
    this.#thread.on('message', (message: ThreadAnswer | ThreadNotice) =>
      'channel' in message ? listeners.get(message.channel)?.(message.text) : this.#hear(message),
    );
    this.#thread.on('error', (error) => this.end(messageOf(error)));
    this.ended = new Promise((resolve) => {
      this.#thread.on('exit', () => resolve(this.end('its thread ended')));
    });
  }

  call(message: ThreadCall): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      if (this.#causeOfDeath !== undefined) return reject(new DatabaseUnavailable(this.#causeOfDeath));
      this.#thread.postMessage(message);
      this.#caller = { resolve, reject };
    });
  }

  /** Fails the call that is out, and all later ones. Returns the first cause that was given. */
  end(cause: string): string {
    this.#causeOfDeath ??= cause;
    this.#caller?.reject(new AnswerLost(this.#causeOfDeath));
    void this.#thread.terminate();
    return this.#causeOfDeath;
  }

  #hear(answer: ThreadAnswer): void {
    if ('rows' in answer) this.#caller?.resolve(answer.rows);
    else if ('fatal' in answer) this.end(answer.fatal);
    else this.#caller?.reject(storeFaultOf(answer.error) ?? new Error(answer.error.message));
    this.#caller = undefined;
  }
}
