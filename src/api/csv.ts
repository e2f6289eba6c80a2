import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | boolean | null | undefined;

export const CSV = 'text/csv';

/** Without this mark, Excel reads the file in the machine's code page. */
export const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/**
 * The library escapes a formula at the very start of a cell. But a spreadsheet may trim spaces first, and one
 * that expects semicolons or tabs starts a new cell at each, whatever the quotes.
 */
const HIDDEN_FORMULA = /(?<=^\s+|[;\t\r\n][\s"]*)[=+\-@]/g;

/** Lines of CSV in which no text becomes a formula. */
export function csvLinesOf(rows: readonly (readonly Cell[])[]): string {
  return stringify(rows as Cell[][], {
    record_delimiter: 'windows',
    quoted_match: /[;\t\r\n]/,
    escape_formulas: true,
    cast: { boolean: String, string: (text) => text.replace(HIDDEN_FORMULA, "'$&") },
  });
}
