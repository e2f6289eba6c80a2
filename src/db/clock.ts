import { v7 as timeOrderedUuid } from 'uuid';
import { random128 } from '../lib/seed.js';

/** The database's time. Servers that share a store agree on it, whatever their own clocks say. */
export class StoreClock {
  /** What to add to `performance.now()`. */
  offsetMs = performance.timeOrigin;
  #isSet = false;
  #ids = 0;

  /** Whole milliseconds since 1970. */
  nowMs(): number {
    return this.#isSet ? Math.floor(performance.now() + this.offsetMs) : Date.now();
  }

  /** A UUID that sorts after those made before it. */
  newId(nowMs = this.nowMs()): string {
    return timeOrderedUuid({ msecs: nowMs, seq: this.#ids++ >>> 0, random: random128() });
  }

  /**
   * The database showed `storeMs` at some moment between `askedAtMs` and now. The clock moves only as
   * far as that proves it wrong, so a slow answer never spoils what a quick one showed.
   */
  set(storeMs: number, askedAtMs: number): void {
    this.offsetMs = Math.min(Math.max(this.offsetMs, storeMs - performance.now()), storeMs - askedAtMs);
    this.#isSet = true;
  }
}
