import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { complaintOf } from '../cli/outcomes.js';
import { register } from '../support/client.js';
import { mtcg, spawnServer } from '../support/processes.js';
import { newStore, scratchFolder } from '../support/stores.js';

const openAndClose = async (storage) => (await openDatabase(storage)).backend.close();
const modeOf = (...path) => statSync(join(...path)).mode & 0o777;
const untrackedIn = (cwd) =>
  execFileSync('sh', ['-c', 'git init -q && git status --porcelain --untracked-files=all'], {
    cwd,
    encoding: 'utf8',
  });

/** Has every Node process and thread note its `fsync` and `rename` calls, and its first write to a cluster, in a file, which `calls` reads. */
function watchSyncs() {
  const folder = scratchFolder();
  const [probe, log] = [join(folder, 'probe.cjs'), join(folder, 'calls')];
  writeFileSync(
    probe,
    `const fs = require('node:fs');
     const note = (line) => fs.appendFileSync(${JSON.stringify(log)}, line + '\\n');
     const { fsyncSync, renameSync, writeSync } = fs;
     let hasWritten = false;
     fs.writeSync = (fd, ...rest) => {
       if (!hasWritten && fs.readlinkSync('/proc/self/fd/' + fd).includes('/postgres/')) (hasWritten = true), note('write');
       return writeSync(fd, ...rest);
     };
     fs.fsyncSync = (fd) => (fsyncSync(fd), note('sync ' + fs.readlinkSync('/proc/self/fd/' + fd)));
     fs.renameSync = (from, to) => (renameSync(from, to), note('rename ' + to));
     require('node:module').syncBuiltinESMExports();`,
  );
  return {
    env: { NODE_OPTIONS: `--require ${probe}` },
    calls: () => readFileSync(log, 'utf8').trimEnd().split('\n'),
  };
}

describe.skipIf(process.platform !== 'linux')('for a power cut', () => {
  it('a new store is synced before it gets its name, and each commit before its answer', async () => {
    const home = scratchFolder();
    const dataDir = join(home, 'data');
    const { env, calls } = watchSyncs();
    const server = await spawnServer(['--data-dir', dataDir, '--workers', '1'], { env });
    onTestFinished(async () => void (await server.stop('SIGKILL')));
    expect(server.output.stderr).toContain('in a new store in the folder');

    const renamed = calls().indexOf(`rename ${dataDir}/postgres`);
    expect(calls().slice(0, renamed)).toEqual(
      expect.arrayContaining(
        [home, `${dataDir}/postgres.new`, `${dataDir}/postgres.new/global/pg_control`].map(
          (path) => `sync ${path}`,
        ),
      ),
    );
    expect(calls()[renamed + 1]).toBe(`sync ${dataDir}`);

    const logSyncs = () =>
      calls().filter((call) => /^sync .*\/postgres\/pg_wal\/[\dA-F]{24}$/.test(call)).length;
    for (let commit = 0; commit < 5; commit++) {
      const before = logSyncs();
      await register(server.url);
      expect(logSyncs()).toBeGreaterThan(before);
    }
  });

  it('all of a store that was copied is synced before anything is written to it', async () => {
    const { flags, storage } = await newStore('embedded');
    const cluster = join(storage.dataDir, 'postgres');
    const copied = ['', ...readdirSync(cluster, { recursive: true })].map((name) => join(cluster, name));
    const { env, calls } = watchSyncs();
    const server = await spawnServer([...flags, '--workers', '1'], { env });
    await server.stop('SIGKILL');

    const firstWrite = calls().indexOf('write');
    expect(firstWrite).toBeGreaterThan(0);
    const synced = new Set(calls().slice(0, firstWrite));
    const needed = [...copied, storage.dataDir, dirname(storage.dataDir)];
    expect(needed.filter((path) => !synced.has(`sync ${path}`))).toEqual([]);
  });

  it("a backup's name is synced before it is reported", async () => {
    const [{ flags }, cwd, { env, calls }] = [await newStore('embedded'), scratchFolder(), watchSyncs()];
    expect((await mtcg(['backup', 'saved', ...flags], { cwd, env })).stdout).toContain('Wrote');
    expect(calls().at(-1)).toBe(`sync ${cwd}`);
  });
});

describe.skipIf(process.platform === 'win32')('a data folder', () => {
  it('is closed to other users and hidden from git at every open', async () => {
    const { storage } = await newStore('embedded');
    const { dataDir } = storage;
    for (const folder of [dataDir, join(dataDir, 'postgres')]) {
      chmodSync(folder, 0o755);
      rmSync(join(folder, '.gitignore'));
    }
    await openAndClose(storage);
    expect([modeOf(dataDir), modeOf(dataDir, 'postgres')]).toEqual([0o700, 0o700]);
    expect(untrackedIn(dataDir)).toBe('');
  });

  it('that holds other files too keeps them as they are', async () => {
    const { storage } = await newStore('embedded');
    const { dataDir } = storage;
    rmSync(join(dataDir, '.gitignore'));
    writeFileSync(join(dataDir, 'notes.txt'), '');
    chmodSync(dataDir, 0o755);
    await openAndClose(storage);
    expect([modeOf(dataDir), modeOf(dataDir, 'postgres')]).toEqual([0o755, 0o700]);
    expect(untrackedIn(dataDir)).toBe('?? lock\n?? notes.txt\n');
  });
});

it.each([
  ['is missing', (file) => rmSync(file), 'is damaged'],
  ['is empty', (file) => writeFileSync(file, ''), 'is damaged'],
  ["is another PostgreSQL's", (file) => writeFileSync(file, '99\n'), 'another release of mtcg'],
])('a cluster whose PG_VERSION %s is refused untouched', async (_what, damage, reason) => {
  const { flags, storage } = await newStore('embedded');
  damage(join(storage.dataDir, 'postgres', 'PG_VERSION'));
  const listing = () =>
    readdirSync(storage.dataDir, { recursive: true }).map(
      (name) => `${name} ${statSync(join(storage.dataDir, name)).mtimeMs}`,
    );
  const before = listing();
  expect(await complaintOf(['serve', '--port', '0', ...flags])).toContain(reason);
  expect(listing()).toEqual(before);
});

it('reset in the wrong folder makes no store', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'mtcg-data'));
  expect(await complaintOf(['reset', '--yes'], { cwd })).toContain('There is no mtcg store');
  expect(readdirSync(cwd, { recursive: true })).toEqual(['mtcg-data']);
});
