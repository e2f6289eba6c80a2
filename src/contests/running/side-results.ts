import type { Sql } from '../../db/backends/backend.js';
import { settleTrial } from '../entries/submissions.js';
import type { Host } from '../host.js';
import { readTournament, saveTournament, type Tournament } from '../queries/tournaments.js';
import { advanceSideMatches } from './side-matches.js';

/**
 * Takes side matches forward in the very transaction that stores their battles, with their tournament locked. So no step
 * has to be woken for them, and a verdict can never be lost.
 */
export async function countSideBattles(
  sql: Sql,
  host: Host,
  rowId: number,
  ids: readonly number[],
): Promise<void> {
  const ended = (await advanceSideMatches(sql, rowId, ids)).filter(({ purpose }) => purpose !== 'try');
  if (ended.length === 0) return;
  let tournament = (await readTournament(sql, rowId)) as Tournament;
  for (const side of ended)
    if (side.purpose === 'trial') tournament = await settleTrial(sql, host, tournament, side);
  const { status, stage, round, rounds } = tournament;
  // A save would undo the step of a round that is being played.
  if (stage === 'rounds' ? status === 'running' && round === rounds : status !== 'cancelled')
    await saveTournament(sql, tournament);
}
