import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { awakeMs } from '../../lib/awake-clock.js';
import { Overloaded } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';
import { oneOf } from './input/fields.js';
import { type Access, type Call, type Cost, JSON_OR_TEXT, Reply, stopIfUnwanted } from './route.js';

export type Cell = string | number | boolean | null | undefined;
type Rows = readonly (readonly Cell[])[];

export const CSV = 'text/csv';

/** For `answersIn`. */
export const JSON_OR_CSV = ['application/json', CSV];
export const JSON_TEXT_OR_CSV = [...JSON_OR_TEXT, CSV];

/** What a sheet of Excel or LibreOffice holds below its header. */
export const MAX_CSV_ROWS = 2 ** 20 - 1;
/** Well within what the HTTP layer keeps for answers that are on their way. */
const MAX_CSV_MIB = 48;
const ROWS_A_SLICE = 1_000;
/** Stopping this early tells the cause, where the request's own deadline would blame the database. */
const LAST_SLICE_MS = 500;
const REMEDY = 'Narrow it with its parameters, or read it in pages.';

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

/** For a route that answers with `longCsvReply`. Like a replay, that is long work which stops when its caller hangs up. */
export function costOfList(format: string | undefined): Cost | undefined {
  return format === 'csv' ? 'replays' : undefined;
}

/** A list of any length in short steps, between which others are served. `read` gives the rows after one, or the first. */
export async function* slicesOf<Row>(
  call: Call<Access>,
  read: (after: Row | undefined, count: number) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let after: Row | undefined; ; ) {
    const slice = await read(after, ROWS_A_SLICE);
    yield slice;
    if (slice.length < ROWS_A_SLICE) return;
    after = slice.at(-1);
    await nextTurn();
    if (awakeMs() > call.dueMs - LAST_SLICE_MS)
      throw new Overloaded(`This list takes too long now. ${REMEDY}`);
    stopIfUnwanted(call);
  }
}

/** As `csvReply`, for `slicesOf` a list. */
export async function longCsvReply<Row>(
  fileName: string,
  head: readonly string[],
  slices: AsyncIterable<readonly Row[]>,
  cellsOf: (row: Row) => readonly Cell[],
): Promise<Reply> {
  const parts = [Buffer.from(BYTE_ORDER_MARK + linesOf([head]))];
  let [rows, bytes] = [0, 0];
  for await (const slice of slices) {
    const part = Buffer.from(linesOf(slice.map(cellsOf)));
    parts.push(part);
    rows += slice.length;
    bytes += part.length;
    if (rows > MAX_CSV_ROWS || bytes > MAX_CSV_MIB * 2 ** 20) throw listTooLong();
  }
  return fileReply(fileName, Buffer.concat(parts));
}

export function listTooLong(): Refusal {
  return new Refusal(
    'list_too_long',
    `This list passes ${MAX_CSV_ROWS} rows or ${MAX_CSV_MIB} MiB. ${REMEDY}`,
  );
}
