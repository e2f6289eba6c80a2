import pg from 'pg';
import { expect, vi } from 'vitest';
import { audit } from '../../src/db/admin/audit.js';
import { openDatabase } from '../../src/db/open.js';

const BLOCKED = `
  select count(*)::int as blocked from pg_stat_activity
  where datname = current_database() and wait_event_type = 'Lock'`;

/** Runs `work` while nobody can write to the tables. Reads and row locks still pass. */
export async function holdingBack(url, tables, work) {
  const [holder, watcher] = [new pg.Client(url), new pg.Client(url)];
  await Promise.all([holder.connect(), watcher.connect()]);
  const untilBlocked = (count) =>
    vi.waitFor(
      async () => expect((await watcher.query(BLOCKED)).rows[0].blocked).toBeGreaterThanOrEqual(count),
      { timeout: 20_000, interval: 2 },
    );
  try {
    await holder.query(
      `begin; lock table ${tables.map((table) => `mtcg.${table}`).join(', ')} in share mode`,
    );
    return await work(untilBlocked);
  } finally {
    await Promise.all([holder.end(), watcher.end()]);
  }
}

/** Fewer than the server's pool has connections, which token checks need too. */
const LINED_UP = 6;

/**
 * Makes a race certain. The first requests each run up to their first write to `tables`, in turn, and then all
 * go on together. One that took no row lock has by then read what the others are about to change.
 */
export async function race(url, requests, tables = ['players', 'cards', 'deals', 'sessions']) {
  const answers = [];
  await holdingBack(url, tables, async (untilBlocked) => {
    for (const request of requests) {
      answers.push(request());
      if (answers.length <= LINED_UP) await untilBlocked(answers.length);
    }
  });
  return Promise.all(answers);
}

export async function expectNoBreach({ storage }) {
  const db = await openDatabase(storage);
  const findings = await db.maintenance('read', audit).finally(() => db.backend.close());
  expect(findings.flatMap(({ examples }) => examples)).toEqual([]);
}
