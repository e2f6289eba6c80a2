import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { packageFile } from '../../src/lib/package-file.js';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { logIn, ok, register, stock } from '../support/client.js';
import { runSql } from '../support/postgres.js';
import { launchMtcg } from '../support/processes.js';
import { ADMIN_PASSWORD, SECURE, serve } from '../support/servers.js';
import { newStore, onBothBackends, onPostgres, scratchFolder } from '../support/stores.js';
import { SAMPLE_BACKUP, tablesIn } from './releases.js';

const whole = readFileSync(SAMPLE_BACKUP, 'utf8');
const lines = whole.split(/(?<=\n)/);

function fileWith(text) {
  const file = join(scratchFolder(), 'backup.jsonl');
  writeFileSync(file, text);
  return file;
}

/** The sample, changed, under a checksum that fits. */
function resealed(from, to) {
  const body = lines.slice(0, -1).join('').replace(from, to);
  return fileWith(`${body}${JSON.stringify({ sha256: createHash('sha256').update(body).digest('hex') })}\n`);
}

describe('restore, before it makes a store, refuses', () => {
  it.each([
    ['a file cut between rows', lines.slice(0, 9).join(''), 'cut off'],
    ['a file cut inside a row', whole.slice(0, whole.length / 2), 'cut off'],
    ['a file without its last line', lines.slice(0, -1).join(''), 'cut off'],
    ['a changed row', whole.replace('"elo":100', '"elo":900'), 'checksum does not match'],
    ['an empty file', '', 'not an mtcg backup'],
    ['a file of one endless line', 'x'.repeat(22_000_000), 'Cannot read'],
    ["a newer release's file", whole.replace(/"schema":\d+/, '"schema":999'), 'newer mtcg'],
  ])('%s', async (_what, text, reason) => {
    const dataDir = join(scratchFolder(), 'data');
    expect(await complaintOf(['restore', fileWith(text), '--data-dir', dataDir])).toContain(reason);
    expect(existsSync(dataDir)).toBe(false);
  });

  it('a file that is not there', async () => {
    const line = await complaintOf(['restore', 'missing.jsonl'], { cwd: scratchFolder() });
    expect(line).toBe('error: Cannot read missing.jsonl: no such file or directory.\n');
  });
});

function expectSamplesIn(backup) {
  expect(tablesIn(backup)).toMatchObject(tablesIn(SAMPLE_BACKUP));
}

onBothBackends('restore', (backend) => {
  it('is all or nothing, and fills only an empty store', async () => {
    const { flags } = await newStore(backend);
    const badLastTable = resealed(/"first_elo_after":-?\d+/, '"first_elo_after": null');
    expect(await complaintOf(['restore', badLastTable, ...flags])).toMatch(/battles.*Nothing was changed/);
    // With the line ends of an editor on Windows. It would be refused if the first try had left a row.
    await succeeds(['restore', fileWith(whole.replaceAll('\n', '\r\n')), ...flags]);
    expect(await complaintOf(['restore', SAMPLE_BACKUP, ...flags])).toContain('not empty');

    const after = join(scratchFolder(), 'after.jsonl');
    await succeeds(['backup', after, ...flags]);
    expectSamplesIn(after);
    if (process.platform !== 'win32') expect(statSync(after).mode & 0o777).toBe(0o600);
  }, 180_000);
});

onPostgres('restore after a secure start', () => {
  async function startedStore(asAdmin = async () => {}) {
    const store = await newStore('postgres');
    const server = await serve(store, { ...SECURE, workers: 1 });
    await asAdmin(await logIn(server.url, 'admin', ADMIN_PASSWORD));
    await server.close();
    return store;
  }

  it('replaces the admin that the server made, who can still log in', async () => {
    const store = await startedStore();
    await succeeds(['restore', SAMPLE_BACKUP, ...store.flags]);
    const after = join(scratchFolder(), 'after.jsonl');
    await succeeds(['backup', after, ...store.flags]);
    expectSamplesIn(after);

    await expect(serve(store, { workers: 1 })).rejects.toThrow('served with secure tokens');
    const server = await serve(store, { ...SECURE, workers: 1 });
    onTestFinished(() => server.close());
    await stock(await logIn(server.url, 'admin', ADMIN_PASSWORD));
  });

  it.each([
    ['a profile', (admin) => ok(admin.put('/users/admin', { Bio: 'mine' }))],
    ['a package', (admin) => stock(admin)],
    ['coins', (admin) => ok(admin.post('/transactions/coins', { Username: 'admin', Amount: 5 }))],
    ['a player', (admin) => register(admin.url)],
  ])('is refused once there is %s', async (_what, act) => {
    const { flags } = await startedStore(act);
    expect(await complaintOf(['restore', SAMPLE_BACKUP, ...flags])).toContain('not empty');
  });
});

describe('backup refuses, and leaves no file,', () => {
  it.each([
    ['a name in use', 'kept', 'exists already'],
    ['a folder that is not there', join('nowhere', 'new'), 'new: no such file or directory.'],
    ['a store that is not there', 'new', 'There is no mtcg store'],
  ])('%s', async (_what, file, reason) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'kept'), 'precious');
    expect(await complaintOf(['backup', file], { cwd })).toContain(reason);
    expect(readdirSync(cwd)).toEqual(['kept']);
    expect(readFileSync(join(cwd, 'kept'), 'utf8')).toBe('precious');
  });
});

onPostgres('an interrupted backup', () => {
  it.skipIf(process.platform === 'win32')('leaves no file', async () => {
    const { flags, url, storage } = await newStore('postgres');
    await (await openDatabase(storage)).backend.close();
    const blocker = new pg.Client(url);
    await blocker.connect();
    onTestFinished(() => blocker.end());
    await blocker.query('begin; lock table mtcg.battles');

    const cwd = scratchFolder();
    const { child, ended } = launchMtcg(['backup', 'new', ...flags], { cwd });
    await vi.waitFor(() => expect(readdirSync(cwd)).toHaveLength(1), { timeout: 60_000 });
    child.kill('SIGINT');
    expect(await ended).toBe(130);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

const FROM_THE_FUTURE = `insert into migrations (file) values ('999-future.sql')`;

onBothBackends('a store from a newer release', (backend) => {
  it('is not served', async () => {
    const { flags, storage } = await newStore(backend);
    const db = await openDatabase(storage);
    await db.transaction((sql) => sql.query(FROM_THE_FUTURE));
    await db.backend.close();
    expect(await complaintOf(['serve', '--port', '0', ...flags])).toContain('written by a newer mtcg');
  });
});

onPostgres('a store from a newer release', () => {
  it('is left untouched by every command', async () => {
    const { flags, url } = await newStore('postgres');
    await succeeds(['restore', SAMPLE_BACKUP, ...flags]);
    await runSql(url, FROM_THE_FUTURE);
    // An ordinary start would put this row back.
    await runSql(url, `delete from games where name = 'war'`);
    const contents = () => runSql(url, `select schema_to_xml('mtcg', true, false, '')::text`);
    const before = await contents();
    for (const command of [
      ['serve', '--port', '0'],
      ['reset', '--yes'],
      ['restore', SAMPLE_BACKUP],
      ['backup', join(scratchFolder(), 'new')],
      ['audit'],
    ]) {
      expect(await complaintOf([...command, ...flags])).toContain('written by a newer mtcg');
    }
    expect(await contents()).toEqual(before);
  });
});

onPostgres('a store of an earlier release', () => {
  it('is not migrated while one of its servers holds a lease', async () => {
    const { url, storage } = await newStore('bare postgres');
    await runSql(url, 'create schema mtcg; create table mtcg.migrations (file text primary key)');
    const folder = packageFile('src/db/migrations');
    for (const file of readdirSync(folder).sort().slice(0, 11))
      await runSql(
        url,
        `${readFileSync(join(folder, file), 'utf8')}; insert into migrations values ('${file}')`,
      );
    await runSql(url, `insert into servers values (gen_random_uuid(), now() + interval '1 hour')`);
    await expect(openDatabase(storage)).rejects.toThrow('A server of an earlier release is using this store');
    expect(await runSql(url, 'select from migrations')).toHaveLength(11);

    await runSql(url, 'update servers set lease_until = now()');
    await (await openDatabase(storage)).backend.close();
    expect(await runSql(url, 'select from migrations')).toHaveLength(readdirSync(folder).length);
  });
});
