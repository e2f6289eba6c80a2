/** Three significant digits, or more for a whole number, with thousands marked. */
export function figure(value: number): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits);
}

export type Row = readonly (string | number)[];

export function cellText(cell: string | number): string {
  return typeof cell === 'number' ? figure(cell) : cell;
}

/** A Markdown table that also lines up in a terminal. The first row is its head. */
export function table(rows: readonly Row[]): string {
  const cells = rows.map((row) => row.map(cellText));
  const widths = cells[0].map((_, column) => Math.max(3, ...cells.map((row) => row[column].length)));
  const line = (row: string[]) =>
    `| ${row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join(' | ')} |`;
  const rule = widths.map((width, column) =>
    column === 0 ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`,
  );
  return [cells[0], rule, ...cells.slice(1)].map(line).join('\n');
}

export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One line that rewrites itself on a terminal. Elsewhere it prints a line every few seconds. */
export async function withProgress<T>(describe: () => string, work: Promise<T>): Promise<T> {
  const { isTTY } = process.stderr;
  const timer = setInterval(
    () => process.stderr.write(isTTY ? `\r${describe()}\x1b[K` : `${describe()}\n`),
    isTTY ? 250 : 5_000,
  );
  try {
    return await work;
  } finally {
    clearInterval(timer);
    if (isTTY) process.stderr.write('\r\x1b[K');
  }
}
