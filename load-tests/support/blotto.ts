import { fileURLToPath } from 'node:url';

export const BLOTTO = fileURLToPath(new URL('../../examples/games/blotto.js', import.meta.url));

/** 100 soldiers, cut at nine random places. */
export function randomPlan(): number[] {
  const cuts = Array.from({ length: 9 }, () => Math.floor(Math.random() * 101)).sort(
    (one, other) => one - other,
  );
  return [...cuts, 100].map((cut, index) => cut - (cuts[index - 1] ?? 0));
}
