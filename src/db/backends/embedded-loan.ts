import { afterAwake } from '../../lib/awake-clock.js';
import { DatabaseUnavailable, messageOf } from '../../lib/errors.js';
import type { BorrowedSession, Statement } from './backend.js';
import type { Engine } from './embedded-engine.js';
import type { ThreadCall } from './embedded-thread.js';
import { AnswerLost, TOO_SLOW } from './faults.js';

/** One caller's turn on the embedded store's connection. */
export class Loan implements BorrowedSession {
  #lastCall: Promise<unknown> | undefined;
  #abandonCall: ((error: Error) => void) | undefined;
  #isExpired = false;

  constructor(
    private readonly engine: Engine,
    private readonly giveBack: () => void,
  ) {}

  query<Row>(text: string, values: readonly unknown[] = []): Promise<Row[]> {
    return this.#call({ text, values }) as Promise<Row[]>;
  }

  queryAll(statements: readonly Statement[]): Promise<unknown[]>[] {
    let earlier: Promise<unknown> = Promise.resolve();
    return statements.map(({ text, values }) => {
      const answer = earlier.then(() => this.query<unknown>(text, values));
      earlier = answer.catch(() => {});
      return answer;
    });
  }

  async script(script: string): Promise<void> {
    await this.#call({ script });
  }

  release(): void {
    if (!this.#isExpired) this.giveBack();
  }

  /** Frees the caller now. The turn lasts until the thread is idle and outside any transaction, or ended. */
  async expire(stuckAfterMs: number): Promise<void> {
    this.#isExpired = true;
    this.#abandonCall?.(new AnswerLost(TOO_SLOW));
    const spare = afterAwake(stuckAfterMs, () => this.engine.end('a statement never ended'));
    await Promise.allSettled([this.#lastCall]);
    await this.engine.call({ script: 'rollback' }).catch((error) => this.engine.end(messageOf(error)));
    spare();
    this.giveBack();
  }

  #call(message: ThreadCall): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      if (this.#isExpired) return reject(new DatabaseUnavailable(TOO_SLOW));
      this.#abandonCall = reject;
      this.#lastCall = this.engine.call(message).then(resolve, reject);
    });
  }
}
