import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../../lib/errors.js';

/** The PostgreSQL inside our exact version of PGlite. Another major cannot open its folder. */
const POSTGRES_MAJOR = '19';

interface DataFolder {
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
  // Loaded here, so that a platform without this add-on can still use a PostgreSQL server.
  // Its version is pinned: 1.6 crashes Node 20 as it loads.
  const { tryLock }: { tryLock(fd: number): boolean } = createRequire(import.meta.url)(
    'fs-native-extensions',
  );
  const lock = openLockFile(path);
  if (!tryLock(lock)) {
    closeSync(lock);
    throw new UserError(`The data folder ${path} is in use by another mtcg. Stop that one first.`);
  }
  return { path, clusterPath, release: () => closeSync(lock) };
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
