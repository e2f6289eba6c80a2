// Lists for a spreadsheet, as a CSV file or as a workbook.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { awakeMs } from '../lib/awake-clock.js';
import { STOP_EARLY_MS } from '../lib/deadlines.js';
import { Overloaded } from '../lib/errors.js';
import { Refusal } from '../lib/refusal.js';
import type { Request } from '../server/http/message.js';
import { preferredType } from './accept.js';
import { attachment } from './attachment.js';
import { BYTE_ORDER_MARK, type Cell, CSV, csvLinesOf } from './csv.js';
import { oneOf } from './input/fields.js';
import { wholeIfShort } from './long-body.js';
import { type Access, type Call, JSON_OR_TEXT, Reply, type Route, stopIfUnwanted } from './route.js';
import { MAX_WRITTEN_ROWS } from './workbook/limits.js';
import { writeWorkbook, XLSX } from './workbook/run.js';

export type SheetFormat = 'csv' | 'xlsx';

/** For `answersIn`. */
export const SHEETS = [CSV, XLSX];
export const JSON_OR_SHEETS = ['application/json', ...SHEETS];
export const JSON_TEXT_OR_SHEETS = [...JSON_OR_TEXT, ...SHEETS];

/** A CSV file may have what a sheet of Excel or LibreOffice holds below its header. */
export const MAX_ROWS = { csv: 2 ** 20 - 1, xlsx: MAX_WRITTEN_ROWS };
/** This is well within the memory that the HTTP layer keeps for answers that are on their way. */
const MAX_MIB = 48;
const CSV_TYPE = `${CSV}; charset=utf-8`;
const ROWS_A_SLICE = 1_000;
const REMEDY = 'Narrow it with its parameters, or read it in pages.';

const WHOLE_LIST = '`csv` and `xlsx` give the whole list, for a spreadsheet. Without it, `Accept` decides.';

/** The query's `format`, for a list that also comes as text. */
export const listFormat = oneOf(['plain', 'json', 'csv', 'xlsx'])
  .optional()
  .describe(`\`plain\` gives a table as text. ${WHOLE_LIST}`);
export const jsonOrSheet = oneOf(['json', 'csv', 'xlsx']).optional().describe(WHOLE_LIST);

export function isSheet(format: string | undefined): format is SheetFormat {
  return format === 'csv' || format === 'xlsx';
}

export function offersSheets({ answersIn }: Route): boolean {
  return answersIn?.includes(XLSX) ?? false;
}

/** The `format` that `Accept` stands for, if it prefers a sheet to the route's other answers. */
export function acceptedSheet(request: Request, { answersIn = [] }: Route): SheetFormat | undefined {
  const type = preferredType(request, answersIn);
  return type === CSV ? 'csv' : type === XLSX ? 'xlsx' : undefined;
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
    await letOthersRun();
    if (awakeMs() > call.dueMs - STOP_EARLY_MS)
      throw new Overloaded(`This list takes too long now. ${REMEDY}`);
    stopIfUnwanted(call);
  }
}

interface Sheet<Row> {
  /** The file's name, without its ending. */
  name: string;
  head: readonly string[];
  slices: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
  /** Without this function, a row is an object, and `head` names its keys. */
  cellsOf?(row: Row): readonly Cell[];
}

/**
 * A file that Excel and LibreOffice open rightly, and in which no text becomes a formula.
 *
 * @example
 * sheetReply('xlsx', { name: 'grades', head: ['Points'], slices: [standings] }, call.dueMs);
 */
export async function sheetReply<Row>(format: SheetFormat, sheet: Sheet<Row>, dueMs: number): Promise<Reply> {
  const isCsv = format === 'csv';
  const encode = (rows: (readonly Cell[])[]) =>
    Buffer.from(isCsv ? csvLinesOf(rows) : `${JSON.stringify(rows)}\n`);
  const { cellsOf = (row) => sheet.head.map((key) => row[key as keyof Row] as Cell) } = sheet;
  const parts = [encode([sheet.head])];
  let [rows, bytes] = [0, 0];
  for await (const slice of sheet.slices) {
    const part = encode(slice.map(cellsOf));
    parts.push(part);
    rows += slice.length;
    bytes += part.length;
    if (rows > MAX_ROWS[format] || bytes > MAX_MIB * 2 ** 20) throw listTooLong(format);
  }
  const file = isCsv ? Buffer.concat([BYTE_ORDER_MARK, ...parts]) : await writeWorkbook(parts, dueMs);
  if (!file) throw listTooLong(format);
  return new Reply(isCsv ? CSV_TYPE : XLSX, file, attachment(`${sheet.name}.${format}`));
}

/** A CSV file with no limit on its length. It goes through the slices more than once. */
export async function streamedCsv<Row>({
  name,
  head,
  slices,
  cellsOf,
}: Required<Sheet<Row>>): Promise<Reply> {
  async function* pieces(): AsyncGenerator<string> {
    yield BYTE_ORDER_MARK + csvLinesOf([head]);
    for await (const slice of slices) yield csvLinesOf(slice.map(cellsOf));
  }
  return new Reply(CSV_TYPE, await wholeIfShort(pieces), attachment(`${name}.csv`));
}

export function listTooLong(format: SheetFormat): Refusal {
  const remedy = format === 'xlsx' ? 'Ask for format=csv, or narrow it with its parameters.' : REMEDY;
  return new Refusal(
    'list_too_long',
    `This list passes ${MAX_ROWS[format]} rows or ${MAX_MIB} MiB. ${remedy}`,
  );
}
