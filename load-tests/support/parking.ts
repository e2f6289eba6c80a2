import { setTimeout as sleep } from 'node:timers/promises';
import { connected } from './connection.js';

const WAVE = 500;
const WAVE_LIMIT_MS = 20_000;

/** Calls `parkOne` `count` times, in waves that the listen queue can hold, and waits until all are parked. */
export function parkInWaves(url: string, count: number, parkOne: () => void): Promise<void> {
  return connected(url, async (health) => {
    const waiting = async (): Promise<number> => (await health.json({ path: '/health' })).Waiting;
    const before = await waiting();
    for (let parked = 0; parked < count; ) {
      for (const end = Math.min(parked + WAVE, count); parked < end; parked++) parkOne();
      const giveUpAtMs = performance.now() + WAVE_LIMIT_MS;
      while ((await waiting()) < before + parked) {
        if (performance.now() > giveUpAtMs) {
          throw new Error(
            `Only ${(await waiting()) - before} of ${count} requests were parked. Check the server's --max-waiting, and ulimit -n on both sides.`,
          );
        }
        await sleep(10);
      }
    }
  });
}
