import { parentPort, workerData } from 'node:worker_threads';
import type { PGlite } from '@electric-sql/pglite';
import { messageOf } from '../../lib/errors.js';
import { LISTEN, SESSION_SETTINGS } from './backend.js';
import { openCluster } from './embedded-cluster.js';
import { preparedQueries } from './embedded-statements.js';
import type { ErrorReport } from './faults.js';

export type ThreadCall = { text: string; values: readonly unknown[] } | { script: string } | 'close';
export type ThreadAnswer = { rows: unknown[] } | { error: ErrorReport } | { fatal: string };
export type ThreadNotice = { channel: string; text: string };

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

const pglite = await openCluster(workerData, { onStderr }).catch(die);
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
