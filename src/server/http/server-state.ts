import PQueue from 'p-queue';
import type { Application } from './application.js';
import { Backlog } from './backlog.js';
import { Budget } from './budget.js';
import type { Limits } from './limits.js';

interface Sheddable {
  shedInput(): void;
  destroy(): void;
}

/** Bodies up to this size are never turned away for want of memory. */
const SMALL_BODY_BYTES = 16 * 1024;

/** What all the connections of one server share. */
export class ServerState {
  /** Counted in sweeps, so a process that was frozen does not time everyone out when it wakes. */
  nowMs = 0;
  isShuttingDown = false;
  readonly backlog = new Backlog();
  readonly input: Budget<Sheddable>;
  readonly output: Budget<Sheddable>;
  /** A body in pieces holds nothing until its turn, and one piece from then on. */
  readonly streams: PQueue;
  #runningBytes = 0;

  constructor(
    readonly app: Application,
    readonly limits: Limits,
  ) {
    this.streams = new PQueue({ concurrency: limits.streamsAtOnce });
    this.input = new Budget(limits.inputBudgetBytes, (holder) => holder.shedInput());
    this.output = new Budget(limits.outputBudgetBytes, (holder) => holder.destroy());
  }

  /** A body cannot be taken back from its handler, so this budget refuses new bodies instead of shedding old ones. */
  admitBody(bytes: number): boolean {
    if (bytes <= SMALL_BODY_BYTES) return true;
    if (this.#runningBytes + bytes > this.limits.runningBudgetBytes) return false;
    this.#runningBytes += bytes;
    return true;
  }

  releaseBody(bytes: number): void {
    if (bytes > SMALL_BODY_BYTES) this.#runningBytes -= bytes;
  }
}
