import { STATEMENT_MS } from '../lib/deadlines.js';
import { OutcomeUnknown } from '../lib/errors.js';
import type { Backend, Session, Sql } from './backends/backend.js';
import { AnswerLost } from './backends/faults.js';
import { StoreClock } from './clock.js';
import { StoreHealth } from './health.js';

const SNAPSHOT = 'begin isolation level repeatable read read only';
const UNHURRIED = `
  set local statement_timeout = 0;
  set local idle_in_transaction_session_timeout = 0;
  set local enable_seqscan = on;
  set local enable_mergejoin = on;
  set local enable_hashjoin = on`;

type Work<T> = (sql: Session) => Promise<T>;

/** Transactions, deadlines and the meaning of a lost connection, the same for both back ends. */
export class Database implements Sql {
  readonly clock = new StoreClock();
  readonly health: StoreHealth = new StoreHealth(this);

  constructor(readonly backend: Backend) {}

  /** For reading, or a write that is safe to repeat. Others go through `transaction` or `commitStatement`. */
  query<Row = never>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return this.#connected(STATEMENT_MS, (sql) => sql.query<Row>(text, values));
  }

  /** Commits if `work` returns, and rolls back if it throws. */
  transaction<T>(work: Work<T>): Promise<T> {
    return this.#between('begin', work, (sql) => committing(sql.script('commit')), STATEMENT_MS);
  }

  /** A transaction of one statement, in one round trip. */
  commitStatement<T>(statement: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#connected(STATEMENT_MS, (sql) => committing(statement(sql)));
  }

  /** Several reads that see the same moment. */
  snapshot<T>(work: Work<T>): Promise<T> {
    return this.#between(SNAPSHOT, work, (sql) => sql.script('rollback'), STATEMENT_MS);
  }

  /** For work on whole tables, such as migrations and backups: no deadline applies. */
  maintenance<T>(access: 'read' | 'write', work: Work<T>): Promise<T> {
    const begin = `${access === 'read' ? SNAPSHOT : 'begin'}; ${UNHURRIED}`;
    return this.#between(begin, work, (sql) => committing(sql.script('commit')), Number.POSITIVE_INFINITY);
  }

  #between<T>(begin: string, work: Work<T>, end: Work<void>, timeoutMs: number): Promise<T> {
    return this.#connected(timeoutMs, async (sql) => {
      try {
        await sql.script(begin);
        const result = await work(sql);
        await end(sql);
        return result;
      } catch (error) {
        // If this fails too, the session is lost, which rolls back just as well.
        await sql.script('rollback').catch(() => {});
        throw error;
      }
    });
  }

  async #connected<T>(timeoutMs: number, work: Work<T>): Promise<T> {
    const connection = await this.backend.connect(timeoutMs);
    try {
      return await work(connection);
    } catch (error) {
      this.health.noteFailure(error);
      throw error;
    } finally {
      connection.release();
    }
  }
}

function committing<T>(answer: Promise<T>): Promise<T> {
  return answer.catch((error: unknown) => {
    throw error instanceof AnswerLost ? new OutcomeUnknown(error.message) : error;
  });
}

/** The row of a statement that always returns exactly one. */
export function theRow<Row>(rows: readonly Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error('A statement that must return a row returned none.');
  return row;
}
