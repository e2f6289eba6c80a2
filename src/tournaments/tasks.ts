// What the pool's threads do for a tournament.

import type { Rules } from '../games/game-list.js';
import { entryOfText } from '../workers/entry-text.js';
import { attempt, inOneSlice } from '../workers/guards.js';
import { done, loading } from '../workers/thread-state.js';
import { type Crosstable, linesOf } from './formats/crosstable.js';
import type { FormatName } from './formats/format.js';
import { FORMATS, nextMatches } from './formats/index.js';
import type { Match } from './formats/match.js';
import { type MatchRules, playBout, unfinished } from './formats/match.js';

/** Short, since a battle from the queue may be waiting for this thread. */
const SLICE_MS = 8;

export interface TableTask {
  format: FormatName;
  table: Crosstable;
}

export interface PlayTask {
  rules: Rules;
  matchRules: MatchRules;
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

export const pair = ({ format, table }: TableTask) => done(attempt(() => nextMatches(format, table)));

export const rank = ({ format, table }: TableTask) => done(linesOf(table, FORMATS[format].criteria));

export async function play({ rules, matchRules, matches, entries }: PlayTask) {
  const { versions } = await loading;
  const game = attempt(() => versions.find(rules));
  if ('error' in game) return done(game);
  // No game's result depends on a name.
  const seatOf = (seed: number) => ({ Username: '', ...entryOfText(entries.get(seed) as string) });
  let last = matches[0] as Match;
  const results = inOneSlice(
    { runsPlugins: rules.plugins.length > 0, sliceMs: SLICE_MS },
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
