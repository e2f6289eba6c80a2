import { z } from 'zod';
import { wholeNumberFrom } from './input/fields.js';
import { type Call, Reply } from './route.js';

export const ROW_ID_CURSOR = /^\d{1,15}$/;

/** The parameters of a list that comes in pages. */
export function pageParameters(cursorPattern: RegExp) {
  return {
    limit: wholeNumberFrom(1, 1_000).default(100),
    cursor: z
      .string()
      .refine((value) => cursorPattern.test(value), 'must come from the Link header of the page before')
      .optional()
      .describe('From the `Link: <...>; rel="next"` header of the page before.'),
  };
}

/** `rows` were read with a limit one higher than asked, which tells whether another page follows. */
export function page<Row>(
  { request, query }: Call<'player', { limit: number }>,
  rows: readonly Row[],
  cursorOf: (row: Row) => string | number,
  show: (row: Row) => unknown,
): Reply {
  const items = rows.slice(0, query.limit).map(show);
  const last = rows[query.limit - 1];
  if (last === undefined || rows.length <= query.limit) return Reply.json(items);
  const kept = Object.entries(query).filter(([key, value]) => value !== undefined && key !== 'around');
  const next = new URLSearchParams(kept.map(([key, value]): [string, string] => [key, String(value)]));
  next.set('cursor', String(cursorOf(last)));
  return Reply.json(items, { Link: `<${request.path}?${next}>; rel="next"` });
}
