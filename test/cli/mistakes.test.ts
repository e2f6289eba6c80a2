import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { claimDataFolder } from '../../src/db/backends/data-folder.js';
import { hasPostgres, newStore, scratchFolder } from '../support/stores.js';
import { complaintOf } from './outcomes.js';

/** Holds a port, and hangs up on whoever calls. */
async function heldPort() {
  const holder = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(holder, 'listening');
  onTestFinished(() => void holder.close());
  return String(holder.address().port);
}

it.each([
  ['srve', {}, 'Did you mean serve?'],
  ['serve --prot 1', {}, 'Did you mean --port?'],
  ['backup', {}, "missing required argument 'file'"],
  ['reset', {}, 'Add --yes'],
  ['audit', {}, 'There is no mtcg store'],
  ['backup new --ephemeral', {}, 'always starts empty'],
  ['serve --port 65536', {}, 'a whole number from 0 to 65535'],
  ['serve --workers 0', {}, 'a whole number from 1 to 256'],
  ['serve --max-waiting 1.5', {}, 'a whole number of at least 1'],
  ['serve --wait 1,5', {}, 'a number from 0 to 600'],
  ['serve --tokens strong', {}, 'classic, secure'],
  ['serve --tokens classic --host=', {}, '--host is empty'],
  ['serve --cors-origin example.com', {}, 'https://example.com'],
  ['serve --ephemeral --data-dir data', {}, '--data-dir and --ephemeral each name a store'],
  ['serve --data-dir=', {}, 'The name of the store is empty'],
  ['serve', { MTCG_WORKERS: 'many' }, 'MTCG_WORKERS'],
  ['serve', { MTCG_RESTOCK: 'maybe' }, 'MTCG_RESTOCK must be true or false'],
  ['serve', { MTCG_EPHEMERAL: '1', MTCG_DATA_DIR: 'data' }, 'MTCG_DATA_DIR and MTCG_EPHEMERAL'],
])('mtcg %s with %o gets one line, and makes no folder', async (line, env, reason) => {
  const cwd = scratchFolder();
  const options = { cwd, env: { MTCG_PORT: '0', ...env } };
  expect(await complaintOf(line.split(' '), options)).toContain(reason);
  expect(readdirSync(cwd)).toEqual([]);
});

it.each(['--port', '--metrics-port'])('a taken %s is named', async (flag) => {
  const { flags } = await newStore(hasPostgres ? 'postgres' : 'embedded');
  const port = await heldPort();
  const line = await complaintOf(['serve', '--port', '0', flag, port, ...flags]);
  expect(line).toMatch(new RegExp(`Port ${port} is taken.* ${flag}\\.`));
});

it('a data folder in use turns every command away', async () => {
  const { flags, storage } = await newStore('embedded');
  onTestFinished(claimDataFolder(storage.dataDir).release);
  for (const command of ['serve --port 0', 'audit', 'backup new', 'reset --yes']) {
    const line = await complaintOf([...command.split(' '), ...flags], { cwd: scratchFolder() });
    expect(line).toContain('in use by another mtcg. Stop that one first.');
  }
});

it('a file is no data folder', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  expect(await complaintOf(['serve', '--data-dir', file])).toContain('as the data folder');
});

it.each([
  [
    'an unreachable database',
    'serve --port 0 --database-url=postgres:',
    'Cannot open PostgreSQL at 127.0.0.1',
  ],
  ['a URL of another kind', 'audit --database-url=mysql:', 'must look like postgres://'],
  ['a misspelt flag', 'audit --databse-url=postgres:', 'unknown option'],
  ['a URL in the wrong place', 'serve --port postgres:', 'a whole number'],
])('%s is reported without the password', async (_what, start, reason) => {
  const line = await complaintOf(`${start}//mtcg:hush@127.0.0.1:${await heldPort()}/mtcg`.split(' '));
  expect(line).toContain(reason);
  expect(line).not.toContain('hush');
});
