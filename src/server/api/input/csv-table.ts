import { CsvError, type Info, type Options, parse } from 'csv-parse/sync';
import { excerpt, Refusal } from '../../../lib/refusal.js';

const SEPARATORS = [',', ';', '\t', '|'];
/** Titles and notes may stand above the header, up to this line. */
const LAST_HEADER_LINE = 100;

const AS_PEOPLE_SAVE_IT: Options = {
  record_delimiter: '\n',
  trim: true,
  relax_quotes: true,
  relax_column_count: true,
  skip_empty_lines: true,
  skip_records_with_empty_values: true,
  info: true,
};

export interface CsvRow {
  /** Where it starts in the file, from 1. */
  line: number;
  cells: string[];
}

/** The rows under a file's header, which is the first line with a column called `keyColumn`. */
export class CsvTable {
  readonly header: CsvRow;
  /** One more than `maxRows`, if the file has more. */
  readonly rows: CsvRow[];
  readonly separator: string;

  constructor(file: string, keyColumn: string, maxRows: number) {
    const text = file.replace(/\r\n?/g, '\n');
    const lines = text.split('\n');
    const found = findHeader(lines, keyColumn);
    [this.header, this.separator] = [found.header, found.separator];
    const { line, cells } = this.header;
    // Blanked, not cut, so that lines keep their numbers. Files that were joined have the header again.
    const below = lines.map((each, index) =>
      index < line || isBlank(each) || each === lines[line - 1] ? '' : each,
    );
    this.rows = rowsOf(below.join('\n'), { delimiter: this.separator, to: maxRows + 1 });
    if (this.rows.length === 0) {
      const hint =
        lines.length === 1 && cells.length > 1 ? ' curl -d drops line ends: use --data-binary.' : '';
      throw faultyCsv(`The file has no row below its header.${hint}`);
    }
  }

  /** The place of a column, if there is one of this name. */
  find(name: string): number | undefined {
    const [place, another] = this.header.cells.flatMap((cell, index) => (isCalled(cell, name) ? index : []));
    if (another !== undefined)
      throw faultyCsv(`Line ${this.header.line} has two columns called "${excerpt(name)}". Rename one.`);
    return place;
  }

  get(name: string): number {
    const place = this.find(name);
    if (place !== undefined) return place;
    const known = this.header.cells.filter(Boolean).slice(0, 50).map(excerpt).join(', ');
    throw faultyCsv(`No column is called "${excerpt(name)}". Line ${this.header.line} has: ${known}.`);
  }
}

export function faultyCsv(detail: string): Refusal {
  return new Refusal('invalid_csv', detail);
}

/** Each line is read by itself, so that a stray quote in a title hides nothing. */
function findHeader(lines: readonly string[], keyColumn: string): { header: CsvRow; separator: string } {
  for (const [index, line] of lines.slice(0, LAST_HEADER_LINE).entries()) {
    if (!keyOf(line).includes(keyOf(keyColumn))) continue;
    for (const separator of SEPARATORS) {
      const [{ cells = [] } = {}] = rowsOf(line, { delimiter: separator, skip_records_with_error: true });
      if (cells.some((cell) => isCalled(cell, keyColumn)))
        return { header: { line: index + 1, cells }, separator };
    }
  }
  throw faultyCsv(
    `No line is a header with a column called "${excerpt(keyColumn)}", between commas, semicolons or tabs. Add one, or choose another column in the query.`,
  );
}

function rowsOf(text: string, options: Options): CsvRow[] {
  try {
    const records = parse(text, { ...AS_PEOPLE_SAVE_IT, ...options }) as unknown as {
      record: string[];
      info: Info;
    }[];
    return records.map(({ record, info }) => ({
      line: info.lines - (record.join('').split('\n').length - 1),
      cells: record,
    }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The library's own message may quote a password.
    const where = error.code === 'CSV_QUOTE_NOT_CLOSED' ? lineAfter(text, Number(error.bytes)) : error.lines;
    throw faultyCsv(`Line ${where}: a cell starts with a quote, and does not end with one.`);
  }
}

/** The line of the first quote beyond the bytes that were read well. */
function lineAfter(text: string, goodBytes: number): number {
  const bytes = Buffer.from(text);
  return bytes.toString('utf8', 0, bytes.indexOf('"', goodBytes)).split('\n').length;
}

/** A sheet can end in a million of these, and the library spends an error object on each short row. */
function isBlank(line: string): boolean {
  return /^[\s,;|]*$/.test(line);
}

function isCalled(cell: string, name: string): boolean {
  return keyOf(cell) === keyOf(name);
}

function keyOf(name: string): string {
  return name
    .replace(/[\s_-]/g, '')
    .normalize('NFC')
    .toLowerCase();
}
