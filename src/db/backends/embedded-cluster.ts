import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PGlite, type PGliteOptions } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { syncDescriptor, syncPath } from '../../lib/sync-to-disk.js';
import { keepPrivate } from './data-folder.js';

// The default keeps up to a gigabyte of write-ahead log beside a few megabytes of data.
const postgresqlconf = ['min_wal_size = 32MB', 'max_wal_size = 64MB'];

/** `-F` turns syncing off, and the default method, `fdatasync`, does nothing in WebAssembly. */
const SYNCING_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
];

/** The part of Emscripten's file system that PGlite's types leave out. */
interface Mounted {
  NODEFS: {
    stream_ops: { fsync?(stream: { nfd: number }): number };
    tryFSOperation(operation: () => void): void;
  };
}

/** PGlite's own file system answers `fsync` without asking the disk. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push((module) => {
      const { NODEFS } = module as unknown as Mounted;
      NODEFS.stream_ops.fsync = ({ nfd }) => {
        NODEFS.tryFSOperation(() => syncDescriptor(nfd));
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

/** PGlite in memory, or on the cluster at `path`, which is made if it is missing. There it syncs every commit. */
export async function openCluster(path: string | undefined, options: PGliteOptions): Promise<PGlite> {
  if (path === undefined) return PGlite.create({ ...options, postgresqlconf });
  if (!existsSync(path)) await makeCluster(path, options);
  keepPrivate(path);
  return PGlite.create({ ...options, fs: new SyncingFS(path), startParams: SYNCING_PARAMS });
}

/** Made aside, synced and then renamed, so that a crash or a power cut leaves no half of a cluster. */
async function makeCluster(path: string, options: PGliteOptions): Promise<void> {
  const draft = `${path}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create({ ...options, dataDir: draft, postgresqlconf })).close();
  for (const name of ['', ...readdirSync(draft, { recursive: true, encoding: 'utf8' })])
    syncPath(join(draft, name));
  renameSync(draft, path);
  syncPath(dirname(path));
}
