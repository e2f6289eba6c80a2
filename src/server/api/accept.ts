import type { Format } from '../../battles/report.js';
import type { Request } from '../http/message.js';

const JSON_RANGES = rangesCovering('application', 'json');
const TEXT_RANGES = rangesCovering('text', 'plain');
const WEIGHT = /;\s*q=([^;]*)/i;

/** For every answer that depends on `Accept`. */
export const VARIES = { Vary: 'Accept' };

/** What the query `asked` for, or else what `Accept` ranks higher, or else the `usual`. */
export function formatOf({ headers }: Request, asked: Format | undefined, usual: Format): Format {
  if (asked) return asked;
  const accept = headers.get('accept');
  if (accept === undefined || accept === '*/*') return usual;
  const lead = quality(accept, JSON_RANGES) - quality(accept, TEXT_RANGES);
  return lead > 0 ? 'json' : lead < 0 ? 'plain' : usual;
}

/** `text/html` would not tell, since Java's client asks for that by default. */
export function isFromBrowser({ headers }: Request): boolean {
  return headers.get('accept')?.includes('application/xhtml+xml') ?? false;
}

/** Patterns that find a range and its parameters, the most specific first. Splitting a long header costs far more. */
function rangesCovering(type: string, subtype: string): RegExp[] {
  return [`${type}/${subtype}`, `${type}/\\*`, '\\*/\\*'].map(
    (range) => new RegExp(`(?:^|,)\\s*${range}\\s*(;[^,]*)?(?:,|$)`, 'i'),
  );
}

/** The weight of the most specific range that covers the media type, as RFC 9110 has it. */
function quality(accept: string, ranges: readonly RegExp[]): number {
  for (const range of ranges) {
    const found = range.exec(accept);
    if (found) return Number(WEIGHT.exec(found[1] ?? '')?.[1] ?? 1);
  }
  return 0;
}
