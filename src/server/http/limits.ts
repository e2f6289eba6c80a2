const KIB = 1024;
const MIB = 1024 * KIB;

export const DEFAULT_LIMITS = {
  targetBytes: 8 * KIB,
  /** The request line and headers. Chunk extensions and trailers get as much again. */
  headBytes: 16 * KIB,
  headerCount: 100,
  /** The application may allow a request more, through `largeBody`. */
  bodyBytes: 64 * KIB,
  /** Input up to this size is worked on as it arrives. More waits its turn. */
  promptBytes: 2 * KIB,
  /** After a larger answer, the connection's next request waits its turn, since it may well ask for another. */
  promptAnswerBytes: 64 * KIB,
  /** Input that waits for a turn or behind a running request, past which reading pauses. */
  readAheadBytes: 64 * KIB,
  /** The same behind a parked request, past which that input is thrown away. */
  parkedReadAheadBytes: 2 * MIB,

  /** Over all connections: input that no handler has been given yet. */
  inputBudgetBytes: 64 * MIB,
  /** Over all connections: large bodies whose handlers have not answered yet. */
  runningBudgetBytes: 32 * MIB,
  /** Over all connections: answers that the kernel has no room for yet. */
  outputBudgetBytes: 64 * MIB,

  /** Over all connections: bodies in pieces that are being sent. A piece can have 8 MB. */
  streamsAtOnce: 4,

  headMs: 10_000,
  bodyMs: 30_000,
  idleMs: 75_000,
  /** For a client to take an answer that has backed up. */
  sendMs: 30_000,
  /** Reading goes on this long after the last answer, since closing on unread input would reset it away. */
  lingerMs: 2_000,
  /** A request that has run this long counts as parked. */
  parkMs: 250,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;
