import pg from 'pg';
import { afterAwake } from '../../lib/awake-clock.js';
import { DatabaseUnavailable, messageOf } from '../../lib/errors.js';
import type { FaultLog } from '../../lib/fault-log.js';
import type { BorrowedSession, Sql } from './backend.js';
import { AnswerLost, storeFaultOf, TOO_SLOW } from './faults.js';
import { USE_SESSION_MODE } from './mistakes.js';
import { cancelStatement } from './postgres-process.js';

/** Why a connection must not be used again, when it was not a statement that said so. */
const defects = new WeakMap<pg.ClientBase, string>();

const statementNames = new Map<string, string>();

/** Call it once for each new connection. */
export function watchForDefects(client: pg.ClientBase): void {
  client.on('error', (error) => defects.has(client) || defects.set(client, messageOf(error)));
  client.on('notice', ({ routine, message = '' }) => {
    // Someone cancelled a commit's wait for the standby. Success follows, though a failover could undo it.
    if (routine === 'SyncRepWaitForLSN') defects.set(client, message);
  });
}

/** Lends a pooled connection for `timeoutMs`. After a fault it is closed, which rolls back what is open. */
export function lend(client: pg.PoolClient, timeoutMs: number, cancels: FaultLog): BorrowedSession {
  let loss: string | undefined;
  /** For each statement that has no answer yet, the function that rejects it. */
  const abandons = new Set<(error: Error) => void>();
  const { stream } = client.connection;

  function close(): void {
    client.release(true);
    // With pipelining, the driver would wait for the answers, which may never come.
    if (abandons.size > 0) stream.destroy();
  }

  function drop(fault: DatabaseUnavailable): DatabaseUnavailable {
    if (loss === undefined) close();
    loss ??= fault.message;
    return fault;
  }

  const cancelTimeout = afterAwake(timeoutMs, () => {
    if (abandons.size === 0) return void drop(new DatabaseUnavailable(TOO_SLOW));
    loss = TOO_SLOW;
    for (const abandon of abandons) abandon(new AnswerLost(TOO_SLOW));
    // In this order, because a pooler forgets the key of a client that has left.
    void cancels.watch(cancelStatement(client)).then(close);
  });

  function run(query: pg.QueryConfig): Promise<pg.QueryResult> {
    return new Promise((resolve, reject) => {
      const earlierFault = loss ?? defects.get(client);
      if (earlierFault !== undefined) return reject(drop(new DatabaseUnavailable(earlierFault)));
      abandons.add(reject);
      client.query(query, (error, result) => {
        abandons.delete(reject);
        if (!error) {
          const defect = defects.get(client);
          return defect === undefined ? resolve(result) : reject(drop(new AnswerLost(defect)));
        }
        const fault = faultOf(error);
        reject(fault ? drop(fault) : error);
      });
    });
  }

  const query: Sql['query'] = async (text, values) =>
    (await run({ name: nameOf(text), text, values: values as unknown[] })).rows;

  return {
    query,
    queryAll(statements) {
      stream.cork();
      const answers = statements.map(({ text, values }) => query(text, values));
      stream.uncork();
      return answers;
    },
    async script(text) {
      await run({ text });
    },
    release() {
      cancelTimeout();
      if (loss === undefined) client.release();
    },
  };
}

function faultOf(error: Error): DatabaseUnavailable | undefined {
  if (!(error instanceof pg.DatabaseError)) return new AnswerLost(messageOf(error));
  // A prepared statement is missing, or there already. A busy pooler can pass the check at the start.
  if (error.code === '26000' || error.code === '42P05') return new DatabaseUnavailable(USE_SESSION_MODE);
  return storeFaultOf(error);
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
