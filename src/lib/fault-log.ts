import type { Logger } from 'pino';
import { messageOf } from './errors.js';

/** Logs the first of a series of failures in background work, and logs again when the work succeeds. */
export class FaultLog {
  #isFailing = false;

  constructor(
    private readonly log: Logger | undefined,
    private readonly subject: string,
  ) {}

  /** Only the message is logged: an error's other fields may hold a row or a password. */
  failed(error: unknown): void {
    if (!this.#isFailing) this.log?.error({ reason: messageOf(error) }, `${this.subject} failed`);
    this.#isFailing = true;
  }

  worked(): void {
    // A warning, so that a log without routine lines still shows the end.
    if (this.#isFailing) this.log?.warn(`${this.subject} works again`);
    this.#isFailing = false;
  }

  /** Never rejects. */
  watch(work: Promise<unknown>): Promise<void> {
    return work.then(
      () => this.worked(),
      (error: unknown) => this.failed(error),
    );
  }
}
