// A step plays no bots. It counts their battles that have been played, and queues those that are wanted next.
import { mapPair } from '../../games/sides.js';
import { gameRulesOf } from '../host.js';
import { type QueueRow, readQueue } from '../queries/bot-battles.js';
import { battlesIn, countBattle, isOver, keyOf, type Match, nextSetup } from '../rules/match.js';
import { type Field, GAME_FAILED, type Step, type TournamentFailure } from './step.js';

/** Of one payer's at a time. That keeps a lab of servers busy, and a step short. */
const MOST_WAITING = 2_000;

/** One payer's part of the queue, as a step sees it. */
export interface BotQueue {
  payer: number;
  /** By their match's key and their ordinal. One that this step has asked for has no row yet. */
  rows: Map<string, QueueRow | undefined>;
  waiting: number;
}

export async function botQueueOf({ host, tournament }: Step, payer: number): Promise<BotQueue | undefined> {
  if (!tournament.hasMoves) return undefined;
  const rows = await readQueue(host.db, tournament.rowId, payer);
  return {
    payer,
    rows: new Map(rows.map((row) => [`${row.matchKey} ${row.ordinal}`, row])),
    waiting: rows.filter(({ result }) => !result).length,
  };
}

/** A match's battles are played side by side, but counted in order. Calling this again asks for nothing twice. */
export function countBotBattles(
  step: Step,
  field: Field,
  matches: readonly Match[],
  queue: BotQueue,
): TournamentFailure | undefined {
  const { rules } = field;
  for (const match of matches) {
    while (!isOver(match, rules)) {
      const row = queue.rows.get(`${keyOf(match)} ${battlesIn(match)}`);
      if (!row?.result) break;
      if (row.result === 'failed') return { match, reason: GAME_FAILED };
      countBattle(match, nextSetup(match, rules), row.result);
      step.counted.push({ id: row.id, match: match.number });
    }
    if (!isOver(match, rules)) queueRest(step, field, match, queue);
  }
  return undefined;
}

/** Each tie-break depends on the one before it, so only the next of those is known. */
function queueRest(
  { tournament, queued }: Step,
  { rules, contestantOf }: Field,
  match: Match,
  queue: BotQueue,
): void {
  const [matchKey, end] = [keyOf(match), Math.max(rules.battles, battlesIn(match) + 1)];
  for (let ordinal = battlesIn(match); ordinal < end && queue.waiting < MOST_WAITING; ordinal++) {
    if (queue.rows.has(`${matchKey} ${ordinal}`)) continue;
    queue.rows.set(`${matchKey} ${ordinal}`, undefined);
    queue.waiting++;
    const { seed, seats } = nextSetup(match, rules, ordinal, ordinal);
    queued.push({
      tournament: tournament.rowId,
      payer: queue.payer,
      matchKey,
      ordinal,
      rules: gameRulesOf(tournament),
      botClock: tournament.botClock,
      seed,
      seats: mapPair(mapPair(seats, contestantOf), ({ player, elo, stored }) => ({ player, elo, stored })),
    });
  }
}
