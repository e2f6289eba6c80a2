export interface Sql {
  /** Runs one parameterised statement. `bigint` columns arrive as numbers. */
  query<Row = never>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

export interface Session extends Sql {
  /** Runs statements that take no parameters, several at a time. */
  script(text: string): Promise<void>;
}

export interface Statement {
  text: string;
  values: readonly unknown[] | undefined;
}

export interface BorrowedSession extends Session {
  /** Runs statements one after the other, each in a transaction of its own. Gives the rows of each as they come. */
  queryAll(statements: readonly Statement[]): Promise<unknown[]>[];
  release(): void;
}

/** A PostgreSQL server or the embedded one. Both throw the faults of `faults.ts`. */
export interface Backend {
  /** Where the data is, without any password. */
  readonly place: string;
  /** Whether other servers can use the store too. */
  readonly isShareable: boolean;
  /** A connection of the caller's own. Waiting for it and using it share the timeout. */
  connect(timeoutMs: number): Promise<BorrowedSession>;
  /** Each channel takes one listener. Notices are lost only during a reconnection, after which an empty notice comes. */
  listen(channel: Channel, onNotice: (text: string) => void): void;
  /** Present where the disk is this machine's. Throws if it is full. */
  checkRoom?(): void;
  close(): Promise<void>;
}

export const CHANNELS = {
  tickets: 'mtcg_tickets',
  events: 'mtcg_events',
  moves: 'mtcg_moves',
  work: 'mtcg_work',
} as const;
export type Channel = (typeof CHANNELS)[keyof typeof CHANNELS];
export type Listeners = ReadonlyMap<string, (text: string) => void>;
export const LISTEN = Object.values(CHANNELS)
  .map((channel) => `listen ${channel};`)
  .join(' ');

export const MAX_WAITING_FOR_CONNECTION = 2_000;

/**
 * Planning a batch costs more than running it, so plans are generic and kept. A plan made while a
 * table was still small must not read all of it once it has grown, so only index lookups are allowed.
 */
export const SESSION_SETTINGS = `
  set search_path = mtcg;
  set plan_cache_mode = force_generic_plan;
  set enable_seqscan = off;
  set enable_mergejoin = off;
  set enable_hashjoin = off;
  set jit = off;
  set timezone = 'UTC';
  set datestyle = 'ISO';
  set extra_float_digits = 1;
  set default_transaction_isolation = 'read committed';`;
