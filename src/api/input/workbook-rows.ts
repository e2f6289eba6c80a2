import { headerKey } from '../../lib/header-key.js';
import { excerpt } from '../../lib/refusal.js';
import type { Sheet } from '../workbook/read.js';
import { faultyList, isHeader, LAST_HEADER_LINE, noHeader, type Row } from './table.js';

const MAX_NAMED_SHEETS = 20;
/** A first cell after a spreadsheet has opened a CSV file in UTF-8 as Latin-1: the byte order mark, and any quotes that it hid. */
const MISREAD_START = /^ï»¿"?(.*?)"?$/s;

interface Wanted {
  keyColumn: string;
  /** Needed only if several sheets have such a column. */
  sheet: string | undefined;
  maxRows: number;
}

/** The header, which is the first row with a cell called `keyColumn`, and up to `maxRows` rows below it. */
export function readWorkbookRows(sheets: Sheet[], { keyColumn, sheet, maxRows }: Wanted): Row[] {
  const chosen = sheets.filter(({ name }) => sheet === undefined || headerKey(name) === headerKey(sheet));
  if (sheet !== undefined && chosen.length === 0)
    throw faultyList(`No sheet is called "${excerpt(sheet)}". The workbook has: ${namesOf(sheets)}.`);
  const lists = chosen.flatMap(({ name, rows: saved }) => {
    const rows = withoutMisreadMark(saved);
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

/** The rows that could be the header. */
export function startOfSheet({ rows }: Sheet): Row[] {
  return withoutMisreadMark(rows).filter(({ line }) => line <= LAST_HEADER_LINE);
}

/** LibreOffice leaves that mark when it converts Moodle's export. It does no harm unless it garbled other text too. */
function withoutMisreadMark(rows: Row[]): Row[] {
  const [first, ...others] = rows;
  const [, title] = MISREAD_START.exec(first?.cells[0] ?? '') ?? [];
  if (!first || title === undefined) return rows;
  const mended = [{ ...first, cells: first.cells.with(0, title) }, ...others];
  const garbled = mended.find(({ cells }) => cells.some((cell) => /\P{ASCII}/u.test(cell)));
  if (!garbled) return mended;
  throw faultyList(
    `Line ${garbled.line} has garbled letters, because this workbook was made from a CSV file that was not opened as UTF-8. Send that CSV file itself.`,
  );
}

function namesOf(sheets: readonly { name: string }[]): string {
  return sheets
    .slice(0, MAX_NAMED_SHEETS)
    .map(({ name }) => excerpt(name))
    .join(', ');
}
