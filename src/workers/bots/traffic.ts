const HEAVY_A_SECOND = 50;
const LEAST_SAMPLE_MS = 500;

/**
 * Counts the battles and moves of live players. While they are many, contests leave them a core. A lower priority is not
 * enough, since the system lets a bot finish its slice of time at each of a request's hand-overs.
 */
export class Traffic {
  count = 0;
  #sinceMs = performance.now();
  #wasHeavy = false;

  get isHeavy(): boolean {
    const passedMs = performance.now() - this.#sinceMs;
    if (passedMs >= LEAST_SAMPLE_MS) {
      this.#wasHeavy = this.count > (HEAVY_A_SECOND * passedMs) / 1000;
      [this.count, this.#sinceMs] = [0, performance.now()];
    }
    return this.#wasHeavy;
  }
}
