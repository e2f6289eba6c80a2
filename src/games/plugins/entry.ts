import { z } from 'zod';

const MAX_ENTRY_BYTES = 4_096;

/** What a player brings to a plugin's game, as the record shows it. */
export interface SubmittedEntry {
  Entry: unknown;
}

export const submittedSchema = z.object({
  Entry: z.unknown().describe("In a plugin's game: what the player sent."),
});

/** Why no game could take this as an entry, as words to follow its name. */
export function whyUnstorable(entry: unknown): string | undefined {
  if (Buffer.byteLength(JSON.stringify(entry) ?? '') > MAX_ENTRY_BYTES)
    return `must have at most ${MAX_ENTRY_BYTES} bytes as JSON`;
  return hasOnlyFiniteNumbers(entry) ? undefined : 'has a number that JSON cannot hold';
}

/** JSON would turn any other into `null`. */
export function hasOnlyFiniteNumbers(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value !== 'object' || value === null || Object.values(value).every(hasOnlyFiniteNumbers);
}
