import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { FaultLog } from '../../lib/fault-log.js';
import { LISTEN, type Listeners } from './backend.js';

const HEARTBEAT_MS = 2_000;
const RECONNECT_MS = 500;

/** Listens for notices until the returned function is called, through any loss of the connection. */
export function keepListening(config: pg.ClientConfig, faults: FaultLog, listeners: Listeners): () => void {
  const stop = new AbortController();
  // It rejects only to say that we are stopping.
  const pause = (ms: number) => sleep(ms, undefined, { signal: stop.signal }).catch(() => {});
  const report = (error: unknown) => stop.signal.aborted || faults.failed(error);

  async function listenUntilLost(): Promise<void> {
    const client = new pg.Client({ ...config, query_timeout: HEARTBEAT_MS });
    client
      .on('error', report)
      .on('notification', ({ channel, payload = '' }) => listeners.get(channel)?.(payload));
    try {
      await client.connect();
      // A dead listener is silent. Asking again is harmless, and shows that it lives.
      for (let beats = 0; !stop.signal.aborted; beats++) {
        await client.query(LISTEN);
        faults.worked();
        if (beats === 0) for (const onNotice of listeners.values()) onNotice('');
        await pause(HEARTBEAT_MS);
      }
    } finally {
      void client.end();
    }
  }

  void (async () => {
    while (!stop.signal.aborted) {
      await listenUntilLost().catch(report);
      await pause(RECONNECT_MS);
    }
  })();
  return () => stop.abort();
}
