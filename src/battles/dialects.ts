import { LRUCache } from 'lru-cache';
import { type Dialect, localesToTry, STANDARD } from '../games/dialect.js';
import type { Rules } from '../games/game-list.js';
import { awakeMs } from '../lib/awake-clock.js';
import { PlayFailed } from '../lib/errors.js';
import type { BattlePool } from '../workers/pool.js';

const SEARCH_MS = 5_000;

/** It is tried first, since most of a store's old battles share one dialect. */
let lastFound: Dialect | undefined;
/** The ids for which a search has just failed. */
const hopeless = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });

/**
 * Plays something stored again, in the dialect that gives the stored outcome. `play` throws `PlayFailed` if the outcome
 * differs. If no dialect fits, the failure of the standard one is thrown.
 */
export async function inItsDialect<Result>(
  pool: BattlePool,
  stored: Pick<Rules, 'plugins'> & { id: string },
  play: (dialect: Dialect | undefined) => Promise<Result>,
): Promise<Result> {
  try {
    return await play(undefined);
  } catch (failure) {
    const { id, plugins } = stored;
    if (!(failure instanceof PlayFailed) || plugins.length === 0 || !pool.isUp(stored) || hopeless.has(id))
      throw failure;
    const endMs = awakeMs() + SEARCH_MS;
    for (const dialect of dialectsToTry(pool)) {
      try {
        const result = await play(dialect);
        lastFound = dialect;
        return result;
      } catch (error) {
        if (!(error instanceof PlayFailed)) throw error;
      }
      if (awakeMs() > endMs) break;
    }
    hopeless.set(id, true);
    throw failure;
  }
}

function* dialectsToTry({ usesLocale }: BattlePool): Generator<Dialect> {
  if (lastFound) yield lastFound;
  for (const locale of usesLocale ? localesToTry() : [STANDARD.locale]) {
    if (locale !== STANDARD.locale) yield { powers: 'v8', locale };
    yield { powers: 'libc', locale };
  }
}
