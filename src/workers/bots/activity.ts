import type { Side } from '../../games/game.js';

const [THREAD, SEAT, CLOCK_SECONDS, STEP] = [0, 1, 2, 3];
const NO_SEAT = -1;

/** What a bots' thread is doing. It lies in shared memory, so that the main thread can watch a thread that is busy. */
export class Activity {
  constructor(
    readonly cells = new Float64Array(new SharedArrayBuffer(4 * Float64Array.BYTES_PER_ELEMENT)).fill(
      NO_SEAT,
    ),
  ) {}

  /** The system's id for the thread, where it has one to give. */
  get threadId(): number | undefined {
    return (this.cells[THREAD] as number) > 0 ? this.cells[THREAD] : undefined;
  }

  set threadId(id: number | undefined) {
    this.cells[THREAD] = id ?? 0;
  }

  /** The bot that is running, and all the time that its clock has been given. It is nothing while the game runs. */
  get bot(): { seat: Side; clockSeconds: number } | undefined {
    const seat = this.cells[SEAT] as number;
    return seat === NO_SEAT
      ? undefined
      : { seat: seat as Side, clockSeconds: this.cells[CLOCK_SECONDS] as number };
  }

  /** Differs after each move of a bot. */
  get step(): number {
    return this.cells[STEP] as number;
  }

  ofBot<Result>(seat: Side, clockSeconds: number, work: () => Result): Result {
    this.cells[CLOCK_SECONDS] = clockSeconds;
    this.cells[SEAT] = seat;
    try {
      return work();
    } finally {
      this.cells[STEP] = this.step + 1;
      this.cells[SEAT] = NO_SEAT;
    }
  }
}
