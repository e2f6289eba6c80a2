import { headerKey } from '../../../lib/header-key.js';
import { excerpt } from '../../../lib/refusal.js';
import { readWorkbook } from '../workbook/run.js';
import { faultyList, isHeader, LAST_HEADER_LINE, noHeader, type Row } from './table.js';

const MAX_NAMED_SHEETS = 20;

interface Wanted {
  keyColumn: string;
  /** Needed only if several sheets have such a column. */
  sheet: string | undefined;
  maxRows: number;
}

/** The header, which is the first row with a cell called `keyColumn`, and up to `maxRows` rows below it. */
export async function readWorkbookRows(file: Buffer, wanted: Wanted, dueMs: number): Promise<Row[]> {
  const { keyColumn, sheet, maxRows } = wanted;
  const sheets = await readWorkbook(file, LAST_HEADER_LINE + maxRows, dueMs);
  const chosen = sheets.filter(({ name }) => sheet === undefined || headerKey(name) === headerKey(sheet));
  if (sheet !== undefined && chosen.length === 0)
    throw faultyList(`No sheet is called "${excerpt(sheet)}". The workbook has: ${namesOf(sheets)}.`);
  const lists = chosen.flatMap(({ name, rows }) => {
    const start = rows.findIndex((row) => row.line <= LAST_HEADER_LINE && isHeader(row, keyColumn));
    return start === -1 ? [] : { name, rows: rows.slice(start, start + 1 + maxRows) };
  });
  const [list, another] = lists;
  if (!list) throw noHeader(keyColumn);
  if (!another) return list.rows;
  throw faultyList(
    `Several sheets have a column called "${excerpt(keyColumn)}": ${namesOf(lists)}. Choose one with the parameter sheet, or delete the others.`,
  );
}

function namesOf(sheets: readonly { name: string }[]): string {
  return sheets
    .slice(0, MAX_NAMED_SHEETS)
    .map(({ name }) => excerpt(name))
    .join(', ');
}
