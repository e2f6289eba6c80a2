import { existsSync, renameSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { messageOf } from '../../lib/errors.js';
import { LISTEN, SESSION_SETTINGS } from './backend.js';
import { preparedQueries } from './embedded-statements.js';
import type { ErrorReport } from './faults.js';

export type ThreadCall = { text: string; values: readonly unknown[] } | { script: string } | 'close';
export type ThreadAnswer = { rows: unknown[] } | { error: ErrorReport } | { fatal: string };
export type ThreadNotice = { channel: string; text: string };

// The default keeps up to a gigabyte of write-ahead log beside a few megabytes of data.
const postgresqlconf = ['min_wal_size = 32MB', 'max_wal_size = 64MB'];
/** The exit status by which PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;
/** `ENOSPC`, as PGlite's file system numbers it. Its errors have no message. */
const NO_SPACE_ERRNO = 51;

const answer = (message: ThreadAnswer | ThreadNotice) => parentPort?.postMessage(message);

/** What PostgreSQL has logged of a fatal fault. The exception that follows names no cause. */
let lastWords: string | undefined;

function onStderr(line: string): boolean {
  lastWords ??= /\b(?:PANIC|FATAL): +(.*)/.exec(line)?.[1];
  return false;
}

/** Ends this thread, and not the process. */
function die(error: unknown): never {
  const isFull = (error as { errno?: number } | undefined)?.errno === NO_SPACE_ERRNO;
  answer({ fatal: lastWords ?? (isFull ? 'No space left on device' : messageOf(error)) });
  process.exit(1);
}

async function open(path: string | undefined): Promise<PGlite> {
  if (path !== undefined && !existsSync(path)) {
    // Made aside and then renamed, so that a crash in the first seconds leaves no half of a cluster.
    const draft = `${path}.new`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create({ dataDir: draft, postgresqlconf, onStderr })).close();
    renameSync(draft, path);
  }
  return PGlite.create({ ...(path === undefined ? { postgresqlconf } : { dataDir: path }), onStderr });
}

/** PGlite swallows a panic or a trap in these, and from then on answers with no rows, or spins. */
function dieOnCrash({ Module }: PGlite): void {
  for (const name of ['_PostgresMainLoopOnce', '_PostgresMainLongJmp'] as const) {
    const step = Module[name];
    Module[name] = () => {
      try {
        step();
      } catch (error) {
        if ((error as { status?: number }).status !== SQL_ERROR_STATUS) die(error);
        throw error;
      }
    };
  }
}

const pglite = await open(workerData).catch(die);
dieOnCrash(pglite);
await pglite.exec(SESSION_SETTINGS + LISTEN);
pglite.onNotification((channel, text) => answer({ channel, text }));
const query = preparedQueries(pglite);

async function run(call: ThreadCall): Promise<unknown[]> {
  lastWords = undefined;
  if (call === 'close') await pglite.close();
  else if ('script' in call) await pglite.exec(call.script);
  else return query(call.text, call.values);
  return [];
}

parentPort?.on('message', (call: ThreadCall) =>
  run(call).then(
    (rows) => answer({ rows }),
    (error: ErrorReport) =>
      answer({ error: { message: messageOf(error), code: error.code, severity: error.severity } }),
  ),
);
