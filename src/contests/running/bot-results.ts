// What becomes of a battle from the queue once it has been played.
import { newStart, unratedPlayer } from '../../battles/start.js';
import type { Sql } from '../../db/backends/backend.js';
import type { StoreClock } from '../../db/clock.js';
import type { Battle } from '../../db/queries/battles.js';
import { lockTournaments } from '../../db/queries/due.js';
import { type BattleToStore, insertBattles } from '../../db/queries/results.js';
import { textOfMoves } from '../../games/moves/stored.js';
import { mapPair, opposite } from '../../games/sides.js';
import type { BotPlay } from '../../workers/bots/jobs.js';
import type { Host } from '../host.js';
import {
  bookUsage,
  bookWaste,
  type FinishedRow,
  putResults,
  type QueuedBattle,
  type Usage,
} from '../queries/bot-battles.js';
import type { BotReport } from '../queries/side-matches.js';
import { countSideBattles } from './side-results.js';

export interface Finished {
  queued: QueuedBattle;
  row: FinishedRow;
  /** A trial's battle is not stored. */
  battle?: BattleToStore;
  startedMs: number;
  usedMs: number;
}

const isSparring = ({ side }: QueuedBattle) => side?.purpose === 'trial' || side?.purpose === 'try';

export function resultOf(
  clock: StoreClock,
  id: string,
  queued: QueuedBattle,
  played: BotPlay,
): Pick<Finished, 'row' | 'battle'> {
  const { tournament, ordinal, rules, seed, seats, botClock, isReturn, side } = queued;
  const { moves, fault, outputs, period, opening } = played;
  const { checksum, scores, ...ending } = played.result as NonNullable<BotPlay['result']>;
  const row: FinishedRow = { id, result: { ...ending, scores, period } };
  if (isSparring(queued)) row.report = JSON.stringify(botReportOf(queued, played));
  if (side?.purpose === 'trial') return { row };
  if (fault && !side) {
    row.fault_player = seats[fault.seat].player;
    row.fault = JSON.stringify({ Reason: fault.reason, Output: outputs[fault.seat] });
  }
  const isTry = side?.purpose === 'try' || undefined;
  const practiceSeat = side && opposite(side.seat);
  const reference = practiceSeat === undefined ? undefined : seats[practiceSeat].reference?.name;
  const battle: Battle = {
    ...newStart(clock, rules, false),
    ...ending,
    seed,
    checksum,
    moves: textOfMoves(moves),
    players: mapPair(seats, ({ player, elo }) => unratedPlayer(player, '', {}, elo)),
    practiceSeat,
    place: isTry ? undefined : { tournament, match: null, ordinal },
    botTerms: { clock: botClock, opening, isReturn, reference, isTry },
  };
  return {
    row: { ...row, battle_id: battle.id },
    battle: { battle, entries: mapPair(seats, ({ stored }) => stored) },
  };
}

/** In a trial, any bot that forfeits is the player's own. In a try, a rival's fault is none of their business. */
function botReportOf({ side }: QueuedBattle, { fault, outputs }: BotPlay): BotReport {
  const seat = (side?.purpose === 'trial' ? fault?.seat : undefined) ?? side?.seat ?? 0;
  return { Output: outputs[seat], Fault: fault?.seat === seat ? fault.reason : null };
}

/** Call it in a transaction. Only the first result of each row counts. */
export async function storeResults(sql: Sql, host: Host, all: readonly Finished[]): Promise<void> {
  await lockTournaments(
    sql,
    all.map(({ queued }) => queued.tournament),
  );
  const ids = await putResults(
    sql,
    all.map(({ row }) => row),
  );
  const wanted = all.filter(({ row }) => ids.has(row.id));
  for (const { row, queued, usedMs } of all) if (!ids.has(row.id)) await bookWaste(sql, queued, usedMs);
  const battles = wanted.flatMap(({ battle }) => battle ?? []);
  if (battles.length > 0) await insertBattles(sql, battles);

  for (const tournament of new Set(wanted.map(({ queued }) => queued.tournament))) {
    const own = wanted.filter(({ queued }) => queued.tournament === tournament);
    for (const payer of new Set(own.map(({ queued }) => queued.payer)))
      await bookUsage(sql, {
        tournament,
        payer,
        ...usageOf(own.filter(({ queued }) => queued.payer === payer)),
      });
    const sideMatches = own.flatMap(({ queued }) => queued.side?.id ?? []);
    if (sideMatches.length > 0) await countSideBattles(sql, host, tournament, sideMatches);
  }
}

function usageOf(battles: readonly Finished[]): Omit<Usage, 'tournament' | 'payer'> {
  const usedMsOf = (some: readonly Finished[]) => some.reduce((sum, { usedMs }) => sum + usedMs, 0);
  // The computer thinks less than a bot, so sparring would spoil the forecast.
  const timed = battles.filter(({ queued }) => !isSparring(queued));
  const spanMs = Math.max(0, ...timed.map(({ startedMs }) => performance.now() - startedMs));
  return {
    usedMs: usedMsOf(battles),
    timed: { battles: timed.length, usedMs: usedMsOf(timed), spanMs },
    isForStep: battles.some(({ queued }) => !queued.side),
  };
}
