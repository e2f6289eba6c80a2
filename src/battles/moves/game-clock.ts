import type { Logger } from 'pino';
import type { Sql } from '../../db/backends/backend.js';
import { BEAT_MS, beat } from '../../db/queries/game-clock.js';
import { FaultLog } from '../../lib/fault-log.js';
import { SerialLoop } from '../../lib/serial-loop.js';

/** Keeps the players' clocks going for as long as this server can take their moves. */
export class GameClock extends SerialLoop {
  #isIdle = false;

  constructor(sql: Sql, log: Logger) {
    const faults = new FaultLog(log, "keeping the players' clocks going");
    super(() => faults.watch(this.#beat(sql)));
  }

  start(): void {
    this.wakeEvery(BEAT_MS).wake();
  }

  /** For when a battle may have begun, whose clock would otherwise stand until the next beat. */
  nudge(): void {
    if (this.#isIdle) this.wake();
  }

  async #beat(sql: Sql): Promise<void> {
    this.#isIdle = !(await beat(sql));
  }
}
