import { Interrupted } from '../../db/due-loop.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import type { PlayersFault } from '../../db/queries/tournament-faults.js';
import type { Tournament } from '../../db/queries/tournaments.js';
import { NEW_STANDING } from '../../games/ratings.js';
import type { BattlePool } from '../../workers/pool.js';
import { matchRulesOf } from '../formats/index.js';
import { FORFEIT, type Match, newMatch } from '../formats/match.js';
import { type Entrant, type Host, rulesOf } from '../host.js';
import { GAME_FAILED, playBotMatches } from '../moves/bot-matches.js';
import { emptyHarvest, type Harvest } from '../moves/bout.js';
import { type Pace, playMatches } from '../play-matches.js';

/**
 * The one place where a ladder's matches get played. It fills in their scores, in `matches` itself, and returns what
 * else is to be stored. Those that are not over when the time is up are given again. `entries` are by player, and each
 * match has its `dice` for `nextBout`.
 */
export async function playLadderMatches(
  host: Host,
  ladder: Tournament,
  matches: Match[],
  entries: ReadonlyMap<number, StoredEntry>,
  pace: Pace,
): Promise<Harvest> {
  const values = await host.entries(ladder.game).load(host.db, [...entries.values()]);
  const harvest = emptyHarvest();
  function fail(match: Match, reason: string): void {
    if (!canPlay(host.pool, ladder)) throw new Interrupted();
    harvest.faults.push(...failMatch(match, reason));
  }
  if (ladder.clock) {
    const entrants = new Map(
      [...entries].map(([player, stored], index) => [
        player,
        { seed: player, player, name: '', elo: NEW_STANDING.elo, stored, entry: values[index] },
      ]),
    );
    const stage = {
      host,
      tournament: ladder,
      harvest,
      entrantOf: (player: number) => entrants.get(player) as Entrant,
    };
    for (const match of await playBotMatches(stage, matches, ladderRulesOf(ladder), pace))
      fail(match, GAME_FAILED);
    return harvest;
  }
  const texts = new Map([...entries.keys()].map((player, index) => [player, JSON.stringify(values[index])]));
  const rules = rulesOf(ladder);
  const task = { rules, matchRules: ladderRulesOf(ladder), matches, runsPlugins: rules.plugins.length > 0 };
  do {
    const failure = await playMatches(host.pool, task, (player) => texts.get(player) as string, pace);
    if (!failure?.match) break;
    fail(failure.match, failure.reason);
  } while (!pace.isTimeUp());
  return harvest;
}

/** Whatever the format of its final, a ladder's match may be drawn. */
export const ladderRulesOf = (ladder: Tournament) => matchRulesOf({ ...ladder, format: 'round-robin' });

/** Neither player gets a point, and both get the reason. */
export function failMatch(match: Match, Reason: string): PlayersFault[] {
  const { number, first, second } = match;
  Object.assign(match, newMatch(number, [first, second], FORFEIT.both));
  return [first, second].map((player) => ({ player, Match: number, Reason, Output: '' }));
}

/** If not, a match that fails here says nothing of its entries. */
export function canPlay(pool: BattlePool, ladder: Tournament): boolean {
  return pool.fault === undefined && pool.isUp(rulesOf(ladder));
}
