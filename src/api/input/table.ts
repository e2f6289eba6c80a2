// Rows and headers, whether they come from a CSV file or from a workbook.
import { headerKey } from '../../lib/header-key.js';
import { excerpt, Refusal } from '../../lib/refusal.js';

/** Titles and notes may stand above the header, up to this line. */
export const LAST_HEADER_LINE = 100;
const MAX_NAMED_COLUMNS = 50;

export interface Row {
  /** Where it starts in a CSV file, or its number in a sheet, from 1. */
  line: number;
  cells: string[];
  /** In a workbook: the places of numbers that the sheet may show with leading zeros, which `cells` lack. */
  maybePadded?: number[];
}

export function tidied(text = ''): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function isHeader({ cells }: Row, keyColumn: string): boolean {
  const key = headerKey(keyColumn);
  return cells.some((cell) => headerKey(cell) === key);
}

/** The place of the first of these columns that the header has. */
export function findColumn({ line, cells }: Row, ...names: string[]): number | undefined {
  const keys = cells.map(headerKey);
  for (const name of names) {
    const place = keys.indexOf(headerKey(name));
    if (place === -1) continue;
    if (place === keys.lastIndexOf(headerKey(name))) return place;
    throw faultyList(`Line ${line} has two columns called "${excerpt(name)}". Rename one.`);
  }
  return undefined;
}

export function getColumn(header: Row, name: string): number {
  const place = findColumn(header, name);
  if (place !== undefined) return place;
  const known = header.cells.filter(Boolean).slice(0, MAX_NAMED_COLUMNS).map(excerpt).join(', ');
  throw faultyList(`No column is called "${excerpt(name)}". Line ${header.line} has: ${known}.`);
}

/** This refusal quotes no cell, since without a header any of them could be a password. */
export function noHeader(keyColumn: string): Refusal {
  return faultyList(
    `No line is a header with a column called "${excerpt(keyColumn)}". Add one, or say which column has the usernames, as in ?username=Email+address.`,
  );
}

export function faultyList(detail: string): Refusal {
  return new Refusal('invalid_csv', detail);
}
