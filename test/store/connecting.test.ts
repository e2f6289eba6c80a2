import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { cannotOpen } from '../../src/db/backends/mistakes.js';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { freePort, runSql, startPostgres, unprivileged } from '../support/postgres.js';
import { launch, mtcg } from '../support/processes.js';
import { eventually } from '../support/rig.js';
import { newStore, onPostgres, scratchFolder } from '../support/stores.js';
import { SAMPLE_BACKUP } from './releases.js';

const isInstalled = (program) => !spawnSync(program, ['--version']).error;
const restoreTo = (url) => ['restore', SAMPLE_BACKUP, '--database-url', url];

async function expectRemedy(url, remedy) {
  const line = await complaintOf(restoreTo(url));
  expect(line).toMatch(remedy);
  expect(line).not.toContain('hush');
}

/** A folder that PostgreSQL and PgBouncer can read, whoever they run as. */
function openFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mtcg-connecting-'));
  chmodSync(folder, 0o755);
  return folder;
}

it.each([
  ['127.0.0.1:1,127.0.0.1:2/mtcg', /several hosts.*primary/],
  ['127.0.0.1,127.0.0.2/mtcg', /several hosts.*primary/],
  ['127.0.0.1:1/mtcg?sslrootcert=missing.pem', /no such file.*missing\.pem.*sslrootcert/],
  ['127.0.0.1:port/mtcg', /must look like/],
])('a URL that ends in %s gets one line with the remedy', (end, remedy) =>
  expectRemedy(`postgres://mtcg:hush@${end}`, remedy),
);

it.each(['/', '?', '#'])(
  'so does a bare %s in a password, which is not taken for the place',
  async (symbol) => {
    for (const database of ['/mtcg', ''])
      await expectRemedy(
        `postgres://mtcg:a@127.0.0.1:1${symbol}hush@127.0.0.1:1${database}`,
        /percent-encoded/,
      );
  },
);

it('so does a port that nobody listens on', async () => {
  await expectRemedy(`postgres://mtcg:hush@127.0.0.1:${await freePort()}/mtcg`, /ECONNREFUSED.*is running/);
});

it('so does an unknown host', () => {
  // Not looked up, as tests stay on loopback.
  const error = Object.assign(new Error('getaddrinfo ENOTFOUND dbb'), { code: 'ENOTFOUND' });
  expect(cannotOpen(error, 'it').message).toMatch(/ENOTFOUND dbb\. Check the host name/);
});

it('a platform without the lock, such as Alpine, is told what to use', async () => {
  const musl = join(scratchFolder(), 'musl.cjs');
  writeFileSync(
    musl,
    `const fs = require('node:fs');
     const { existsSync } = fs;
     fs.existsSync = (path) => path === '/etc/alpine-release' || existsSync(path);`,
  );
  const options = { cwd: scratchFolder(), env: { NODE_OPTIONS: `--require ${JSON.stringify(musl)}` } };
  expect(await complaintOf(['restore', SAMPLE_BACKUP], options)).toMatch(
    /musl.*Cannot find addon.*--database-url/,
  );
});

onPostgres('a connection mistake gets one line with the remedy:', () => {
  it('an unknown database', async () => {
    await expectRemedy(`${(await newStore('bare postgres')).url}_typo`, /does not exist.*createdb/);
  });

  it('TLS to a server without it', async () => {
    const { url } = await newStore('bare postgres');
    await expectRemedy(`${url}?sslmode=require`, /does not support SSL.*sslmode=disable/);
  });

  it.skipIf(!isInstalled('pgbouncer'))(
    'PgBouncer in transaction mode, while session mode works',
    async () => {
      const target = new URL((await newStore('bare postgres')).url);
      const [folder, port] = [openFolder(), await freePort()];
      const database = `host=127.0.0.1 port=${target.port} dbname=${target.pathname.slice(1)} user=postgres`;
      const settings = [
        '[databases]',
        ...['session', 'transaction'].map((mode) => `${mode} = ${database} pool_mode=${mode}`),
        '[pgbouncer]',
        'listen_addr = 127.0.0.1',
        `listen_port = ${port}`,
        'unix_socket_dir =',
        'auth_type = any',
      ];
      writeFileSync(join(folder, 'pgbouncer.ini'), settings.join('\n'));
      const { child } = launch('pgbouncer', ['pgbouncer.ini'], { ...unprivileged(), cwd: folder });
      onTestFinished(() => {
        child.kill('SIGKILL');
        rmSync(folder, { recursive: true });
      });
      const urlIn = (mode) => `postgres://postgres:hush@127.0.0.1:${port}/${mode}`;
      await eventually(() => succeeds(restoreTo(urlIn('session'))));
      await expectRemedy(urlIn('transaction'), /transaction mode.*pool_mode = session/);
    },
  );
});

onPostgres('on a server with passwords and a self-signed certificate', () => {
  let folder;
  let postgres;
  const urlOf = (user, query = '') => postgres.url.replace('postgres@', `${user}@`) + query;

  beforeAll(async () => {
    folder = openFolder();
    const [ssl_cert_file, ssl_key_file, hba_file] = ['cert', 'key', 'hba'].map((name) => join(folder, name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=db -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-out', ssl_cert_file, '-keyout', ssl_key_file], {
      stdio: 'pipe',
    });
    const { uid, gid } = unprivileged();
    if (uid !== undefined) chownSync(ssl_key_file, uid, gid);
    writeFileSync(hba_file, 'host all postgres all trust\nhost all guest all scram-sha-256\n');
    postgres = await startPostgres({ fsync: 'off', ssl: 'on', ssl_cert_file, ssl_key_file, hba_file });
    await runSql(postgres.url, `create role guest login password 'hush'`);
  });
  afterAll(async () => {
    await postgres?.remove();
    rmSync(folder, { recursive: true });
  });

  it.each([
    ['guest:hush-not', /authentication failed.*Check the user and password/],
    ['guest', /Check the user and password/],
    ['stranger:hush', /pg_hba\.conf admits/],
    ['guest:hush', /permission denied.*own the schema mtcg/],
  ])('%s gets one line with the remedy', (user, remedy) => expectRemedy(urlOf(user), remedy));

  it('sslmode=require verifies, and both of its remedies work without a warning', async () => {
    await expectRemedy(urlOf('postgres:hush', '?sslmode=require'), /self.signed.*sslrootcert=.*no-verify/);
    for (const query of [`?sslmode=require&sslrootcert=${join(folder, 'cert')}`, '?sslmode=no-verify']) {
      await runSql(postgres.url, 'drop schema if exists mtcg cascade');
      expect(await mtcg(restoreTo(urlOf('postgres', query)))).toMatchObject({ code: 0, stderr: '' });
    }
  });
});
