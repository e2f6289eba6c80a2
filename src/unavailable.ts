/** The work cannot be done now, through no fault of its own. Trying its items one by one would not help. */
export class Unavailable extends Error {}

/** A bounded queue is full. Nothing was done. */
export class Overloaded extends Unavailable {}

/** The database is down, hangs or dropped the connection. Nothing was changed. */
export class DatabaseUnavailable extends Unavailable {}

/** A commit was sent and its answer never came, so it may or may not have happened. */
export class OutcomeUnknown extends Unavailable {}
