import Negotiator from 'negotiator';
import type { Format } from '../battles/report.js';
import type { Request } from '../server/http/message.js';

const TYPES = { json: 'application/json', plain: 'text/plain' };
/** No real client names this many media ranges, and each one costs a parse. */
const MAX_RANGES = 32;

/** For every answer that depends on `Accept`. */
export const VARIES = { Vary: 'Accept' };

/** What the query `asked` for, or else what `Accept` ranks higher, or else the `usual`. */
export function formatOf<Asked extends string = never>(
  request: Request,
  asked: Asked | undefined,
  usual: Format,
): Asked | Format {
  if (asked) return asked;
  const other = usual === 'json' ? 'plain' : 'json';
  return preferredType(request, [TYPES[usual], TYPES[other]]) === TYPES[other] ? other : usual;
}

/** The media type among `types` that `Accept` ranks highest. If it prefers none, this gives nothing or the first. */
export function preferredType({ headers }: Request, types: readonly string[]): string | undefined {
  const ranges = headers.get('accept')?.split(',', MAX_RANGES) ?? [];
  if (ranges.every((range) => range === '*/*')) return undefined;
  const bestFor = (order: string[]) =>
    new Negotiator({ headers: { accept: order.join() } }).mediaType([...types]);
  const best = bestFor(ranges);
  // The library also ranks by position, but axios names JSON first without preferring it.
  return best === bestFor(ranges.toReversed()) ? best : undefined;
}

/** Looking for `text/html` would not do, since Java's client asks for that by default. */
export function isFromBrowser({ headers }: Request): boolean {
  return headers.get('accept')?.includes('application/xhtml+xml') ?? false;
}
