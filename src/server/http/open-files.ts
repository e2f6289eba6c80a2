import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';

const REPORT_EVERY_MS = 60_000;

/** At the limit on open files, libuv accepts a connection and drops it without a word. Only a try can tell. */
export class OpenFilesWatch {
  #quietUntilMs = 0;

  constructor(private readonly report: (error: Error) => void) {}

  check(nowMs: number, connections: number): void {
    if (nowMs < this.#quietUntilMs || canOpenFile()) return;
    this.#quietUntilMs = nowMs + REPORT_EVERY_MS;
    this.report(
      new Error(
        `The limit on open files is reached at ${connections} connections, and new ones are dropped. Raise it with ulimit -n, or LimitNOFILE in systemd.`,
      ),
    );
  }
}

function canOpenFile(): boolean {
  try {
    closeSync(openSync(devNull, 'r'));
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code !== 'EMFILE' && code !== 'ENFILE';
  }
}
