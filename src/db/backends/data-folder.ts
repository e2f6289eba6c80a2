import { closeSync, existsSync, mkdirSync, openSync, readFileSync, statfsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../../lib/errors.js';
import { DiskFull } from './faults.js';

/** The PostgreSQL inside our exact version of PGlite. Another major cannot open its folder. */
const POSTGRES_MAJOR = '19';
const LEAST_FREE_BYTES = 1024 * 1024;

export interface DataFolder {
  path: string;
  clusterPath: string;
  release(): void;
}

export function clusterPathIn(dataDir: string): string {
  return join(resolve(dataDir), 'postgres');
}

/** PGlite does not lock its folder. This lock is the operating system's, so a crash frees it. */
export function claimDataFolder(dataDir: string): DataFolder {
  const path = resolve(dataDir);
  const clusterPath = clusterPathIn(path);
  refuseOtherMajor(clusterPath);
  const { tryLock } = loadLockAddon();
  const lock = openLockFile(path);
  if (!tryLock(lock)) {
    closeSync(lock);
    throw new UserError(`The data folder ${path} is in use by another mtcg. Stop that one first.`);
  }
  return { path, clusterPath, release: () => closeSync(lock) };
}

export function refuseFullDisk({ path }: DataFolder): void {
  const { blocks, bfree, bavail, bsize } = statfsSync(path);
  const freeBytes = bsize * (process.getuid?.() === 0 ? bfree : bavail);
  // Some network file systems report no size at all.
  if (blocks > 0 && freeBytes < LEAST_FREE_BYTES) throw new DiskFull(`No space left on the disk of ${path}`);
}

/**
 * Loaded late, so that a platform without this add-on can still use the other stores. Its version is
 * pinned: 1.6 crashes Node 20 as it loads. No lock without it holds across containers and ends with a crash.
 */
function loadLockAddon(): { tryLock(fd: number): boolean } {
  try {
    return createRequire(import.meta.url)('fs-native-extensions');
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    throw new UserError(
      `A data folder cannot be locked here, as on Alpine and other musl systems (${cause}). Use --database-url or --ephemeral, or a system with glibc, such as the image node:22-slim.`,
    );
  }
}

function openLockFile(path: string): number {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return openSync(join(path, 'lock'), 'a+');
  } catch (error) {
    throw new UserError(`Cannot use ${path} as the data folder: ${messageOf(error)}`);
  }
}

function refuseOtherMajor(clusterPath: string): void {
  const file = join(clusterPath, 'PG_VERSION');
  const major = existsSync(file) ? readFileSync(file, 'utf8').trim() : POSTGRES_MAJOR;
  if (major === POSTGRES_MAJOR) return;
  throw new UserError(
    `${clusterPath} was written by another release of mtcg (PostgreSQL ${major}, not ${POSTGRES_MAJOR}). Open it with that release.`,
  );
}
