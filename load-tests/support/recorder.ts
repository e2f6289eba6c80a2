import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, type Call, type Connection, codeOf } from './connection.js';

export const PERCENTILES = [10, 25, 50, 75, 90, 95, 99, 99.9];

/** After an error, so that a server that is down gets no storm of connections. */
const BACK_OFF_MS = 100;

export interface OperationFigures {
  operation: string;
  answers: number;
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
  /** At each of `PERCENTILES`. */
  latenciesMs: number[];
  bySecond: number[];
}

/** What makes an answer valid: nothing if it is, `'ignore'` if it is valid but no result, or else the fault. */
export type Check = (answer: Answer) => string | undefined;

/** Times and checks requests for a fixed span. Answers outside the span are checked, and not timed. */
export class Recorder {
  readonly errors = new Map<string, number>();
  readonly #operations = new Map<string, { latenciesUs: RecordableHistogram; bySecond: number[] }>();
  readonly #startMs: number;
  #endMs: number;

  constructor(seconds: number, warmUpSeconds = 0) {
    this.#startMs = performance.now() + warmUpSeconds * 1000;
    this.#endMs = this.#startMs + seconds * 1000;
  }

  get isRunning(): boolean {
    return performance.now() < this.#endMs;
  }

  get seconds(): number {
    return (Math.min(performance.now(), this.#endMs) - this.#startMs) / 1000;
  }

  /** Ends the span early. */
  stop(): void {
    this.#endMs = Math.min(performance.now(), this.#endMs);
  }

  /** Returns the answer if it is valid. */
  async call(
    operation: string,
    connection: Connection,
    call: Call,
    check: Check,
  ): Promise<Answer | undefined> {
    const sentMs = performance.now();
    let fault: string | undefined;
    try {
      const answer = await connection.send(call);
      fault = check(answer);
      if (fault === 'ignore') return undefined;
      if (fault === undefined) {
        this.#record(operation, sentMs);
        return answer;
      }
    } catch (error) {
      fault = (error as Error).message;
    }
    this.fail(`${operation}: ${fault}`);
    await sleep(BACK_OFF_MS);
    return undefined;
  }

  fail(fault: string): void {
    this.errors.set(fault, (this.errors.get(fault) ?? 0) + 1);
  }

  figures(): OperationFigures[] {
    return [...this.#operations].map(([operation, { latenciesUs, bySecond }]) => {
      const at = (percentile: number) => latenciesUs.percentile(percentile) / 1000;
      return {
        operation,
        answers: latenciesUs.count,
        perSecond: latenciesUs.count / this.seconds,
        p50Ms: at(50),
        p99Ms: at(99),
        latenciesMs: PERCENTILES.map(at),
        bySecond: Array.from(
          { length: Math.ceil(this.seconds - 0.001) },
          (_, second) => bySecond[second] ?? 0,
        ),
      };
    });
  }

  #record(operation: string, sentMs: number): void {
    const nowMs = performance.now();
    if (nowMs < this.#startMs || nowMs >= this.#endMs) return;
    let series = this.#operations.get(operation);
    if (!series) {
      series = { latenciesUs: createHistogram(), bySecond: [] };
      this.#operations.set(operation, series);
    }
    series.latenciesUs.record(Math.ceil((nowMs - sentMs) * 1000));
    const second = Math.floor((nowMs - this.#startMs) / 1000);
    series.bySecond[second] = (series.bySecond[second] ?? 0) + 1;
  }
}

export function unexpected(answer: Answer): string {
  return `${answer.status} ${codeOf(answer) ?? 'with an unexpected body'}`;
}
