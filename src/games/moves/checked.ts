// What a game returns is checked here, before anything else relies on it.
import type { Side } from '../game.js';
import { hasOnlyFiniteNumbers } from '../plugins/entry.js';

export const MAX_MOVE_BYTES = 4 * 1024;
export const MAX_STATE_BYTES = 64 * 1024;
/** For a list of moves, and for a board. */
export const MAX_LIST_BYTES = 256 * 1024;

/** `what` names the function that returned the value. */
export function notAsync<T>(value: T, what: string): T {
  if (!(value instanceof Promise)) return value;
  // Left alone, its rejection would end the thread.
  value.catch(() => {});
  throw new Error(`${what} must not be async`);
}

export function jsonOf(value: unknown, maxBytes: number, what: string): string {
  const text: string | undefined = JSON.stringify(notAsync(value, what));
  if (text === undefined) throw new Error(`${what} must return JSON, not ${typeof value}`);
  if (Buffer.byteLength(text) > maxBytes)
    throw new Error(`${what} may return ${maxBytes} bytes as JSON, and no more`);
  if (text.includes('null') && !hasOnlyFiniteNumbers(value))
    throw new Error(`${what} returned NaN or Infinity, which JSON cannot hold`);
  if (text.includes('{}') && hasCollection(value))
    throw new Error(`${what} returned a Map or a Set, which JSON cannot hold`);
  return text;
}

function hasCollection(value: unknown): boolean {
  return (
    value instanceof Map ||
    value instanceof Set ||
    (value instanceof Object && Object.values(value).some(hasCollection))
  );
}

export function seatOrNull(value: unknown, what: string): Side | null {
  if (value === 0 || value === 1 || value === null) return value;
  notAsync(value, what);
  throw new Error(`${what} must return 0, 1 or null`);
}
