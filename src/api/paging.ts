import { z } from 'zod';
import type { Format } from '../battles/report.js';
import { formatOf, VARIES } from './accept.js';
import { wholeNumberFrom } from './input/fields.js';
import { type Access, type Call, Reply, TEXT_TYPE } from './route.js';

export const DEFAULT_PAGE_SIZE = 100;
export const ROW_ID_CURSOR = /^\d{1,15}$/;

export const pageSize = wholeNumberFrom(1, 1_000).default(DEFAULT_PAGE_SIZE);

/** The parameters of a list that comes in pages. */
export function pageParameters(cursorPattern: RegExp) {
  return {
    limit: pageSize,
    cursor: z
      .string()
      .refine((value) => cursorPattern.test(value), 'must come from the Link header of the page before')
      .optional()
      .describe('From the `Link: <...>; rel="next"` header of the page before.'),
  };
}

/**
 * Reads the rows for `page` in several short statements, between which others get the database. For lists
 * whose rows never move. `read` gives those that follow a row, or the first ones.
 */
export async function readInSlices<Row>(
  limit: number,
  read: (after: Row | undefined, count: number) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = [];
  while (rows.length <= limit) {
    const count = Math.min(limit - rows.length, DEFAULT_PAGE_SIZE) + 1;
    const slice = await read(rows.at(-1), count);
    rows.push(...slice);
    if (slice.length < count) break;
  }
  return rows;
}

/** `rows` were read with a limit one higher than asked, which tells whether another page follows. */
export function cutPage<Row>(
  call: Call<Access, { limit: number }>,
  rows: readonly Row[],
  cursorOf: (row: Row) => string | number,
): { shown: Row[]; headers: { Link?: string } } {
  const { limit } = call.query;
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    shown: rows.slice(0, limit),
    headers: last === undefined ? {} : { Link: linkTo(call, cursorOf(last), 'next') },
  };
}

/** The `show` of a page whose rows need no change. */
export const asItIs = <Row>(row: Row) => row;

/** Cuts a page, and makes the reply. With `asText`, the client chooses between JSON and text. */
export function page<Row, Item>(
  call: Call<Access, { limit: number; format?: Format | 'csv' | 'xlsx' | undefined }>,
  rows: readonly Row[],
  cursorOf: (row: Row) => string | number,
  show: (row: Row) => Item,
  asText?: (items: Item[]) => string,
): Reply {
  const { shown, headers } = cutPage(call, rows, cursorOf);
  const items = shown.map(show);
  if (!asText) return Reply.json(items, headers);
  return formatOf(call.request, call.query.format, 'json') === 'plain'
    ? new Reply(TEXT_TYPE, asText(items), { ...headers, ...VARIES })
    : Reply.json(items, { ...headers, ...VARIES });
}

/** For the header `Link`. Without a cursor it leads to the first page. */
export function linkTo(
  { request, query }: Call<Access, object>,
  cursor: string | number | undefined,
  rel: 'next' | 'prev',
): string {
  const kept = Object.entries({ ...query, around: undefined, cursor }).filter(
    ([, value]) => value !== undefined,
  );
  const search = new URLSearchParams(kept.map(([key, value]): [string, string] => [key, String(value)]));
  return `<${request.path}?${search}>; rel="${rel}"`;
}
