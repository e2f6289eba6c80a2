// What the pool's threads do for a tournament.

import type { Rules } from '../../games/game-list.js';
import { entryOfText } from '../../workers/entry-text.js';
import { attempt } from '../../workers/guards.js';
import { done, loading } from '../../workers/thread-state.js';
import { type LadderState, stepBotLadder } from '../rules/bot-ladder.js';
import type { Crosstable } from '../rules/crosstable.js';
import { nextMatches, orderOf, type TournamentRules } from '../rules/index.js';
import { linesOf } from '../rules/lines.js';
import type { Match } from '../rules/match.js';
import { type MatchRules, playNextBattle } from '../rules/match.js';
import { playInSlice } from './slice.js';

/** Short, since a battle from the queue may be waiting for this thread. */
const SLICE_MS = 8;

interface TableTask {
  rules: TournamentRules;
  table: Crosstable;
}

export interface MatchesTask {
  rules: Rules;
  matchRules: MatchRules;
  runsPlugins: boolean;
  matches: Match[];
  /** The entries of these matches' players, as JSON text, by contender. */
  entries: Map<number, string>;
}

export interface PlayedMatches {
  /** The matches that were begun, with their scores so far. */
  matches: Match[];
  /** Why the last of them could not go on. */
  failure: string | undefined;
}

export interface LadderTask extends Omit<LadderState, 'placements'> {
  /** As JSON text. */
  placements: string;
}

export const ladder = (task: LadderTask) =>
  done(stepBotLadder({ ...task, placements: JSON.parse(task.placements) }));

export const pair = ({ rules, table }: TableTask) => done(attempt(() => nextMatches(rules, table)));

export const rank = ({ rules, table }: TableTask) => done(linesOf(table, orderOf(rules)));

export async function play({ rules, matchRules, runsPlugins, matches, entries }: MatchesTask) {
  const { versions } = await loading;
  const game = attempt(() => versions.find(rules));
  if ('error' in game) return done(game);
  // No game's result depends on a name.
  const seatOf = (contender: number) => ({ Username: '', ...entryOfText(entries.get(contender) as string) });
  const { last, failure } = playInSlice({ runsPlugins, sliceMs: SLICE_MS }, matches, matchRules, (match) =>
    playNextBattle(match, matchRules, game, seatOf),
  );
  return done<PlayedMatches>({ matches: matches.slice(0, matches.indexOf(last) + 1), failure });
}
