import Negotiator from 'negotiator';
import type { Format } from '../../battles/report.js';
import type { Request } from '../http/message.js';

const TYPES = { json: 'application/json', plain: 'text/plain' };
/** More than any client names. Each costs a parse. */
const MAX_RANGES = 32;

/** For every answer that depends on `Accept`. */
export const VARIES = { Vary: 'Accept' };

/** What the query `asked` for, or else what `Accept` ranks higher, or else the `usual`. */
export function formatOf<Asked extends string = never>(
  { headers }: Request,
  asked: Asked | undefined,
  usual: Format,
): Asked | Format {
  const ranges = headers.get('accept')?.split(',', MAX_RANGES) ?? [];
  if (asked || ranges.every((range) => range === '*/*')) return asked ?? usual;
  const other = usual === 'json' ? 'plain' : 'json';
  const prefersOther = (order: string[]) =>
    new Negotiator({ headers: { accept: order.join() } }).mediaType([TYPES[usual], TYPES[other]]) ===
    TYPES[other];
  // The library also ranks by position, but axios names JSON first without preferring it.
  return prefersOther(ranges) && prefersOther(ranges.toReversed()) ? other : usual;
}

/** `text/html` would not tell, since Java's client asks for that by default. */
export function isFromBrowser({ headers }: Request): boolean {
  return headers.get('accept')?.includes('application/xhtml+xml') ?? false;
}
