import { stringify } from 'csv-stringify/sync';
import { oneOf } from './input/fields.js';
import { Reply } from './route.js';

export type Cell = string | number | boolean | null | undefined;
type Rows = readonly (readonly Cell[])[];

export const CSV = 'text/csv';

const WHOLE_LIST = '`csv` gives the whole list, for a spreadsheet.';

/** The query's `format`, for a list that also comes as text. */
export const listFormat = oneOf(['plain', 'json', 'csv'])
  .optional()
  .describe(`\`plain\` gives a table as text. ${WHOLE_LIST} Without it, \`Accept\` decides.`);
export const jsonOrCsv = oneOf(['json', 'csv']).optional().describe(WHOLE_LIST);

/** Without it, Excel reads the file in the machine's code page. */
const BYTE_ORDER_MARK = '\ufeff';

/**
 * The library escapes a formula at the very start of a cell. But a spreadsheet may trim spaces first, and one
 * that expects semicolons or tabs starts a new cell at each, whatever the quotes.
 */
const HIDDEN_FORMULA = /(?<=^\s+|[;\t\r\n][\s"]*)[=+\-@]/g;

function linesOf(rows: Rows): string {
  return stringify(rows as Cell[][], {
    record_delimiter: 'windows',
    quoted_match: /[;\t\r\n]/,
    escape_formulas: true,
    cast: { boolean: String, string: (text) => text.replace(HIDDEN_FORMULA, "'$&") },
  });
}

function fileReply(fileName: string, body: string | Buffer): Reply {
  return new Reply(`${CSV}; charset=utf-8`, body, {
    'Content-Disposition': `attachment; filename="${fileName.replace(/[^\w.-]/g, '_')}"`,
    'Cache-Control': 'no-store',
  });
}

/**
 * A file that Excel and LibreOffice open rightly, and in which no text becomes a formula.
 *
 * @example
 * csvReply('grades.csv', ['Username', 'Points'], [['red', 2.5]]);
 */
export function csvReply(fileName: string, head: readonly string[], rows: Rows): Reply {
  return fileReply(fileName, BYTE_ORDER_MARK + linesOf([head, ...rows]));
}
