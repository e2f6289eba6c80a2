// What a step notes on a tournament's row besides its state. None of it is a revision.
import type { Sql } from '../../db/backends/backend.js';
import type { Tournament } from './tournaments.js';

/** So that the match is known if playing it ends the process. */
export async function noteSuspect(
  sql: Sql,
  { rowId, failedMatch, failedContenders, carefulUntil }: Tournament,
): Promise<void> {
  await sql.query(
    'update tournaments set failed_match = $2, failed_seeds = $3, careful_until = $4 where id = $1 and failure is null',
    [rowId, failedMatch, failedContenders, carefulUntil],
  );
}

/**
 * For a step that has nothing left to do. Unless the tournament has changed or been woken since it was read, it is not due
 * again until `seconds` have passed, or else until something wakes it.
 */
export async function letSleep(
  sql: Sql,
  { rowId, revision, wakes }: Tournament,
  seconds?: number,
): Promise<void> {
  await sql.query(
    `update tournaments set due_at = least(now() + $4::float8 * interval '1 second', case when status = 'open' and not awaits_source then starts_at end)
     where id = $1 and revision = $2 and wakes = $3`,
    [rowId, revision, wakes, seconds ?? null],
  );
}

export async function wakeTournament(sql: Sql, rowId: number): Promise<void> {
  await sql.query(
    `update tournaments set due_at = now(), wakes = wakes + 1
     where id = $1 and exists (select from bot_shares where tournament_id = $1 and is_waiting)`,
    [rowId],
  );
}
