import { type DestinationStream, type Logger, pino } from 'pino';
import type { Settings } from '../api/settings.js';

/** Lines past this are dropped: a log reader that has stalled must not take the server's memory. */
const MAX_BUFFER_BYTES = 16 * 1024 * 1024;
const FLUSH_BYTES = 8_192;
const FLUSH_MS = 100;

let output: DestinationStream | undefined;

/** Pretty on a terminal, and JSON lines anywhere else. */
export async function createLogger(level: Settings['logLevel']): Promise<Logger> {
  if (level === 'silent') return pino({ level });
  if (process.stdout.isTTY) {
    const { default: pretty } = await import('pino-pretty');
    return pino(
      { level, base: null },
      pretty({ singleLine: true, sync: true, translateTime: 'SYS:HH:MM:ss.l' }),
    );
  }
  output ??= bufferedOutput();
  return pino({ level }, output);
}

/** Not pino's own destination, which holds up the exit for as long as its last lines cannot be written. */
function bufferedOutput(): DestinationStream {
  let lines = '';
  function flush(): void {
    if (lines !== '' && process.stdout.writableLength < MAX_BUFFER_BYTES) process.stdout.write(lines);
    lines = '';
  }
  setInterval(flush, FLUSH_MS).unref();
  process.on('exit', flush);
  // A full disk loses log lines, not the server.
  process.stdout.on('error', () => {});
  return {
    write(line) {
      lines += line;
      if (lines.length >= FLUSH_BYTES) flush();
    },
  };
}
