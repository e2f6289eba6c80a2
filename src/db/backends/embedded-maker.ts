// A process that makes a new cluster in memory, sends its files to its parent, and ends. Making one takes hundreds of
// megabytes, and only a process is sure to give them back. It writes nothing, so as an orphan it harms no data folder.
import { promisify } from 'node:util';
import { PGlite } from '@electric-sql/pglite';

/** A folder has no bytes, and comes before what it holds. */
export interface ClusterFile {
  name: string;
  bytes?: Uint8Array;
}

const SMALL_CACHE = ['-c', 'shared_buffers=1MB'];

const pglite = await PGlite.create({
  // The default keeps up to a gigabyte of write-ahead log beside a few megabytes of data.
  postgresqlconf: ['min_wal_size = 32MB', 'max_wal_size = 64MB'],
  initDbStartParams: SMALL_CACHE,
  startParams: [...PGlite.defaultStartParams, ...SMALL_CACHE],
});
const { FS, ENV } = pglite.Module;
await pglite.close();

const send = promisify((file: ClusterFile | 'done', done: (error: Error | null) => void) =>
  process.send?.(file, done),
);

async function sendAll(name: string): Promise<void> {
  const path = ENV.PGDATA + name;
  if (FS.isFile(FS.stat(path).mode)) return send({ name, bytes: FS.readFile(path) });
  await send({ name });
  for (const inner of FS.readdir(path))
    if (inner !== '.' && inner !== '..') await sendAll(`${name}/${inner}`);
}

await sendAll('');
await send('done');
process.exit(0);
