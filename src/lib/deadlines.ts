/**
 * The server makes one promise about time: every request is answered within 10 s, not counting a
 * battle request's own wait, and a shutdown takes no longer. Each limit here follows from that.
 */
export const PROMISED_MS = 10_000;

/** From a request's arrival to its answer, the token's lookup included. The last second covers coarse timers. */
export const ANSWER_MS = PROMISED_MS - 1_000;

/** Long work stops this much before its answer is due, and names the cause. The deadline itself would blame the database. */
export const STOP_EARLY_MS = 500;

/** To play and commit a battle, with every retry. It is shorter than an answer's, so that a late battle names its cause. */
export const BATTLE_MS = ANSWER_MS - 1_000;

/** For one statement or transaction, the wait for a connection included. That leaves a commit two tries. */
export const STATEMENT_MS = BATTLE_MS / 2;

/** The least time in which a refused commit is tried again. With less, a plain refusal could end as unknown. */
export const LAST_TRY_MS = STATEMENT_MS / 4;

/** To open a connection, which leaves time to use it. */
export const CONNECT_MS = STATEMENT_MS - 1_000;

/** PostgreSQL gives up on a statement by itself, but only after the server has. */
export const ABANDONED_STATEMENT_MS = STATEMENT_MS + 1_000;

/** How long a frozen server keeps its locks. A statement that waits for them can still succeed. */
export const IDLE_TRANSACTION_MS = STATEMENT_MS / 2;

/** In any queue for a batch, a thread or a password hash. Work that starts later might not end in time. */
export const QUEUEING_MS = ANSWER_MS - STATEMENT_MS;

/** For one task in a thread. A battle can wait while another task overruns twice, and still be committed. */
export const TASK_MS = (BATTLE_MS - STATEMENT_MS) / 2;

/** How long past its wait a battle request may stay, to learn of a rival on another server. */
export const LAST_LOOK_MS = STATEMENT_MS / 2;

/** At shutdown, for running battles and requests. */
export const DRAIN_MS = BATTLE_MS + 500;

/** For the whole shutdown, even if the database hangs. */
export const SHUTDOWN_MS = ANSWER_MS + 200;
