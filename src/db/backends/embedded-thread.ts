import { existsSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { messageOf } from '../../lib/errors.js';
import { SESSION_SETTINGS } from './backend.js';

export type ThreadCall = { text: string; values: readonly unknown[] } | { script: string } | 'close';
export type ThreadAnswer = { rows: unknown[] } | { error: string };

// The default keeps up to a gigabyte of write-ahead log beside a few megabytes of data.
const postgresqlconf = ['min_wal_size = 32MB', 'max_wal_size = 64MB'];

async function open(path: string | undefined): Promise<PGlite> {
  if (path !== undefined && !existsSync(path)) {
    // Made aside and then renamed, so that a crash in the first seconds leaves no half of a cluster.
    const draft = `${path}.new`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create({ dataDir: draft, postgresqlconf })).close();
    renameSync(draft, path);
  }
  return PGlite.create(path === undefined ? { postgresqlconf } : { dataDir: path });
}

const pglite = await open(workerData);
await pglite.exec(SESSION_SETTINGS);

async function run(call: ThreadCall): Promise<unknown[]> {
  if (call === 'close') await pglite.close();
  else if ('script' in call) await pglite.exec(call.script);
  else return (await pglite.query(call.text, [...call.values])).rows;
  return [];
}

const answer = (message: ThreadAnswer) => parentPort?.postMessage(message);

parentPort?.on('message', (call: ThreadCall) =>
  run(call).then(
    (rows) => answer({ rows }),
    (error: unknown) => answer({ error: messageOf(error) }),
  ),
);
