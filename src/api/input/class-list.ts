import type { LineFault, RosterRow, RowResult } from '../../accounts/roster.js';
import type { KeptColumn } from '../../db/queries/class-lists.js';
import { nameKey } from '../../db/queries/players.js';
import { headerKey } from '../../lib/header-key.js';
import { excerpt } from '../../lib/refusal.js';
import type { Sheet } from '../workbook/read.js';
import { readWorkbook } from '../workbook/run.js';
import { readCsvRows } from './csv-rows.js';
import * as field from './fields.js';
import { type Columns, columnsOf, type Headers } from './list-columns.js';
import { isNoStudent, mayBeSum } from './other-rows.js';
import { faultyList, isHeader, LAST_HEADER_LINE, type Row, tidied } from './table.js';
import { readWorkbookRows } from './workbook-rows.js';

export const MAX_ROSTER_ROWS = 2_000;
export const MAX_KEPT_COLUMNS = 10;

const EMAIL_ADDRESS = /^([^@\s]+)@[^@\s,;]+$/;
const password = field.password.refine((value) => !value.includes('\n'), 'must have no line end').nullable();

interface ClassList {
  students: RosterRow[];
  skipped: RowResult[];
  /** No fault quotes a password. */
  faults: LineFault[];
}

/** `file` is the text of a CSV file, which stays as it is, or the bytes of a workbook. */
export async function openClassList(file: string | Buffer, dueMs: number): Promise<string | Sheet[]> {
  return typeof file === 'string' ? file : readWorkbook(file, LAST_HEADER_LINE + MAX_ROSTER_ROWS + 1, dueMs);
}

/** Reads the students from a file that `openClassList` has opened. It looks nothing up in the store. */
export function readClassList(
  file: string | Sheet[],
  choices: Headers & { sheet?: string | undefined },
): ClassList {
  const { username: keyColumn, sheet } = choices;
  const maxRows = MAX_ROSTER_ROWS + 1;
  if (typeof file !== 'string')
    return classListOf(readWorkbookRows(file, { keyColumn, sheet, maxRows }), choices);
  if (sheet !== undefined) throw faultyList('A CSV file has no sheets. Leave out the parameter sheet.');
  const { rows, separator } = readCsvRows(file, keyColumn, maxRows);
  return classListOf(rows, choices, separator);
}

function classListOf([header, ...rows]: Row[], headers: Headers, separator?: string): ClassList {
  if (!header || rows.length === 0) throw faultyList('The file has no row below its header.');
  if (rows.length > MAX_ROSTER_ROWS)
    throw faultyList(`A roster takes up to ${MAX_ROSTER_ROWS} rows. Send this one in parts.`);
  const list: ClassList = { students: [], skipped: [], faults: [] };
  const firstLines = new Map<string, number>();
  let columns = columnsOf(header, headers);
  for (const row of rows) {
    const { line, cells } = row;
    // Files that were joined have a header each, perhaps with the columns in another order.
    if (isNextHeader(row, columns, headers.username)) {
      columns = columnsOf(row, headers);
      continue;
    }
    const student = studentOf(row, columns);
    const { Username, Name } = student;
    const given = tidied(cells[columns.username]);
    const misreading = separator && whyMisread(row, columns, separator);
    if (!misreading && isNoStudent(given, Name ?? '', cells.map(tidied))) {
      list.skipped.push({
        line,
        Username: excerpt(given),
        Name: Name && excerpt(Name),
        Password: null,
        Status: 'skipped',
      });
      continue;
    }
    const faults = misreading ? [misreading] : [...faultsOf(student), ...lostZeros(row, columns)];
    const firstLine = firstLines.get(nameKey(Username));
    if (firstLine === undefined) firstLines.set(nameKey(Username), line);
    else if (faults.length === 0) faults.push(`The username ${Username} is on line ${firstLine} too.`);
    if (row === rows.at(-1) && mayBeSum(given))
      faults.push(`"${given}" may be a row of sums. Delete the row, or write the username in small letters.`);
    if (faults.length === 0) list.students.push(student);
    list.faults.push(...faults.map((text) => ({ line, text })));
  }
  if (list.students.length + list.faults.length === 0)
    throw faultyList(
      `No row is a student. Check that the column "${excerpt(headers.username)}" has their usernames.`,
    );
  return list;
}

/** A student's note may say "username" too, so in another column that word marks a header only if a second title is repeated. */
function isNextHeader(row: Row, { header, username }: Columns, keyColumn: string): boolean {
  if (!isHeader(row, keyColumn)) return false;
  const known = new Set(header.cells.filter(Boolean).map(headerKey));
  const repeated = new Set(row.cells.map(headerKey).filter((key) => known.has(key)));
  return repeated.size > 1 || headerKey(row.cells[username] ?? '') === headerKey(keyColumn);
}

function studentOf({ line, cells }: Row, columns: Columns): RosterRow {
  return {
    line,
    Username: (cells[columns.username] ?? '').trim().replace(EMAIL_ADDRESS, '$1'),
    Name: tidied(columns.names.map((place) => cells[place]).join(' ')) || null,
    Password: cells[columns.password ?? -1] || null,
    kept: columns.kept.map(
      (place): KeptColumn => [tidied(columns.header.cells[place]), tidied(cells[place])],
    ),
  };
}

/** In a CSV file, a missing or a stray quote moves text into the wrong cells. */
function whyMisread({ cells }: Row, { header, names, kept }: Columns, separator: string): string | undefined {
  if (cells.slice(header.cells.length).some(Boolean))
    return `It has more cells than the header. Put quotes around text with a "${separator}".`;
  const runsOn = (place: number) => cells[place]?.includes('\n') && cells[place].includes(separator);
  const part = names.some(runsOn) ? 'Its name' : kept.some(runsOn) && 'A kept cell';
  return part ? `${part} runs on into the next lines. Look for a quote that is not closed.` : undefined;
}

function faultsOf({ Username, Name, Password, kept }: RosterRow): string[] {
  if (Username === '') return ['The username is missing.'];
  const checks = [
    [`The username "${excerpt(Username)}"`, field.username.safeParse(Username)] as const,
    ['Name', field.name.safeParse(Name ?? '')] as const,
    ['Password', password.safeParse(Password)] as const,
    ...kept.map(([header, cell]) => [`"${excerpt(header)}"`, field.name.safeParse(cell)] as const),
  ];
  return checks.flatMap(
    ([what, { error }]) => error?.issues.map(({ message }) => `${what} ${message}.`) ?? [],
  );
}

function lostZeros({ maybePadded = [] }: Row, { header, username, kept, password }: Columns): string[] {
  return maybePadded
    .filter((place) => [username, password, ...kept].includes(place))
    .map(
      (place) =>
        `"${excerpt(header.cells[place] ?? '')}" is a number that the sheet may show with leading zeros. Save the list as CSV, which keeps what is shown.`,
    );
}
