import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../src/lib/package-file.js';
import { VERSION } from '../../src/lib/version.js';

const FOLDER = packageFile('test/fixtures/released');

export const RELEASES = readdirSync(FOLDER).filter((name) => /^\d/.test(name));

export const releaseFile = (version, ...names) => join(FOLDER, version, ...names);

export const SAMPLE_BACKUP = releaseFile(VERSION, 'backup.jsonl');

/** What a release said, less the empty deck that it gave the players of other games than the card game. */
export function withoutEmptyDecks(answer) {
  const strip = (_key, value) =>
    value?.Deck?.length === 0 && 'EloAfter' in value
      ? { ...value, Deck: undefined, Boost: undefined }
      : value;
  return JSON.parse(JSON.stringify(answer, strip));
}

export function readJsonLines(file) {
  return readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Under today's names. A standing that is unlisted and unplayed says nothing, and a restore adds those that are missing. */
function asToday({ look, lost_tries: _tries, lapsed_after: _lapsed, ...row }) {
  if (row.listed === false && row.played_at === null) return [];
  // A restore begins a running battle's turn anew, on its own store's clock.
  if ('turn_at' in row) return { ...row, turn_at: 0, due_at: null, held_until: null };
  return look === undefined ? row : { ...row, look_alike_key: look };
}

/** A backup's rows by table. They are sorted, since the file has them in whatever order the store kept them. */
export function tablesIn(file, { withLogins = false, withSources = false } = {}) {
  const [{ tables }, ...lines] = readJsonLines(file);
  const textOf = (row) => JSON.stringify(row, Object.keys(row).sort());
  const byText = (a, b) => textOf(a).localeCompare(textOf(b));
  // Release 2.0.0 kept a bot's source in its entry's row.
  const shown = ({ bot, ...row }) => (withSources && bot ? { ...row, bot } : row);
  const all = tables.map(({ name, rows }) => [
    name,
    lines.splice(0, rows).flatMap(asToday).map(shown).sort(byText),
  ]);
  return Object.fromEntries(all.filter(([name]) => withLogins || name !== 'sessions'));
}
