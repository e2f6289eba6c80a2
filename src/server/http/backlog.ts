/** A round ends at whichever of these limits comes first. The count bounds the work that handlers leave to promises. */
const ROUND_MS = 1;
const WAITERS_A_ROUND = 32;

interface Waiter {
  serveNext(): void;
}

/**
 * Connections with more to do than one small request. They take short turns in rotation, a few between
 * two polls of the event loop, so that all of them together delay the others very little.
 */
export class Backlog {
  readonly #waiters = new Set<Waiter>();
  #isScheduled = false;

  add(waiter: Waiter): void {
    this.#waiters.add(waiter);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled || this.#waiters.size === 0) return;
    this.#isScheduled = true;
    setImmediate(() => this.#runRound());
  }

  #runRound(): void {
    const endMs = performance.now() + ROUND_MS;
    let waitersLeft = WAITERS_A_ROUND;
    for (const waiter of this.#waiters) {
      this.#waiters.delete(waiter);
      waiter.serveNext();
      if (--waitersLeft === 0 || performance.now() >= endMs) break;
    }
    this.#isScheduled = false;
    this.#schedule();
  }
}
