import { DatabaseUnavailable } from '../../lib/errors.js';

export const TOO_SLOW = 'it did not answer in time';

/** A statement was sent, and nothing shows how it ended. If it commits, its outcome is unknown. */
export class AnswerLost extends DatabaseUnavailable {}

/** A statement was refused for lack of space. */
export class DiskFull extends DatabaseUnavailable {}

/** What either back end says of a statement that failed. */
export interface ErrorReport {
  message: string;
  /** The SQLSTATE. */
  code?: string | undefined;
  severity?: string | undefined;
}

// Raised only before a commit: read-only, idle for too long, a conflict, a deadlock, a lock not granted.
const REFUSED = /^(25006|25P03|40001|40P01|55P03)/;
// Lack of resources, I/O and damaged data. As a panic, they can strike in the middle of a commit.
const REFUSED_UNLESS_FATAL = /^(53|58|XX00[12])/;
// A lost connection, a shutdown or a cancel can come after the commit, as while it waits for a standby.
const INTERRUPTED = /^(08|40003|57)/;

/** Returns nothing if the statement itself is at fault, and not the store. */
export function storeFaultOf({ message, code = '', severity }: ErrorReport): DatabaseUnavailable | undefined {
  if (REFUSED.test(code)) return new DatabaseUnavailable(message);
  if (REFUSED_UNLESS_FATAL.test(code)) {
    // A server may translate the severity. Any other word errs on the safe side.
    if (severity !== 'ERROR') return new AnswerLost(message);
    return code === '53100' ? new DiskFull(message) : new DatabaseUnavailable(message);
  }
  const isFatal = severity === 'FATAL' || severity === 'PANIC';
  return isFatal || INTERRUPTED.test(code) ? new AnswerLost(message) : undefined;
}
