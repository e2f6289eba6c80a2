import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import { afterAwake } from '../../lib/awake-clock.js';
import { DatabaseUnavailable, messageOf, Overloaded } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import { type Backend, type BorrowedSession, MAX_WAITING_FOR_CONNECTION } from './backend.js';
import { claimDataFolder } from './data-folder.js';
import type { ThreadAnswer, ThreadCall } from './embedded-thread.js';

// PGlite does neither by itself, so dead rows and the write-ahead log would pile up in the folder.
// There is no `analyze`: it would hold the one connection for long, and index lookups do without it.
const CHORES = ['vacuum', 'checkpoint'];
const CHORES_EVERY_MS = 10_000;

/** PGlite in a thread of its own, in a folder or, without one, in memory. */
export async function openEmbedded(dataDir: string | undefined): Promise<Backend> {
  const folder = dataDir === undefined ? undefined : claimDataFolder(dataDir);
  const thread = new Worker(packageFile('dist/db/backends/embedded-thread.js'), {
    workerData: folder?.clusterPath,
    execArgv: [],
  });
  const call = callerOf(thread);
  // There is one connection, so its users take turns.
  const turns = new PQueue({ concurrency: 1 });
  const doChores = () => turns.addAll(CHORES.map((script) => () => call({ script }))).catch(() => {});
  const chores = setInterval(doChores, CHORES_EVERY_MS).unref();

  async function stop(): Promise<void> {
    clearInterval(chores);
    await thread.terminate();
    folder?.release();
  }

  function connect(timeoutMs: number): Promise<BorrowedSession> {
    return new Promise((resolve, reject) => {
      if (turns.size >= MAX_WAITING_FOR_CONNECTION) {
        return reject(new Overloaded('Too many requests are waiting for the database.'));
      }
      let late = false;
      const cancelTimeout = afterAwake(timeoutMs, () => {
        late = true;
        reject(new DatabaseUnavailable('it is too busy'));
      });
      void turns.add(async () => {
        if (late) return;
        cancelTimeout();
        await new Promise<void>((release) =>
          resolve({
            query: <Row>(text: string, values: readonly unknown[] = []) => call<Row>({ text, values }),
            script: async (script) => void (await call({ script })),
            release,
          }),
        );
      });
    });
  }

  // In turn, like any call: a slow start lasts until the first chore, and answers carry no name.
  await turns
    .add(() => call({ script: 'select' }))
    .catch(async (error: unknown) => {
      await stop();
      throw error;
    });
  return {
    place: folder ? `the folder ${folder.path}` : 'memory, until the server stops',
    connect,
    close: () => turns.add(() => call('close')).then(stop, stop),
  };
}

/** Sends one call at a time to the thread. Once the thread has died, every call fails. */
function callerOf(thread: Worker): <Row>(message: ThreadCall) => Promise<Row[]> {
  const death = new AbortController();
  thread.on('error', (error) => death.abort(error)).on('exit', () => death.abort('its thread ended'));

  return async <Row>(message: ThreadCall) => {
    thread.postMessage(message);
    const [answer] = (await once(thread, 'message', { signal: death.signal }).catch(() => {
      throw new DatabaseUnavailable(messageOf(death.signal.reason));
    })) as [ThreadAnswer];
    if ('error' in answer) throw new Error(answer.error);
    return answer.rows as Row[];
  };
}
