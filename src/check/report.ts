import { count } from '../games/wording.js';
import { printableLine } from '../lib/printable.js';
import { curlLine } from './curl.js';
import type { FailedCheck } from './verdicts.js';

export type CheckLine = { section: string; title: string; notes: string[] } & (
  | { verdict: 'passed'; figures?: string; answer?: string }
  | { verdict: 'undecided'; why: string }
  | { verdict: 'failed' | 'skipped'; failure: FailedCheck }
);

const causeOfSkip = (line: CheckLine | undefined) => (line?.verdict === 'skipped' ? line.failure : undefined);

export const inWords = (items: readonly string[]) => new Intl.ListFormat('en-GB').format(items);

/** Puts the checks' verdicts into words. */
export class ReportWriter {
  constructor(
    private readonly url: URL,
    private readonly write: (line: string) => void,
  ) {}

  heading(title: string): void {
    this.#print('', title);
  }

  /** Checks in a row that were skipped for one cause share a line. */
  lines(lines: readonly CheckLine[]): void {
    let skipped = 0;
    for (const [index, line] of lines.entries()) {
      if (line.verdict === 'passed')
        this.#print(`  ok    ${line.title}${line.figures ? `: ${line.figures}` : ''}`);
      else if (line.verdict === 'undecided') this.#print(`  ?     ${line.title}`, `        ${line.why}`);
      else if (line.verdict === 'failed') this.#failure(line.failure);
      else {
        skipped++;
        if (causeOfSkip(lines[index + 1]) === line.failure && line.notes.length === 0) continue;
        const what = skipped === 1 ? line.title : `${skipped} checks`;
        this.#print(`  skip  ${what}, because "${line.failure.title}" failed`);
        skipped = 0;
      }
      this.#print(...line.notes.map((note) => `  note  ${note}`));
    }
  }

  /** The failure that keeps the most checks from running comes first. */
  summary(lines: readonly CheckLine[]): void {
    const total = (verdict: CheckLine['verdict']) => lines.filter((line) => line.verdict === verdict).length;
    const counts = (['passed', 'failed', 'skipped', 'undecided'] as const)
      .filter((verdict, index) => index < 2 || total(verdict) > 0)
      .map((verdict) => `${total(verdict)} ${verdict}`);
    this.heading('Summary');
    this.#print(`  ${counts.join(', ')}, ${count(lines.flatMap(({ notes }) => notes).length, 'note')}`);

    const toMend = lines
      .flatMap((line) => (line.verdict === 'failed' ? line.failure : []))
      .map((failure) => ({ failure, skipped: lines.filter((line) => causeOfSkip(line) === failure) }))
      .sort((one, other) => other.skipped.length - one.skipped.length);
    for (const [index, { failure, skipped }] of toMend.entries()) {
      this.#print(
        `  ${index === 0 ? 'Mend first:' : 'Then:      '} ${failure.problem}`,
        `              See "${failure.title}" above.`,
      );
      if (skipped.length === 0) continue;
      const sections = inWords([...new Set(skipped.map(({ section }) => section))]);
      const were = skipped.length === 1 ? 'was' : 'were';
      this.#print(
        `              Because of this, ${count(skipped.length, 'check')} ${were} skipped, under ${sections}.`,
      );
    }
    if (toMend.length > 0) this.#print('  Empty your database before you run the check again.');
    else if (total('undecided') > 0)
      this.#print('  Nothing failed. Have a look at the lines that are marked "?".');
    else this.#print('  There is nothing to mend.');
  }

  #failure({ title, problem, hint, error }: FailedCheck): void {
    this.#print(
      `  FAIL  ${title}`,
      `        ${problem}`,
      `        expected: ${error.expected}`,
      `        got:      ${error.got}`,
      ...(hint ? [`        hint:     ${hint}`] : []),
      ...error.requests.map((requests) => `        repeat:   ${curlLine(this.url, requests)}`),
    );
  }

  #print(...lines: string[]): void {
    for (const line of lines) this.write(printableLine(line));
  }
}
