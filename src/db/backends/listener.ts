import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { NOTICE_CHANNEL } from './backend.js';

const HEARTBEAT_MS = 2_000;
const RECONNECT_MS = 500;

/** Listens for notices until the returned function is called, through any loss of the connection. */
export function keepListening(config: pg.ClientConfig, onNotice: (text: string) => void): () => void {
  const stop = new AbortController();
  const pause = (ms: number) => sleep(ms, undefined, { signal: stop.signal }).catch(() => {});

  async function listenUntilLost(client: pg.Client): Promise<void> {
    client.on('error', () => {}).on('notification', ({ payload = '' }) => onNotice(payload));
    await client.connect();
    // A dead listener is silent. Asking again is harmless, and shows that it lives.
    for (let beats = 0; !stop.signal.aborted; beats++) {
      await client.query(`listen ${NOTICE_CHANNEL}`);
      if (beats === 0) onNotice('');
      await pause(HEARTBEAT_MS);
    }
  }

  void (async () => {
    while (!stop.signal.aborted) {
      const client = new pg.Client({ ...config, query_timeout: HEARTBEAT_MS });
      await listenUntilLost(client).catch(() => {});
      void client.end();
      await pause(RECONNECT_MS);
    }
  })();
  return () => stop.abort();
}
