import { strFromU8, Unzip, UnzipInflate, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/node';
import type { Row } from '../input/table.js';
import { MAX_CHARACTERS, MAX_UNPACKED_BYTES } from './limits.js';

/** Deflate packs about 1,000 to 1 at best, so the limit is never passed by more than 4 MiB. */
const STEP_BYTES = 4_096;
/** A number format such as `000`, which shows 7 as 007. */
const PADDING_FORMAT = /(?<=formatCode=")0{2,}(?=")/g;

export interface Sheet {
  name: string;
  /** Without the empty ones. */
  rows: Row[];
}

export type Reading = { sheets: Sheet[] } | { fault: 'unpacks too far' | 'too much text' | 'unreadable' };

/** The first `maxRows` rows of each sheet, with every cell as text. */
export async function read(file: Buffer, maxRows: number): Promise<Reading> {
  try {
    const parts = unpack(file);
    if (!parts) return { fault: 'unpacks too far' };
    const formats = strFromU8(parts['xl/styles.xml'] ?? new Uint8Array()).match(PADDING_FORMAT) ?? [];
    const paddedLength = formats.reduce((most, { length }) => Math.max(most, length), 0);
    // The library trusts the sizes that a zip declares, so it gets a new zip of the parts that were counted.
    const workbook = await readXlsxFile(Buffer.from(zipSync(parts, { level: 0 })), { trim: false });
    const sheets = workbook.map(({ sheet, data }) => ({
      name: sheet,
      rows: rowsOf(data, maxRows, paddedLength),
    }));
    let characters = 0;
    for (const { rows } of sheets)
      for (const { cells } of rows) for (const cell of cells) characters += cell.length + 1;
    return characters > MAX_CHARACTERS ? { fault: 'too much text' } : { sheets };
  } catch {
    return { fault: 'unreadable' };
  }
}

/** The XML parts by their paths, or nothing if they pass the limit. It counts the bytes that really come out. */
function unpack(file: Buffer): Record<string, Uint8Array> | undefined {
  const parts: Record<string, Uint8Array> = {};
  let bytes = 0;
  const zip = new Unzip((part) => {
    if (!/\.(xml|rels)$/.test(part.name)) return;
    const chunks: Uint8Array[] = [];
    part.ondata = (error, chunk, isLast) => {
      if (error) throw error;
      bytes += chunk.length;
      chunks.push(chunk);
      if (isLast) parts[part.name] = Buffer.concat(chunks);
    };
    part.start();
  });
  zip.register(UnzipInflate);
  for (let start = 0; start < file.length; start += STEP_BYTES) {
    zip.push(file.subarray(start, start + STEP_BYTES), start + STEP_BYTES >= file.length);
    if (bytes > MAX_UNPACKED_BYTES) return undefined;
  }
  return parts;
}

function rowsOf(data: readonly unknown[][], maxRows: number, paddedLength: number): Row[] {
  const rows: Row[] = [];
  for (const [index, values] of data.entries()) {
    const cells = values.slice(0, values.findLastIndex((value) => value !== null) + 1).map(textOf);
    if (!cells.some((cell) => /\S/.test(cell))) continue;
    const maybePadded = cells.flatMap((cell, place) =>
      Number.isInteger(values[place]) && cell.length < paddedLength ? place : [],
    );
    if (rows.push({ line: index + 1, cells, maybePadded }) === maxRows) break;
  }
  return rows;
}

function textOf(value: unknown): string {
  return value instanceof Date ? value.toISOString().replace('T00:00:00.000Z', '') : String(value ?? '');
}
