// Loaded into a server under test. On SIGUSR2 it writes the most resident memory that it has seen since the
// last signal to the file that its own URL names.
import { writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const SAMPLE_MS = 20;

if (isMainThread) {
  let peakBytes = 0;
  setInterval(() => {
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  }, SAMPLE_MS).unref();
  // Before memory-probe.js, whose line tells the benchmark that the signal has been handled.
  process.prependListener('SIGUSR2', () => {
    writeFileSync(new URL(import.meta.url).searchParams.get('file'), String(peakBytes));
    peakBytes = 0;
  });
}
