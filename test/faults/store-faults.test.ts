import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lockTables } from '../../src/db/admin/store.js';
import { keepSweeping } from '../../src/db/admin/sweep.js';
import { AnswerLost, storeFaultOf } from '../../src/db/backends/faults.js';
import { openDatabase } from '../../src/db/open.js';
import { DatabaseUnavailable, OutcomeUnknown } from '../../src/lib/errors.js';
import { FaultLog } from '../../src/lib/fault-log.js';
import { ok, outcome } from '../support/client.js';
import { recordingLog } from '../support/log.js';
import { runSql, startPostgres } from '../support/postgres.js';
import { enrol, eventually, expectBattle, rig, times } from '../support/rig.js';
import { newStore, onBothBackends, onPostgres } from '../support/stores.js';

const OTHERS = 'pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()';
const addPackage = (sql) => sql.query('insert into packages default values');

async function opened(storage) {
  const { log, lines } = recordingLog();
  const db = await openDatabase(storage, { log });
  onTestFinished(() => db.backend.close());
  return { db, log, lines };
}

describe('a lack of space', () => {
  it.each([
    ['ERROR', false],
    ['PANIC', true],
  ])('as %s leaves the outcome open: %s', (severity, isOpen) => {
    expect(storeFaultOf({ message: '', code: '53100', severity }) instanceof AnswerLost).toBe(isOpen);
  });
});

onBothBackends('the store', (backend) => {
  it('calls a commit unknown only if the error does not prove a rollback', async () => {
    const { db } = await opened((await newStore(backend)).storage);
    const failWith = (code) =>
      db.commitStatement((sql) => sql.query(`do $$ begin raise sqlstate '${code}'; end $$`));
    for (const code of ['25006', '40001', '40P01', '53100', '53200', '55P03', '58030']) {
      await expect(failWith(code), code).rejects.toThrow(DatabaseUnavailable);
    }
    for (const code of ['08006', '40003', '57014', '57P01']) {
      await expect(failWith(code), code).rejects.toThrow(OutcomeUnknown);
    }
    for (const code of ['23505', '0A000']) {
      expect((await failWith(code).catch((error) => error)).constructor.name).not.toMatch(
        /Unavailable|Unknown/,
      );
    }
  });

  it('answers a flood of health checks with one write', async () => {
    const { db } = await opened((await newStore(backend)).storage);
    const connect = vi.spyOn(db.backend, 'connect');
    const lastLocker = () => db.query('select xmax::text from store');
    await times(1_000, () => db.health.check());
    expect(connect).toHaveBeenCalledOnce();

    const locker = await lastLocker();
    connect.mockClear();
    await eventually(async () => {
      await db.health.check();
      expect(connect).toHaveBeenCalledTimes(2);
    });
    expect(await lastLocker()).toEqual(locker);
  });

  it('throws if it loses every deadlock over its tables', async () => {
    const { db } = await opened((await newStore(backend)).storage);
    const losing = db.maintenance('write', (sql) => lockTables(sql, 'players; raise deadlock_detected'));
    await expect(losing).rejects.toThrow('keep the tables locked');
  });

  it('logs a failing sweep once, and its recovery', async () => {
    const { db, log, lines } = await opened((await newStore(backend)).storage);
    const sweeps = vi.spyOn(FaultLog.prototype, 'watch');
    onTestFinished(() => sweeps.mockRestore());
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const stop = keepSweeping(db, log);
    async function sweep() {
      await vi.advanceTimersToNextTimerAsync();
      await sweeps.mock.results.at(-1).value;
    }
    await db.query('alter table attempts rename to hidden');
    await sweep();
    await sweep();
    await db.query('alter table hidden rename to attempts');
    await sweep();
    stop();
    expect(lines).toEqual([
      'the sweep of expired rows failed: relation "attempts" does not exist',
      'the sweep of expired rows works again',
    ]);
  });

  it('sweeps on until no expired key is left, and spares the others', async () => {
    const { db, log } = await opened((await newStore(backend)).storage);
    await db.query(`insert into idempotency_keys (player_id, key, fingerprint, expires_at)
      select 1, n, '', now() + interval '1 hour' * sign(5.5 - n) from generate_series(1, 60000) n`);
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(keepSweeping(db, log));
    vi.advanceTimersToNextTimer();
    vi.useRealTimers();
    await eventually(async () =>
      expect(await db.query('select count(*) from idempotency_keys')).toEqual([{ count: 5 }]),
    );
  });
});

onPostgres('PostgreSQL', () => {
  it('that is read-only refuses plainly, is unhealthy, and recovers', async (test) => {
    const { serve, sql, store } = await rig(test);
    const [admin, red, blue] = await enrol((await serve()).url, 2);
    const { db } = await opened(store.storage);
    await ok(red.get('/health'));
    const setReadOnly = (value) =>
      runSql(
        store.url.replace(/[^/]*$/, 'postgres'),
        `alter database ${store.url.split('/').at(-1)} set default_transaction_read_only = ${value}`,
      );
    await setReadOnly('on');
    await sql(`select pg_terminate_backend(pid, 5000) from ${OTHERS}`);

    await eventually(() => expect(db.commitStatement(addPackage)).rejects.toThrow('read-only'));
    await expect(db.commitStatement(addPackage)).rejects.toThrow(DatabaseUnavailable);
    await eventually(() => ok(red.get('/stats')));
    await eventually(async () => expect(await outcome(red.get('/health'))).toBe('503 database_unavailable'));
    expect(await outcome(admin.put('/users/admin', { Bio: 'new' }))).toBe('503 database_unavailable');
    const battles = await times(20, (index) => outcome((index % 2 ? red : blue).post('/battles')));
    expect(battles).toEqual(Array(20).fill('503 database_unavailable'));

    await setReadOnly('off');
    await eventually(() => ok(red.get('/health')));
    await sql(`select pg_terminate_backend(pid, 5000) from ${OTHERS}`);
    await eventually(() => expectBattle(red, blue));
  });

  it('that has lost its synchronous standby keeps no backend waiting, and confirms nothing', async () => {
    const { url, remove } = await startPostgres({ fsync: 'off' });
    const { db } = await opened({ databaseUrl: url }).finally(() => onTestFinished(remove));
    const WAITING = `pg_stat_activity where wait_event = 'SyncRep'`;
    const untilWaiting = (count) =>
      eventually(async () => expect(await runSql(url, `select from ${WAITING}`)).toHaveLength(count));
    async function setStandby(name) {
      await runSql(url, `alter system set synchronous_standby_names = '${name}'`);
      await runSql(url, 'select pg_reload_conf()');
    }
    await setStandby('gone');
    await eventually(() => expect(db.health.check()).rejects.toThrow('did not answer in time'));
    await times(6, (index) =>
      expect(index % 2 ? db.transaction(addPackage) : db.commitStatement(addPackage)).rejects.toThrow(
        OutcomeUnknown,
      ),
    );
    await untilWaiting(0);

    for (const [signal, reason] of [
      ['pg_cancel_backend', 'synchronous replication'],
      ['pg_terminate_backend', 'terminat'],
    ]) {
      const failure = db.transaction(addPackage).catch((error) => error);
      await untilWaiting(1);
      await runSql(url, `select ${signal}(pid) from ${WAITING}`);
      expect(await failure).toBeInstanceOf(OutcomeUnknown);
      expect((await failure).message).toContain(reason);
    }

    await setStandby('');
    await eventually(() => db.health.check());
  });

  it('that has run out of space is unhealthy until a table can grow again', async () => {
    const { db } = await opened((await newStore('postgres')).storage);
    await db.health.check();
    await db.maintenance('write', (sql) =>
      sql.script(`create function no_room() returns event_trigger language plpgsql as $$ begin raise disk_full; end $$;
        create event trigger no_room on ddl_command_start when tag in ('CREATE TABLE AS') execute function no_room()`),
    );
    await expect(db.query('do $$ begin raise disk_full; end $$')).rejects.toThrow(DatabaseUnavailable);
    await eventually(() => expect(db.health.check()).rejects.toThrow('disk_full'));
    await db.query('drop event trigger no_room');
    await eventually(() => db.health.check());
  });

  it('that ends a session before its commit is sent has plainly refused', async (test) => {
    const { store, sql, count } = await rig(test);
    const { db } = await opened(store.storage);
    const committing = db.transaction(async (session) => {
      await addPackage(session);
      await sql(`select pg_terminate_backend(pid, 5000) from ${OTHERS}`);
    });
    await expect(committing).rejects.toThrow(DatabaseUnavailable);
    expect(await count('packages')).toBe(0);
  });

  it('that drops its idle and listening connections has each logged once, with the recovery', async (test) => {
    const through = await (await rig(test)).proxy();
    const { db, lines } = await opened({ databaseUrl: through.url.replace('@', ':hush@') });
    await times(3, () => db.query('select'));
    await new Promise((resolve) => db.backend.listen('mtcg_tickets', resolve));
    through.down();
    await eventually(() => expect(lines).toHaveLength(2));
    through.up();
    await eventually(() => db.query('select'));
    await eventually(() => expect(lines).toHaveLength(4));
    expect(lines.map((line) => line.split(':')[0]).sort()).toEqual([
      'an idle database connection failed',
      'an idle database connection works again',
      'listening for other servers failed',
      'listening for other servers works again',
    ]);
    expect(lines.join()).not.toContain('hush');
  });
});
