import { type Backup, totalRows } from '../db/backup-file.js';

const REDRAW_MS = 100;

/** The same backup, which shows on a terminal how far its rows have been read. */
export function withProgress(verb: string, backup: Backup): Backup {
  if (!process.stderr.isTTY) return backup;
  const total = totalRows(backup.manifest);

  async function* rows(): AsyncGenerator<string> {
    let done = 0;
    let drawnAtMs = Number.NEGATIVE_INFINITY;
    try {
      for await (const row of backup.rows) {
        done++;
        if (performance.now() - drawnAtMs > REDRAW_MS) {
          drawnAtMs = performance.now();
          process.stderr.write(`\r${verb}: ${done} of ${total} rows (${Math.floor((done / total) * 100)}%)`);
        }
        yield row;
      }
    } finally {
      process.stderr.write('\r\x1b[K');
    }
  }
  return { ...backup, rows: rows() };
}
