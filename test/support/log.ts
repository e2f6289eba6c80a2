import { pino } from 'pino';

/** A logger, and its `lines` as `message` or `message: reason`. */
export function recordingLog() {
  const lines = [];
  function write(line) {
    const { msg, reason } = JSON.parse(line);
    lines.push(reason ? `${msg}: ${reason}` : msg);
  }
  return { log: pino({}, { write }), lines };
}
