// The ways in which a check ends without a pass. Each is thrown.
import type { DemandName } from './demands.js';
import type { Asked, Heard, Silence } from './exchange.js';

/** The server did not do what it must. */
export class Unfulfilled extends Error {
  /** The answer that was wrong, if it was a single one. */
  reply?: Heard;
  silence?: Silence;
  /** Set if what is unmet is not the check's own demand. */
  demand?: DemandName;
  /** Says what is wrong more exactly than the demand does. */
  problem?: string;
  hint?: string;
  /** The request did nothing that it should not have, so later checks can go on. */
  isHarmless?: boolean;
  /** Routes that are of no use from now on. */
  lostRoutes?: string[];
  isServerLost?: boolean;
  /** Earlier checks that passed on this very answer have shown nothing. */
  emptyAnswer?: string;

  /** @param requests Each list was sent at once. */
  constructor(
    readonly expected: string,
    readonly got: string,
    readonly requests: (readonly Asked[])[],
  ) {
    super(`expected ${expected}, got ${got}`);
  }

  with(details: Partial<Unfulfilled>): this {
    return Object.assign(this, details);
  }
}

/** The answers show neither that the server is right nor that it is wrong. The message says why. */
export class Undecided extends Error {}

/** The check builds on something that has failed. */
export class Blocked extends Error {
  constructor(readonly failure: FailedCheck) {
    super(`blocked by ${failure.title}`);
  }
}

export interface FailedCheck {
  title: string;
  problem: string;
  hint: string | undefined;
  error: Unfulfilled;
}

/** Runs `work`, and adds these details to its failure. */
export async function failingWith<T>(details: Partial<Unfulfilled>, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Unfulfilled ? error.with(details) : error;
  }
}
