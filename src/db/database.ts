import { randomUUID } from 'node:crypto';
import { STATEMENT_MS } from '../lib/deadlines.js';
import { OutcomeUnknown } from '../lib/errors.js';
import type { Backend, BorrowedSession, Session, Sql, Statement } from './backends/backend.js';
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

/** A column that changes whenever rows may have changed their meaning: with a restore, or a failover that goes back in time. */
export const EPOCH =
  '(select concat(epoch, pg_postmaster_start_time(), current_database()) from store where only_row) as epoch';

type Work<T> = (sql: Session) => Promise<T>;

interface GatheredRead extends Statement {
  resolve(rows: Promise<unknown[]>): void;
  reject(error: unknown): void;
}

/** Transactions, deadlines and the meaning of a lost connection, the same for both back ends. */
export class Database implements Sql {
  /** Names this server's lease, tickets and notices. */
  readonly serverId: string = randomUUID();
  /** Whether there was no store in this place when it was opened. */
  isNew = false;
  readonly clock = new StoreClock();
  readonly health: StoreHealth = new StoreHealth(this);

  /**
   * For short reads. Those that one event brings travel together, since waking the database costs more than
   * most of them do. Each waits for those before it, so nothing slow or locking belongs here.
   */
  readonly reads: Sql = { query: (text, values) => this.#gather({ text, values }) as Promise<never[]> };
  #gathered: GatheredRead[] = [];

  constructor(readonly backend: Backend) {}

  /** For reading, or a write that is safe to repeat. Others go through `transaction` or `commitStatement`. */
  query<Row = never>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return this.#connected(STATEMENT_MS, (sql) => sql.query<Row>(text, values));
  }

  /** Commits if `work` returns, and rolls back if it throws. */
  transaction<T>(work: Work<T>): Promise<T> {
    return this.#transact('begin', work, STATEMENT_MS);
  }

  /** A transaction of one statement, in one round trip. */
  commitStatement<T>(statement: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#connected(STATEMENT_MS, (sql) => committing(statement(sql)));
  }

  /** For work on whole tables, such as migrations and backups: no deadline applies. */
  maintenance<T>(access: 'read' | 'write', work: Work<T>): Promise<T> {
    const begin = `${access === 'read' ? SNAPSHOT : 'begin'}; ${UNHURRIED}`;
    return this.#transact(begin, work, Number.POSITIVE_INFINITY);
  }

  #gather({ text, values }: Statement): Promise<unknown[]> {
    if (this.#gathered.length === 0) setImmediate(() => this.#sendGathered());
    return new Promise((resolve, reject) => this.#gathered.push({ text, values, resolve, reject }));
  }

  #sendGathered(): void {
    const reads = this.#gathered.splice(0);
    this.#connected(STATEMENT_MS, async (sql) => {
      const answers = sql.queryAll(reads);
      for (const [index, answer] of answers.entries()) reads[index]?.resolve(answer);
      await Promise.all(answers.map((answer) => answer.catch((error) => this.health.noteFailure(error))));
    }).catch((error: unknown) => {
      for (const { reject } of reads) reject(error);
    });
  }

  #transact<T>(begin: string, work: Work<T>, timeoutMs: number): Promise<T> {
    return this.#connected(timeoutMs, async (sql) => {
      try {
        await sql.script(begin);
        const result = await work(sql);
        await committing(sql.script('commit'));
        return result;
      } catch (error) {
        // If this fails too, the session is lost, which rolls back just as well.
        await sql.script('rollback').catch(() => {});
        throw error;
      }
    });
  }

  async #connected<T>(timeoutMs: number, work: (sql: BorrowedSession) => Promise<T>): Promise<T> {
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
