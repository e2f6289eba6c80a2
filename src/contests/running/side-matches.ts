// A side match is one of a player's bot that counts in no table: a trial, a try, or a match against a reference. It
// keeps one pair of battles in the queue at a time. Call each function with the tournament locked.
import type { Sql } from '../../db/backends/backend.js';
import type { Side } from '../../games/game.js';
import { mapPair } from '../../games/sides.js';
import { dropBotBattles, fileCounted, type QueuedBattle, queueBattles } from '../queries/bot-battles.js';
import {
  endSideMatches,
  insertSideMatches,
  type NewSideMatch,
  readSideMatches,
  type SideMatch,
  type SideResult,
  type SideRow,
} from '../queries/side-matches.js';
import { isOver, newMatch } from '../rules/match.js';
import { type CountedRow, QueuedMatches } from '../rules/queued.js';
import { shareOfFirst } from '../rules/references.js';

const MATCHES_A_STATEMENT = 512;

/** Returns the ids of the new side matches. */
export async function beginSideMatches(
  sql: Sql,
  tournament: number,
  matches: readonly NewSideMatch[],
): Promise<number[]> {
  const ids: number[] = [];
  for (let first = 0; first < matches.length; first += MATCHES_A_STATEMENT) {
    const begun = await insertSideMatches(sql, tournament, matches.slice(first, first + MATCHES_A_STATEMENT));
    await queueBattles(
      sql,
      begun.flatMap((side) => courseOfSide(side, []).next),
    );
    ids.push(...begun.map(({ id }) => id));
  }
  return ids;
}

export type EndedSideMatch = SideMatch & SideResult;

/** For side matches that have new results. Each gets its next pair of battles, or else it ends and is returned. */
export async function advanceSideMatches(
  sql: Sql,
  tournament: number,
  ids: readonly number[],
): Promise<EndedSideMatch[]> {
  const [queued, filed, ended]: [QueuedBattle[], CountedRow[], EndedSideMatch[]] = [[], [], []];
  for (const { rows, ...side } of await readSideMatches(sql, ids)) {
    if (rows.some(({ result }) => !result)) continue;
    const { match, counted, hasFailed, next } = courseOfSide(side, rows);
    if (hasFailed) ended.push({ ...side, share: null, battleIds: [], reports: [] });
    else if (isOver(match, side.setup.matchRules)) {
      // Only the final's battles are listed under a match, for its record.
      filed.push(...counted.map((row) => (side.purpose === 'rounds' ? row : { ...row, match: null })));
      ended.push({
        ...side,
        share: shareOfFirst(match),
        battleIds: rows.flatMap(({ battleId }) => battleId ?? []),
        reports: rows.flatMap(({ report }) => (report ? JSON.parse(report) : [])),
      });
    } else queued.push(...next);
  }
  await queueBattles(sql, queued);
  await fileCounted(sql, tournament, filed);
  const failed = ended.filter(({ share }) => share === null).map(({ id }) => id);
  if (failed.length > 0) await dropBotBattles(sql, tournament, { sideMatches: failed });
  if (ended.length > 0) await endSideMatches(sql, ended);
  return ended;
}

/** A side match keeps its rows in the queue until it ends, and its score is worked out from them each time. */
function courseOfSide({ id, tournament, player, purpose, setup }: SideMatch, rows: readonly SideRow[]) {
  const { match: identity, matchRules, seats, ...terms } = setup;
  const match = { ...newMatch(identity.number, [0, 1]), ...identity };
  const queue = new QueuedMatches(rows, matchRules);
  const { counted, hasFailed } = queue.count(match);
  const [group] = queue.unqueued(match);
  const next = (group ? queue.wishFor(match, group) : []).map(
    (wish): QueuedBattle => ({
      ...wish,
      ...terms,
      tournament,
      payer: player,
      seats: mapPair(wish.seats, (contender) => seats[contender as Side]),
      side: { id, purpose, seat: wish.seats.indexOf(0) as Side },
    }),
  );
  return { match, counted, hasFailed, next };
}
