// What the pool's threads do for a tournament.

import type { Rules } from '../games/game-list.js';
import { entryOfText } from '../workers/entry-text.js';
import { attempt, inOneSlice } from '../workers/guards.js';
import { done, loading } from '../workers/thread-state.js';
import type { Crosstable } from './formats/crosstable.js';
import { nextMatches, orderOf, type TournamentRules } from './formats/index.js';
import { linesOf } from './formats/lines.js';
import type { Match } from './formats/match.js';
import { type MatchRules, playBout, unfinished } from './formats/match.js';

/** Short, since a battle from the queue may be waiting for this thread. */
const SLICE_MS = 8;

interface TableTask {
  rules: TournamentRules;
  table: Crosstable;
}

export interface PlayTask {
  rules: Rules;
  matchRules: MatchRules;
  runsPlugins: boolean;
  matches: Match[];
  /** Of these matches' players, as JSON text, by seed. */
  entries: Map<number, string>;
}

export interface Played {
  /** Those that were begun, with their scores so far. */
  matches: Match[];
  /** Why the last of them could not go on. */
  failure: string | undefined;
}

export const pair = ({ rules, table }: TableTask) => done(attempt(() => nextMatches(rules, table)));

export const rank = ({ rules, table }: TableTask) => done(linesOf(table, orderOf(rules)));

export async function play({ rules, matchRules, runsPlugins, matches, entries }: PlayTask) {
  const { versions } = await loading;
  const game = attempt(() => versions.find(rules));
  if ('error' in game) return done(game);
  // No game's result depends on a name.
  const seatOf = (seed: number) => ({ Username: '', ...entryOfText(entries.get(seed) as string) });
  let last = matches[0] as Match;
  const results = inOneSlice(
    { runsPlugins, sliceMs: SLICE_MS },
    unfinished(matches, matchRules),
    (match) => {
      last = match;
      playBout(match, matchRules, game, seatOf);
      return undefined;
    },
    (failure) => failure !== undefined,
  );
  return done<Played>({
    matches: matches.slice(0, matches.indexOf(last) + 1),
    failure: results.at(-1)?.error,
  });
}
