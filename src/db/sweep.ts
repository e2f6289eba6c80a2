import type { Logger } from 'pino';
import { FaultLog } from '../lib/fault-log.js';
import type { Sql } from './backends/backend.js';
import type { Database } from './database.js';

const SWEEP_EVERY_MS = 60_000;

/** Deletes rows that have outlived their use, until the returned function is called. */
export function keepSweeping(db: Database, log: Logger): () => void {
  const faults = new FaultLog(log, 'the sweep of expired rows');
  const timer = setInterval(() => faults.watch(db.transaction(sweepExpired)), SWEEP_EVERY_MS);
  return () => clearInterval(timer);
}

async function sweepExpired(sql: Sql): Promise<void> {
  for (const table of ['sessions', 'attempts', 'idempotency_keys']) {
    await sql.query(
      `delete from ${table} where ctid = any(array(
         select ctid from ${table} where expires_at < now() limit 50000 for update skip locked))`,
    );
  }
  await sql.query(`delete from servers where lease_until < now() - interval '15 minutes'`);
}
