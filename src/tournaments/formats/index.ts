import type { Crosstable } from './crosstable.js';
import type { Format, FormatName } from './format.js';
import { knockout } from './knockout.js';
import type { Match } from './match.js';
import { newMatch } from './match.js';
import { roundRobin } from './round-robin.js';
import { swiss } from './swiss.js';

/**
 * Of the pairings, the battles' seeds and seats, and the tables. Records are replayed with them, so a change
 * to any takes a new version, and the old one must stay playable.
 */
export const FORMAT_VERSION = 1;

export const FORMATS: Record<FormatName, Format> = { 'round-robin': roundRobin, swiss, knockout };

export function nextMatches(format: FormatName, table: Crosstable): Match[] {
  return FORMATS[format].pair(table).map((pair, index) => newMatch(table.matches + index + 1, pair));
}
