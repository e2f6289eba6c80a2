import { destination, type Logger, pino } from 'pino';
import type { Settings } from './settings.js';

/** Lines past this are dropped: a log reader that has stalled must not take the server's memory. */
const MAX_BUFFER_BYTES = 16 * 1024 * 1024;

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
  const stream = destination({
    sync: false,
    minLength: 8_192,
    periodicFlush: 100,
    maxLength: MAX_BUFFER_BYTES,
  });
  // A full disk loses log lines, not the server.
  stream.on('error', () => {});
  return pino({ level }, stream);
}
