import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { messageOf, UserError } from '../../lib/errors.js';
import { syncPath } from '../../lib/sync-to-disk.js';
import { DiskFull } from './faults.js';
import { withRemedy } from './mistakes.js';

/** The PostgreSQL inside our exact version of PGlite. Another major cannot open its folder. */
const POSTGRES_MAJOR = '19';
const LEAST_FREE_BYTES = 1024 * 1024;
const OUR_FILES = ['lock', 'postgres', 'postgres.new', '.gitignore'];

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
  if (existsSync(clusterPath)) refuseUnfitCluster(clusterPath);
  const { tryLock } = loadLockAddon();
  const lock = openLockFile(path);
  if (!tryLock(lock)) {
    closeSync(lock);
    throw new UserError(`The data folder ${path} is in use by another mtcg. Stop that one first.`);
  }
  return { path, clusterPath, release: () => closeSync(lock) };
}

/** The store holds password hashes, so it is closed to other users and hidden from git. */
export function keepPrivate(folder: string): void {
  chmodSync(folder, 0o700);
  const ignoreFile = join(folder, '.gitignore');
  if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size) writeFileSync(ignoreFile, '*\n');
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
    const firstMade = mkdirSync(path, { recursive: true, mode: 0o700 });
    for (let made = path; firstMade && made.length >= firstMade.length; made = dirname(made))
      syncPath(dirname(made));
    // In a folder with other things, such as a project's, or in a volume of root's, only the cluster is closed.
    const isOurs = statSync(path).uid === (process.getuid?.() ?? 0);
    if (isOurs && readdirSync(path).every((name) => OUR_FILES.includes(name))) keepPrivate(path);
    return openSync(join(path, 'lock'), 'a+', 0o600);
  } catch (error) {
    throw withRemedy(error, `Cannot use ${path} as the data folder: `);
  }
}

/** Without this file, PGlite would make a new cluster over the data. */
function refuseUnfitCluster(clusterPath: string): void {
  const file = join(clusterPath, 'PG_VERSION');
  const major = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  if (major === POSTGRES_MAJOR) return;
  if (!/^\d+$/.test(major)) {
    throw new UserError(
      `The store in ${clusterPath} is damaged: its file PG_VERSION is missing or unreadable. Nothing was changed. Restore a backup into a new folder.`,
    );
  }
  throw new UserError(
    `${clusterPath} was written by another release of mtcg (PostgreSQL ${major}, not ${POSTGRES_MAJOR}). Open it with that release.`,
  );
}
