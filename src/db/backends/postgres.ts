import pg from 'pg';
import { afterAwake, awakeMs, byDeadline } from '../../lib/awake-clock.js';
import { ABANDONED_STATEMENT_MS, CONNECT_MS, IDLE_TRANSACTION_MS } from '../../lib/deadlines.js';
import { DatabaseUnavailable, messageOf, Overloaded, UserError } from '../../lib/errors.js';
import {
  type Backend,
  type BorrowedSession,
  MAX_WAITING_FOR_CONNECTION,
  SESSION_SETTINGS,
} from './backend.js';
import { keepListening } from './listener.js';

const POOL_SIZE = 10;
const TOO_SLOW = 'it did not answer in time';

// A frozen or vanished server must not keep its locks from the others.
const SERVER_SETTINGS = `
  set idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_MS};
  set statement_timeout = ${ABANDONED_STATEMENT_MS};`;

// SQLSTATEs: lost connection, deadlock, lack of resources, shutdown or timeout, I/O, a standby.
const PASSING_FAULT = /^(08|40|53|57|58|25P03|25006|55P03)/;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

const statementNames = new Map<string, string>();

export function openPostgres(url: string): Backend {
  const place = describe(url);
  const config: pg.ClientConfig = {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_MS,
    fallback_application_name: 'mtcg',
    keepAlive: true,
    types,
  };
  const pool = new pg.Pool({ ...config, max: POOL_SIZE, idleTimeoutMillis: 60_000, onConnect: prepare });
  // The pool drops an idle connection that fails. Without a listener the event would end the process.
  pool.on('error', () => {});
  let stopListening: (() => void) | undefined;

  return {
    place,
    async connect(timeoutMs) {
      if (pool.waitingCount >= MAX_WAITING_FOR_CONNECTION) {
        throw new Overloaded('Too many requests are waiting for the database.');
      }
      const dueMs = awakeMs() + timeoutMs;
      const connecting = pool.connect();
      const client = await byDeadline(connecting, dueMs, () => new Error(TOO_SLOW)).catch(
        (error: unknown) => {
          connecting.then(
            (late) => late.release(),
            () => {},
          );
          throw new DatabaseUnavailable(messageOf(error));
        },
      );
      return lend(client, dueMs - awakeMs());
    },
    listen(onNotice) {
      stopListening = keepListening(config, onNotice);
    },
    async close() {
      stopListening?.();
      await pool.end();
    },
  };
}

async function prepare(client: pg.ClientBase): Promise<void> {
  // A failure reaches the caller through its query.
  client.on('error', () => {});
  const settings = { text: SESSION_SETTINGS + SERVER_SETTINGS, query_timeout: CONNECT_MS };
  await client.query(settings);
}

function lend(client: pg.PoolClient, timeoutMs: number): BorrowedSession {
  let loss: DatabaseUnavailable | undefined;
  // Destroying the connection also fails the query that waits on it.
  const drop = (reason: string): DatabaseUnavailable => {
    if (!loss) client.release(true);
    loss ??= new DatabaseUnavailable(reason);
    return loss;
  };
  const cancelTimeout = afterAwake(timeoutMs, () => drop(TOO_SLOW));

  async function run(query: pg.QueryConfig): Promise<pg.QueryResult> {
    if (loss) throw loss;
    try {
      return await client.query(query);
    } catch (error) {
      if (error instanceof pg.DatabaseError && !PASSING_FAULT.test(error.code ?? '')) throw error;
      throw drop(messageOf(error));
    }
  }

  return {
    query: async (text, values) =>
      (await run({ name: nameOf(text), text, values: values as unknown[] })).rows,
    script: async (text) => void (await run({ text })),
    release() {
      cancelTimeout();
      if (!loss) client.release();
    },
  };
}

/** Statement texts are constants, so there are only as many names as the code has statements. */
function nameOf(text: string): string {
  let name = statementNames.get(text);
  if (!name) {
    name = `mtcg${statementNames.size}`;
    statementNames.set(text, name);
  }
  return name;
}

function describe(url: string): string {
  try {
    if (!/^(postgres(ql)?|socket):/.test(url)) throw new Error('unknown scheme');
    const { host, port, database } = new pg.Client(url);
    return `PostgreSQL at ${host}:${port}/${database}`;
  } catch {
    throw new UserError('The database URL must look like postgres://user:password@host:5432/database.');
  }
}
