/** A mistake that a person can mend. Commands print its message as one line, with no stack. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses with an empty message.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The work cannot be done now, through no fault of its own. Trying its items one by one would not help. */
export class Unavailable extends Error {}

/** A bounded queue is full. Nothing was done. */
export class Overloaded extends Unavailable {}

/** The database is down, hangs, dropped the connection or refuses for now. Nothing was changed. */
export class DatabaseUnavailable extends Unavailable {}

/** A commit was sent and its answer never came, so it may or may not have happened. */
export class OutcomeUnknown extends Unavailable {}

/** A game threw, ran too long or took its thread down. */
export class PlayFailed extends Error {
  /** @param shown What a client may be told of it. */
  constructor(
    message: string,
    readonly shown = message,
  ) {
    super(message);
  }
}
