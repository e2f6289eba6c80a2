// Loaded into a server under test. On SIGUSR2 it collects the garbage, and reports the memory still in use.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('SIGUSR2', () => {
    globalThis.gc();
    console.error(`memory ${JSON.stringify(process.memoryUsage())}`);
  });
}
