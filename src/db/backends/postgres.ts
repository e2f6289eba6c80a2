import pg from 'pg';
import type { Logger } from 'pino';
import { awakeMs, byDeadline } from '../../lib/awake-clock.js';
import { ABANDONED_STATEMENT_MS, CONNECT_MS, IDLE_TRANSACTION_MS } from '../../lib/deadlines.js';
import { DatabaseUnavailable, messageOf, Overloaded } from '../../lib/errors.js';
import { FaultLog } from '../../lib/fault-log.js';
import { type Backend, MAX_WAITING_FOR_CONNECTION, SESSION_SETTINGS } from './backend.js';
import { TOO_SLOW } from './faults.js';
import { keepListening } from './listener.js';
import { cannotOpen } from './mistakes.js';
import { lend, watchForDefects } from './postgres-loan.js';
import { refuseSharedSessions } from './postgres-process.js';
import { readUrl } from './postgres-url.js';

const POOL_SIZE = 10;

// A frozen or vanished server must not keep its locks from the others.
// Only a warning tells that a commit has not reached the standby.
const SERVER_SETTINGS = `
  set idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_MS};
  set statement_timeout = ${ABANDONED_STATEMENT_MS};
  set client_min_messages = warning;`;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

export async function openPostgres(url: string, log?: Logger): Promise<Backend> {
  const { connectionString, place } = readUrl(url);
  const config: pg.ClientConfig = {
    connectionString,
    connectionTimeoutMillis: CONNECT_MS,
    fallback_application_name: 'mtcg',
    keepAlive: true,
    types,
  };
  await refuseSharedSessions(config).catch((error: unknown) => {
    throw cannotOpen(error, place);
  });
  const pool = new pg.Pool({
    ...config,
    pipeline: true,
    max: POOL_SIZE,
    idleTimeoutMillis: 60_000,
    onConnect: prepare,
  });
  // The pool drops an idle connection that fails, and makes another when it needs one.
  const idling = new FaultLog(log, 'an idle database connection');
  pool.on('error', (error) => idling.failed(error)).on('connect', () => idling.worked());
  const cancels = new FaultLog(log, 'cancelling a late statement');
  const listeners = new Map<string, (text: string) => void>();
  let stopListening: (() => void) | undefined;

  return {
    place,
    isShareable: true,
    async connect(timeoutMs) {
      if (pool.waitingCount >= MAX_WAITING_FOR_CONNECTION) {
        throw new Overloaded('Too many requests are waiting for the database.');
      }
      const dueMs = awakeMs() + timeoutMs;
      const connecting = pool.connect();
      const client = await byDeadline(connecting, dueMs, () => new Error(TOO_SLOW)).catch(
        (error: unknown) => {
          // The caller is told below, whatever becomes of this try.
          connecting.then(
            (late) => late.release(),
            () => {},
          );
          throw new DatabaseUnavailable(messageOf(error));
        },
      );
      return lend(client, dueMs - awakeMs(), cancels);
    },
    listen(channel, onNotice) {
      listeners.set(channel, onNotice);
      stopListening ??= keepListening(config, new FaultLog(log, 'listening for other servers'), listeners);
    },
    async close() {
      stopListening?.();
      await pool.end();
    },
  };
}

async function prepare(client: pg.ClientBase): Promise<void> {
  watchForDefects(client);
  const settings = { text: SESSION_SETTINGS + SERVER_SETTINGS, query_timeout: CONNECT_MS };
  await client.query(settings);
}
