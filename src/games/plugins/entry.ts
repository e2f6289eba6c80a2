import { NO_CARDS } from '../mtcg/entry.js';

const MAX_ENTRY_BYTES = 4_096;

/** What a player brings to a plugin's game, as the record shows it. */
export interface SubmittedEntry {
  Entry: unknown;
}

export function submitted(Entry: unknown): SubmittedEntry {
  return { ...NO_CARDS, Entry };
}

/** Why no game could take this as an entry, as words to follow its name. */
export function whyUnstorable(entry: unknown): string | undefined {
  let areFinite = true;
  const text = JSON.stringify(entry, (_key, value) => {
    areFinite &&= typeof value !== 'number' || Number.isFinite(value);
    return value;
  });
  if (!areFinite) return 'has a number that is too large';
  return Buffer.byteLength(text ?? '') > MAX_ENTRY_BYTES
    ? `must have at most ${MAX_ENTRY_BYTES} bytes as JSON`
    : undefined;
}
