// Loaded into a server under test. On SIGUSR2 it collects the garbage, and reports the memory still in use.
// On SIGURG it counts the timers, also those that keep no process alive.
import { queryObjects } from 'node:v8';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('SIGUSR2', () => {
    globalThis.gc();
    console.error(`memory ${JSON.stringify(process.memoryUsage())}`);
  });
  process.on('SIGURG', () => {
    const Timeout = setTimeout(() =>
      console.error(`timers ${queryObjects(Timeout, { format: 'count' }) - 1}`),
    ).constructor;
  });
}
