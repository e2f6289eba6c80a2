import type { Backup } from '../db/admin/backup-file.js';

const REDRAW_MS = 100;

/** A line on a terminal that shows how far something is. Anywhere else it shows nothing. */
export class ProgressLine {
  #drawnAtMs = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly verb: string,
    private readonly things: string,
  ) {}

  show(done: number, total: number): void {
    if (!process.stderr.isTTY || performance.now() - this.#drawnAtMs < REDRAW_MS) return;
    this.#drawnAtMs = performance.now();
    process.stderr.write(
      `\r${this.verb}: ${done} of ${total} ${this.things} (${Math.floor((done / total) * 100)}%)`,
    );
  }

  erase(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}

/** The same backup, which shows how many of its `total` rows have been read. */
export function withProgress(verb: string, backup: Backup, total: number): Backup {
  const line = new ProgressLine(verb, 'rows');

  async function* rows(): AsyncGenerator<string> {
    let done = 0;
    try {
      for await (const row of backup.rows) {
        line.show(++done, total);
        yield row;
      }
    } finally {
      line.erase();
    }
  }
  return process.stderr.isTTY ? { ...backup, rows: rows() } : backup;
}
