import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openEmbedded } from '../../src/db/backends/embedded.js';
import { Database } from '../../src/db/database.js';
import { DatabaseUnavailable, OutcomeUnknown } from '../../src/lib/errors.js';
import { client, outcome, register } from '../support/client.js';
import { recordingLog } from '../support/log.js';
import { spawnServer } from '../support/processes.js';
import { eventually } from '../support/rig.js';
import { serve } from '../support/servers.js';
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

async function embedded(options = {}) {
  const { log, lines } = recordingLog();
  const { storage } = await newStore('embedded');
  const db = new Database(await openEmbedded(storage.dataDir, { log, ...options }));
  onTestFinished(() => db.backend.close());
  return { db, lines, dataDir: storage.dataDir };
}

const addPackage = (sql) => sql.query('insert into packages default values');
const packagesIn = async (db) => (await db.query('select count(*) from packages'))[0].count;

it('a slow statement fails at its timeout and is rolled back, and the thread is kept', async () => {
  const { db, lines } = await embedded();
  const session = await db.backend.connect(500);
  await session.script('begin');
  await addPackage(session);
  await expect(session.query('select pg_sleep(2)')).rejects.toThrow('did not answer in time');
  await expect(session.script('commit')).rejects.toThrow(DatabaseUnavailable);
  session.release();
  expect(await packagesIn(db)).toBe(0);
  expect(lines).toEqual([]);
});

it('a statement that never ends costs the thread, and nothing that was committed', async () => {
  const { db, lines } = await embedded({ stuckAfterMs: 100 });
  await db.maintenance('write', async (sql) => {
    await addPackage(sql);
    await sql.query('select pg_sleep(0.5)');
  });
  const endless = db.commitStatement((sql) => sql.query('do $$ begin loop end loop; end $$'));
  await expect(endless).rejects.toThrow(OutcomeUnknown);
  await eventually(() => expect(lines).toContain('the embedded store works again'));
  // A chore that waited behind the statement fails too.
  expect(lines.filter((line) => !/vacuum|checkpoint/.test(line))).toEqual([
    'the embedded store failed: a statement never ended',
    'the embedded store works again',
  ]);
  expect(await packagesIn(db)).toBe(1);
});

it('a store that cannot be reopened says why, keeps its folder locked, and keeps trying', async () => {
  const { db, lines, dataDir } = await embedded();
  await db.transaction(addPackage);
  const control = join(dataDir, 'postgres', 'global', 'pg_control');
  renameSync(control, `${control}.away`);
  await expect(db.query('checkpoint')).rejects.toThrow('pg_control');
  await eventually(() => expect(lines.at(-1)).toMatch(/^reopening the embedded store failed: .*pg_control/));
  await expect(db.health.check()).rejects.toThrow('it is reopening');
  await expect(openEmbedded(dataDir)).rejects.toThrow('in use');
  renameSync(`${control}.away`, control);
  await eventually(() => db.health.check());
  expect(await packagesIn(db)).toBe(1);
});

it('a chore that keeps failing is logged once, and so is its recovery', async () => {
  vi.useFakeTimers({ toFake: ['setInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { db, lines } = await embedded();
  // A vacuum cannot run in the transaction that this leaves open.
  await db.query('begin');
  for (const statement of ['select', 'rollback', 'select']) {
    vi.advanceTimersToNextTimer();
    await Promise.allSettled([db.query(statement)]);
  }
  expect(lines.filter((line) => line.includes("'s vacuum"))).toEqual([
    expect.stringMatching(/failed: VACUUM cannot run/),
    "the embedded store's vacuum works again",
  ]);
});

it('a store in memory that dies tells its owner, and never comes back empty', async () => {
  // The store's thread is the last that a server starts.
  let thread;
  const remember = (started) => {
    thread = started;
  };
  process.on('worker', remember);
  const onLost = vi.fn();
  const server = await serve({ storage: { ephemeral: true, onLost } }, { workers: 1 });
  process.off('worker', remember);
  onTestFinished(() => server.close());
  const player = await register(server.url);

  await thread.terminate();
  await eventually(() => expect(onLost).toHaveBeenCalledOnce());
  expect(await outcome(player.get('/stats'))).toBe('503 database_unavailable');
  expect(await outcome(client(server.url).get('/health'))).toBe('503 database_unavailable');
});

it.skipIf(process.platform === 'win32')(
  'mtcg serve exits with one line if its store in memory dies',
  async () => {
    const killer = `let last; process.on('worker', (thread) => { last = thread; }).on('SIGUSR2', () => last.terminate());`;
    const nodeFlags = ['--import', `data:text/javascript,${encodeURIComponent(killer)}`];
    const server = await spawnServer(['--ephemeral', '--workers', '1'], { nodeFlags });
    onTestFinished(async () => void (await server.stop('SIGKILL')));
    expect(await server.stop('SIGUSR2')).toBe(1);
    expect(server.output.stderr.split('\n').slice(1)).toEqual([
      'error: The store in memory has failed, and its data is lost: its thread ended',
      '',
    ]);
  },
);
