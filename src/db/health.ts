import { awakeMs } from '../lib/awake-clock.js';
import { DatabaseUnavailable, messageOf, Unavailable } from '../lib/errors.js';
import type { Backend, Sql } from './backends/backend.js';
import { DiskFull } from './backends/faults.js';

/** How long a probe's verdict is given to all who ask. */
const GOOD_VERDICT_MS = 100;
const BAD_VERDICT_MS = 1_000;
/** How long a write that worked is believed, and how long once a statement has failed since. */
const TRUST_MS = 5_000;
const SHAKEN_TRUST_MS = 1_000;

// A row lock is logged, flushed and replicated like any write, but leaves no dead row and holds up nobody.
const WRITE = 'select from store for key share';
// Small writes still fit on a full disk, into pages that exist. This one needs about a megabyte more.
const GROW = `do $$ begin
  create unlogged table space_probe as select repeat('x', 1000) from generate_series(1, 1000);
  drop table space_probe;
end $$`;

/** Tells whether the store takes writes, at a cost that does not grow with the number who ask. */
export class StoreHealth {
  #verdict: Promise<void> = Promise.resolve();
  #verdictUntilMs = 0;
  #wroteAtMs = Number.NEGATIVE_INFINITY;
  #trustMs = TRUST_MS;
  #lacksSpace = false;

  constructor(private readonly db: Sql & { backend: Backend }) {}

  /** Rejects with an `Unavailable` if a battle could not be stored now. */
  check(): Promise<void> {
    if (awakeMs() < this.#verdictUntilMs) return this.#verdict;
    this.#verdictUntilMs = Number.POSITIVE_INFINITY;
    this.#verdict = this.#probe().then(
      () => {
        this.#verdictUntilMs = awakeMs() + GOOD_VERDICT_MS;
      },
      (error: unknown) => {
        this.#verdictUntilMs = awakeMs() + BAD_VERDICT_MS;
        this.#wroteAtMs = Number.NEGATIVE_INFINITY;
        throw error instanceof Unavailable ? error : new DatabaseUnavailable(messageOf(error));
      },
    );
    return this.#verdict;
  }

  noteFailure(error: unknown): void {
    if (error instanceof DatabaseUnavailable) this.#trustMs = SHAKEN_TRUST_MS;
    if (error instanceof DiskFull) this.#lacksSpace = true;
  }

  async #probe(): Promise<void> {
    this.db.backend.checkRoom?.();
    if (this.#lacksSpace) {
      // If it still does, this failure is noted like any other.
      this.#lacksSpace = false;
      await this.db.query(GROW);
    }
    if (awakeMs() < this.#wroteAtMs + this.#trustMs) {
      const writable = await this.db.query(`select where current_setting('transaction_read_only') = 'off'`);
      if (writable.length > 0) return;
    }
    this.#trustMs = TRUST_MS;
    await this.db.query(WRITE);
    this.#wroteAtMs = awakeMs();
  }
}
