import { expect, it, vi } from 'vitest';
import { openEmbedded } from '../../src/db/backends/embedded.js';
import { Database } from '../../src/db/database.js';
import { newStore } from '../support/stores.js';

it('the embedded store gives each call its own answer after a start that outlasts its first vacuum', async () => {
  const { storage } = await newStore('embedded');
  vi.useFakeTimers({ toFake: ['setInterval'] });
  const opening = openEmbedded(storage.dataDir);
  vi.advanceTimersToNextTimer();
  vi.useRealTimers();
  const db = new Database(await opening);
  const numbers = [1, 2, 3];
  const answers = await Promise.all(numbers.map((number) => db.query('select $1::int as number', [number])));
  await db.backend.close();
  expect(answers).toEqual(numbers.map((number) => [{ number }]));
});

it('the embedded store checkpoints by itself, which lets it reuse its write-ahead log', async () => {
  const { storage } = await newStore('embedded');
  vi.useFakeTimers({ toFake: ['setInterval'] });
  const db = new Database(await openEmbedded(storage.dataDir));
  await db.transaction((sql) => sql.query('insert into packages select from generate_series(1, 100)'));
  const [{ written }] = await db.query('select pg_current_wal_lsn()::text as written');
  vi.advanceTimersToNextTimer();
  vi.useRealTimers();
  const rows = await db.query('select redo_lsn >= $1::text::pg_lsn as covered from pg_control_checkpoint()', [
    written,
  ]);
  await db.backend.close();
  expect(rows).toEqual([{ covered: true }]);
});
