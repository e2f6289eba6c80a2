import type { Logger } from 'pino';
import type { Sql } from '../../db/backends/backend.js';
import { BEAT_MS, beat } from '../../db/queries/game-clock.js';
import { FaultLog } from '../../lib/fault-log.js';
import { SerialLoop } from '../../lib/serial-loop.js';

/** Keeps the players' clocks going for as long as this server can take their moves. */
export class GameClock {
  readonly #beats: SerialLoop;
  #timer: NodeJS.Timeout | undefined;
  #isIdle = false;

  constructor(sql: Sql, log: Logger) {
    const faults = new FaultLog(log, "keeping the players' clocks going");
    this.#beats = new SerialLoop(() =>
      faults.watch(
        beat(sql).then((isRunning) => {
          this.#isIdle = !isRunning;
        }),
      ),
    );
  }

  start(): void {
    this.#timer = setInterval(() => this.#beats.wake(), BEAT_MS);
    this.#beats.wake();
  }

  /** For when a battle may have begun, whose clock would otherwise stand until the next beat. */
  nudge(): void {
    if (this.#isIdle) this.#beats.wake();
  }

  stop(): Promise<void> {
    clearInterval(this.#timer);
    return this.#beats.stop();
  }
}
