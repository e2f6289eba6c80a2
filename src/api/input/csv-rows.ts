import { CsvError, type Info, type Options, parse } from 'csv-parse/sync';
import { faultyList, isHeader, LAST_HEADER_LINE, noHeader, type Row } from './table.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** Bounds on the search for the header, which reads the file's start once for each separator and each stray quote. */
const SEARCHED_CHARACTERS = 65_536;
const MAX_STRAY_QUOTES = 3;

/** A sheet can end in a million of these, and the library spends an error object on each short row. */
const EMPTY_ROW = /^(?:[ \t,;|]|"")+$/gm;

const AS_PEOPLE_SAVE_IT: Options = {
  record_delimiter: '\n',
  trim: true,
  relax_quotes: true,
  relax_column_count: true,
  skip_empty_lines: true,
  skip_records_with_empty_values: true,
};

/** The header, which is the first record with a cell called `keyColumn`, and up to `maxRows` records below it. */
export function readCsvRows(file: string, keyColumn: string, maxRows: number) {
  const text = evenedOut(file);
  const start = text.slice(0, SEARCHED_CHARACTERS);
  const [found] = SEPARATORS.flatMap((separator) => {
    const header = findHeader(start, separator, keyColumn);
    return header && header.line <= LAST_HEADER_LINE ? { separator, header } : [];
  }).sort((a, b) => a.header.line - b.header.line);
  if (!found) throw noHeader(keyColumn);

  const { separator, header } = found;
  const { rows, faultyLine } = recordsOf(text, header.line, { delimiter: separator, to: maxRows + 1 });
  // The library's own message may quote a password.
  if (faultyLine)
    throw faultyList(`Line ${faultyLine}: a cell starts with a quote, and does not end with one.`);
  if (!text.includes('\n') && header.cells.length > 1)
    throw faultyList('The file has no row below its header. curl -d drops line ends: use --data-binary.');
  return { rows, separator };
}

/** The records that could be the header, in order. Each line is read once with each separator. */
export function readCsvStart(file: string): Row[] {
  const start = evenedOut(file).slice(0, SEARCHED_CHARACTERS);
  return SEPARATORS.flatMap(
    (delimiter) => recordsOf(start, 1, { delimiter, to: LAST_HEADER_LINE }).rows,
  ).sort((a, b) => a.line - b.line);
}

/** Where two files were joined, the second has its byte order mark in the middle. */
function evenedOut(file: string): string {
  return file
    .replace(/\r\n?/g, '\n')
    .replace(/^\ufeff/gm, '')
    .replace(EMPTY_ROW, '');
}

/** A stray quote in a title hides nothing, since the search goes on in the line after it. */
function findHeader(text: string, delimiter: string, keyColumn: string): Row | undefined {
  for (let line = 1, quotes = 0; quotes <= MAX_STRAY_QUOTES; quotes++) {
    const { rows, faultyLine } = recordsOf(text, line, { delimiter, to: LAST_HEADER_LINE });
    const header = rows.find((row) => isHeader(row, keyColumn));
    if (header || !faultyLine) return header;
    line = faultyLine + 1;
  }
  return undefined;
}

/** The records from `firstLine` on, up to the line of a quote that the library cannot make sense of. */
function recordsOf(text: string, firstLine: number, options: Options): { rows: Row[]; faultyLine?: number } {
  const rest = Buffer.from(text.replace(new RegExp(`^(?:[^\\n]*\\n?){${firstLine - 1}}`), ''));
  const rows: Row[] = [];
  const collect = (cells: string[], { lines }: Info) => {
    rows.push({ line: firstLine - 1 + lines - lineEndsIn(cells.join('')), cells });
    return cells;
  };
  try {
    parse(rest, { ...AS_PEOPLE_SAVE_IT, ...options, on_record: collect });
    return { rows };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code !== 'CSV_QUOTE_NOT_CLOSED')
      return { rows, faultyLine: firstLine - 1 + Number(error.lines) };
    // The library gives the file's last line. The quote is the first one beyond the bytes that it read well.
    const before = rest.toString('utf8', 0, rest.indexOf('"', Number(error.bytes)));
    return { rows, faultyLine: firstLine + lineEndsIn(before) };
  }
}

function lineEndsIn(text: string): number {
  return text.split('\n').length - 1;
}
