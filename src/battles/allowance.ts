import { countForDays } from '../db/attempts.js';
import type { Sql } from '../db/backends/backend.js';
import { DAY_MS } from '../games/ratings.js';
import type { Result } from './rate.js';

/**
 * Makes each result unrated whose two players have had `most` rated battles in its game and UTC day.
 * Call it in the transaction that stores them, with their standings locked.
 */
export async function withinAllowance(sql: Sql, results: readonly Result[], most: number): Promise<Result[]> {
  const counts = await countForDays(sql, results.filter(({ isRated }) => isRated).map(pairAndDayOf));
  return results.map((result) => {
    if (!result.isRated) return result;
    const key = pairAndDayOf(result);
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier < most ? result : { ...result, isRated: false };
  });
}

function pairAndDayOf({
  game,
  playedAtMs,
  contenders: [{ player: one }, { player: other }],
}: Result): string {
  return `rated ${game} ${Math.min(one, other)} ${Math.max(one, other)} ${Math.floor(playedAtMs / DAY_MS)}`;
}
