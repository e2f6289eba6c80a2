import { fork } from 'node:child_process';
import { on } from 'node:events';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MemoryFS, PGlite, type PGliteOptions } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { packageFile } from '../../lib/package-file.js';
import { syncDescriptor, syncPath } from '../../lib/sync-to-disk.js';
import { keepPrivate } from './data-folder.js';
import type { ClusterFile } from './embedded-maker.js';

/** `-F` turns syncing off, and the default method, `fdatasync`, does nothing in WebAssembly. */
const SYNCING_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
];

/** In memory, a large cache would only be a second copy of the files. */
const MEMORY_PARAMS = [...PGlite.defaultStartParams, '-c', 'shared_buffers=32MB'];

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

/** Holds a new cluster by the time PGlite looks for one. */
class NewMemoryFS extends MemoryFS {
  override async initialSyncFs(): Promise<void> {
    const { FS, ENV } = (this.pg as PGlite).Module;
    for await (const { name, bytes } of newCluster()) {
      if (bytes) FS.writeFile(ENV.PGDATA + name, bytes);
      else FS.mkdirTree(ENV.PGDATA + name, 0o700);
    }
  }
}

/** PGlite in memory, or on the cluster at `path`, which is made if it is missing. There it syncs every commit. */
export async function openCluster(path: string | undefined, options: PGliteOptions): Promise<PGlite> {
  if (path === undefined)
    return PGlite.create({ ...options, fs: new NewMemoryFS(), startParams: MEMORY_PARAMS });
  if (existsSync(path)) syncCluster(path);
  else await makeCluster(path);
  keepPrivate(path);
  return PGlite.create({ ...options, fs: new SyncingFS(path), startParams: SYNCING_PARAMS });
}

/** Made aside, synced and then renamed, so that a crash or a power cut leaves no half of a cluster. */
async function makeCluster(path: string): Promise<void> {
  const draft = `${path}.new`;
  rmSync(draft, { recursive: true, force: true });
  for await (const { name, bytes } of newCluster()) {
    if (bytes) writeFileSync(join(draft, name), bytes, { mode: 0o600 });
    else mkdirSync(join(draft, name), { mode: 0o700 });
  }
  syncTree(draft);
  renameSync(draft, path);
  syncPath(dirname(path));
}

/**
 * PostgreSQL takes all that it finds for being on the disk. That need not be so after a copy, a crash, or release 1.1.0,
 * which never synced. Nothing tells these from a clean stop, and syncing what is on the disk costs little.
 */
function syncCluster(path: string): void {
  syncTree(path);
  // A copy may have made the folders above it too. Those of other users or disks are older, and may be closed to us.
  const cluster = statSync(path);
  for (let inner = path; inner !== dirname(inner); inner = dirname(inner)) {
    const { uid, dev } = statSync(dirname(inner));
    if (uid !== cluster.uid || dev !== cluster.dev) return;
    syncPath(dirname(inner));
  }
}

function syncTree(folder: string): void {
  for (const name of ['', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })])
    syncPath(join(folder, name));
}

/** Throws unless it has given every file. */
async function* newCluster(): AsyncGenerator<ClusterFile> {
  const maker = fork(packageFile('dist/db/backends/embedded-maker.js'), {
    // The process ends too soon to gain from optimised WebAssembly, which costs more to compile than the work itself.
    execArgv: ['--liftoff-only'],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let errors = '';
  maker.stderr?.on('data', (text) => {
    errors += text;
  });
  try {
    for await (const [file] of on(maker, 'message', { close: ['close'] })) {
      if (file === 'done') return;
      yield file;
    }
  } finally {
    maker.kill();
  }
  const cause = /^\w*Error\b.*/m.exec(errors)?.[0] ?? `it ended with ${maker.signalCode ?? maker.exitCode}`;
  throw new Error(`The process that makes a new store failed: ${cause}`);
}
