// A step plays no bots. It counts their battles that have been played, and queues those that are wanted next.
import type { Pair } from '../../games/game.js';
import { mapPair } from '../../games/sides.js';
import { gameRulesOf } from '../host.js';
import { type BotSeat, type QueuedBattle, readQueue } from '../queries/bot-battles.js';
import type { Tournament } from '../queries/tournaments.js';
import { matchRulesOf } from '../rules/index.js';
import type { Match } from '../rules/match.js';
import { QueuedMatches, type Wish } from '../rules/queued.js';
import { type Field, GAME_FAILED, type Step, type TournamentFailure } from './step.js';

/** How many battles one tournament may have in the queue. That keeps a lab of servers busy, and a step short. */
export const MOST_WAITING = 2_000;

/** A round's part of the queue, as a step sees it. */
export interface BotQueue {
  matches: QueuedMatches;
  waiting: number;
}

export async function botQueueOf({ host, tournament }: Step): Promise<BotQueue | undefined> {
  if (!tournament.hasMoves) return undefined;
  const rows = await readQueue(host.db, tournament.rowId);
  return {
    matches: new QueuedMatches(rows, matchRulesOf(tournament)),
    waiting: rows.filter(({ result }) => !result).length,
  };
}

export function countBotBattles(
  step: Step,
  { contestantOf }: Field,
  matches: readonly Match[],
  queue: BotQueue,
): TournamentFailure | undefined {
  for (const match of matches) {
    const { counted, hasFailed } = queue.matches.count(match);
    step.counted.push(...counted);
    if (hasFailed) return { match, reason: GAME_FAILED };
    step.needless.push(...queue.matches.uncounted(match).needless.map(({ id }) => id));
    for (const group of queue.waiting < MOST_WAITING ? queue.matches.unqueued(match) : [])
      for (const wish of queue.matches.wishFor(match, group)) {
        queue.waiting++;
        step.queued.push(battleFor(step.tournament, wish, mapPair(wish.seats, contestantOf)));
      }
  }
  return undefined;
}

export function battleFor(tournament: Tournament, wish: Wish, seats: Pair<BotSeat>): QueuedBattle {
  return {
    payer: 0,
    headStart: 0,
    ...wish,
    tournament: tournament.rowId,
    rules: gameRulesOf(tournament),
    botClock: tournament.botClock,
    seats: mapPair(seats, ({ player, elo, stored }) => ({ player, elo, stored })),
  };
}
