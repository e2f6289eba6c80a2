import type { Pair, Side } from './game.js';

export function opposite(side: Side): Side {
  return side === 0 ? 1 : 0;
}

/** `map` for a pair, whose result is still known to be a pair. */
export function mapPair<T, U>(pair: Pair<T>, convert: (item: T, side: Side) => U): [U, U] {
  return [convert(pair[0], 0), convert(pair[1], 1)];
}

export function swapped<T>([first, second]: Pair<T>): Pair<T> {
  return [second, first];
}
