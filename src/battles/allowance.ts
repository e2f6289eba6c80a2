import type { Sql } from '../db/backends/backend.js';
import { countAttempts } from '../db/queries/attempts.js';
import { DAY_MS } from '../games/ratings.js';
import type { Result } from './finish.js';

/** A count's key names its day, so the count only has to outlast that day. */
const KEPT_SECONDS = (2 * DAY_MS) / 1000;

/**
 * Makes a result unrated if its two players have already had `most` rated battles in that game on that UTC day.
 * Call it in the transaction that stores them, with their standings locked.
 */
export async function withinAllowance(sql: Sql, results: readonly Result[], most: number): Promise<Result[]> {
  const keys = results.filter(({ isRated }) => isRated).map(pairAndDayOf);
  const counts = await countAttempts(
    sql,
    keys.map((key) => ({ key, windowSeconds: KEPT_SECONDS })),
  );
  // The counts include all of these results, so it is the last of them that are too many.
  return results
    .toReversed()
    .map((result) => {
      if (!result.isRated) return result;
      const key = pairAndDayOf(result);
      const count = counts.get(key) ?? 0;
      counts.set(key, count - 1);
      return count <= most ? result : { ...result, isRated: false };
    })
    .reverse();
}

function pairAndDayOf({
  game,
  playedAtMs,
  participants: [{ player: one }, { player: other }],
}: Result): string {
  return `rated ${game} ${Math.min(one, other)} ${Math.max(one, other)} ${Math.floor(playedAtMs / DAY_MS)}`;
}
