import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../src/lib/package-file.js';
import { VERSION } from '../../src/lib/version.js';

const FOLDER = packageFile('test/fixtures/released');

export const RELEASES = readdirSync(FOLDER).filter((name) => /^\d/.test(name));

export const releaseFile = (version, ...names) => join(FOLDER, version, ...names);

export const SAMPLE_BACKUP = releaseFile(VERSION, 'backup.jsonl');

export function readJsonLines(file) {
  return readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A backup's rows by table. They are sorted, since the file has them in whatever order the store kept them. */
export function tablesIn(file, { withLogins = false } = {}) {
  const [{ tables }, ...lines] = readJsonLines(file);
  const textOf = (row) => JSON.stringify(row, Object.keys(row).sort());
  const byText = (a, b) => textOf(a).localeCompare(textOf(b));
  const all = tables.map(({ name, rows }) => [name, lines.splice(0, rows).sort(byText)]);
  return Object.fromEntries(all.filter(([name]) => withLogins || name !== 'sessions'));
}
