import { printableLine } from '../lib/printable.js';
import { curlLine } from './curl.js';
import type { Asked, Silence } from './exchange.js';

/** Past this, more checks would only wait for a server that is stuck or gone. */
const MAX_SILENT_CHECKS = 3;

/** Ends one check. Each list in `requests` was sent at once. */
export class Unfulfilled extends Error {
  constructor(
    readonly expected: string,
    readonly got: string,
    readonly requests: (readonly Asked[])[],
    readonly silence?: Silence['cause'],
  ) {
    super(`expected ${expected}, got ${got}`);
  }
}

/** Runs checks, and prints and counts how they went. */
export class Checklist {
  passed = 0;
  failed = 0;
  #silentInARow = 0;
  readonly #noted = new Set<string>();
  readonly #newNotes: string[] = [];

  constructor(
    private readonly url: URL,
    private readonly write: (line: string) => void,
  ) {}

  get hasGivenUp(): boolean {
    return this.#silentInARow >= MAX_SILENT_CHECKS;
  }

  section(title: string): void {
    if (!this.hasGivenUp) this.#print('', title);
  }

  /** Shown under the check that is running, and only once for a topic. */
  note(text: string, topic = text): void {
    if (!this.#noted.has(topic)) this.#newNotes.push(`  note  ${text}`);
    this.#noted.add(topic);
  }

  /** `work` may return a text to show after the title. */
  async check(title: string, work: () => Promise<unknown>): Promise<void> {
    if (this.hasGivenUp) return;
    try {
      const result = await work();
      this.passed++;
      this.#silentInARow = 0;
      this.#print(`  ok    ${title}${typeof result === 'string' ? `: ${result}` : ''}`);
    } catch (error) {
      if (!(error instanceof Unfulfilled)) throw error;
      this.failed++;
      this.#silentInARow = error.silence ? this.#silentInARow + 1 : 0;
      this.#print(
        `  FAIL  ${title}`,
        `        expected: ${error.expected}`,
        `        got:      ${error.got}`,
        ...error.requests.map((requests) => `        repeat:   ${curlLine(this.url, requests)}`),
      );
    }
    this.#print(...this.#newNotes.splice(0));
  }

  finish(): void {
    if (this.hasGivenUp)
      this.#print('', `Stopped, since ${MAX_SILENT_CHECKS} checks in a row got no answer.`);
    const notes = this.#noted.size;
    this.#print(
      '',
      `${this.passed} passed, ${this.failed} failed, ${notes} ${notes === 1 ? 'note' : 'notes'}`,
    );
  }

  #print(...lines: string[]): void {
    for (const line of lines) this.write(printableLine(line));
  }
}
