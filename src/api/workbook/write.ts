import writeXlsxFile from 'write-excel-file/node';
import type { Cell } from '../csv.js';

const WIDTH = { least: 10, most: 40 };
/** In a workbook `_x0041_` stands for `A`, and the library leaves such text as it is. */
const LOOKS_ESCAPED = /_(?=x[\da-f]{4}_)/gi;

/** Each line of `input` is a JSON list of rows. Text is stored as text, so that none of it becomes a formula or a number. */
export function write(input: Buffer): Promise<Buffer> {
  const lines = input.toString().trimEnd().split('\n');
  const rows = lines.flatMap((line): Cell[][] => JSON.parse(line));
  const columns = rows[0]?.map((_, place) => {
    const longest = rows.reduce((most, row) => Math.max(most, String(row[place] ?? '').length), WIDTH.least);
    return { width: Math.min(longest, WIDTH.most) + 2 };
  });
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? cell.replace(LOOKS_ESCAPED, '_x005F_') : cell)),
  );
  return writeXlsxFile(cells, { columns, stickyRowsCount: 1 }).toBuffer();
}
