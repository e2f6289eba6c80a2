// What a thread of the pool does for `POST /odds`.
import type { Pair } from '../games/game.js';
import { bestiaryOf } from '../games/mtcg/index.js';
import { exactOdds, type OddsCard } from '../games/mtcg/odds.js';
import { attempt } from '../workers/guards.js';
import { done, loading } from '../workers/thread-state.js';

export async function odds(decks: Pair<readonly OddsCard[]>) {
  const { versions, missing } = await loading;
  // A card of a missing species would pass as a plain monster.
  const [absent] = Object.keys(missing);
  return done(
    absent
      ? { error: `The plugin ${absent} is not loaded` }
      : attempt(() => exactOdds(decks, bestiaryOf(versions.games))),
  );
}
