import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const DEBIAN_FOLDER = '/usr/lib/postgresql';
const INITDB = process.platform === 'win32' ? 'initdb.exe' : 'initdb';

/** The folder of PostgreSQL's programs, if this machine has them. `MTCG_TEST_POSTGRES` names one, or `none`. */
export function findPostgres() {
  const debian = existsSync(DEBIAN_FOLDER)
    ? readdirSync(DEBIAN_FOLDER).filter((major) => Number(major) >= 15)
    : [];
  const named = process.env.MTCG_TEST_POSTGRES;
  const folders = named
    ? [named]
    : [
        ...(process.env.PATH ?? '').split(delimiter),
        ...debian.map((major) => join(DEBIAN_FOLDER, major, 'bin')),
      ];
  // A client-only install may have initdb without the server.
  return folders.find((folder) =>
    [INITDB, INITDB.replace('initdb', 'postgres')].every((name) => existsSync(join(folder, name))),
  );
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

const inOurSchema = (url) => ({ connectionString: url, options: '-c search_path=mtcg' });

/** Like `runSql`, but statements in quick succession share a connection, since each new one costs a process. */
export function sqlOn(url) {
  const pool = new pg.Pool({ ...inOurSchema(url), idleTimeoutMillis: 200 }).on('error', () => {});
  return async (text, values = []) => (await pool.query(text, values)).rows;
}

/** Runs one statement on a connection of its own, with our schema on the search path. */
export async function runSql(url, text, values = []) {
  const client = new pg.Client(inOurSchema(url));
  client.on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL refuses to run as root. */
export function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** A throwaway PostgreSQL on a free loopback port, with its default durability unless `settings` say otherwise. */
export async function startPostgres(settings = {}) {
  const programs = findPostgres();
  if (!programs) throw new Error("PostgreSQL's programs (initdb and postgres) are not on this machine.");
  const folder = mkdtempSync(join(tmpdir(), 'mtcg-postgres-'));
  const options = { ...unprivileged(), cwd: folder };
  if (options.uid !== undefined) chownSync(folder, options.uid, options.gid);
  const initdb = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'];
  execFileSync(join(programs, 'initdb'), initdb, { ...options, stdio: 'pipe' });

  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  let child;

  async function start() {
    child = spawn(join(programs, 'postgres'), ['-D', folder, ...flags], { ...options, stdio: 'ignore' });
    for (let tries = 0; ; tries++) {
      try {
        return void (await runSql(url, 'select'));
      } catch (error) {
        if (tries > 1200 || child.exitCode !== null) throw error;
        await sleep(50);
      }
    }
  }

  /** `fast` is an orderly stop. `immediate` is a crash, and the next start replays the log. */
  async function stop(mode = 'fast') {
    if (child.exitCode !== null || child.signalCode !== null) return;
    if (process.platform === 'win32') spawn(join(programs, 'pg_ctl'), ['stop', '-D', folder, '-m', mode]);
    else child.kill(mode === 'fast' ? 'SIGINT' : 'SIGQUIT');
    await once(child, 'exit');
  }

  async function remove() {
    await stop('immediate');
    await rm(folder, { recursive: true, force: true });
  }

  await start();
  return { url, port, start, stop, remove };
}

let databases = 0;

/** The URL of a new database beside the one at `url`. It is empty, or a copy of the one at `templateUrl`. */
export async function createDatabase(url, templateUrl = undefined) {
  const name = `mtcg_${process.pid}_${Date.now()}_${databases++}`;
  await runSql(url, `create database ${name} template ${templateUrl?.split('/').at(-1) ?? 'template1'}`);
  return url.replace(/[^/]*$/, name);
}

export function dropDatabase(url, databaseUrl) {
  return runSql(url, `drop database if exists ${databaseUrl.split('/').at(-1)} with (force)`);
}
