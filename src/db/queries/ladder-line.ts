// The entries that wait for their turn on a ladder. Change them with the tournament locked, and then save it.
import type { Sql } from '../backends/backend.js';
import type { StoredEntry } from './entries.js';
import { ENTRY } from './tournament-entries.js';
import type { Tournament } from './tournaments.js';

export interface QueuedEntry extends StoredEntry {
  player: number;
  /** Differs once the player has left the line and joined it again. */
  queued: number;
  lostTries: number;
}

export async function firstInLine(sql: Sql, tournament: number): Promise<QueuedEntry | undefined> {
  const [entry] = await sql.query<QueuedEntry>(
    `select player_id as player, queued, lost_tries as "lostTries", ${ENTRY} from tournament_entries
     where tournament_id = $1 and queued is not null order by queued, id limit 1`,
    [tournament],
  );
  return entry;
}

/**
 * The player waits, unless their entry with this `digest` is the one in the table. If it `isJustSent`, it keeps any place
 * that they have, and its faults earn it another turn.
 */
export async function queueUnlessPlayed(
  sql: Sql,
  { rowId, revision }: Tournament,
  player: number,
  digest: string,
  isJustSent: boolean,
): Promise<void> {
  await sql.query(
    `update tournament_entries set lost_tries = 0, queued = case
       when exists (select from ladder_entries where player_id = $2 and tournament_id = $1 and digest = $3)
         and not ($5 and faults is not null) then null
       when $5 then coalesce(queued, $4) else $4 end
     where player_id = $2 and tournament_id = $1`,
    [rowId, player, digest, revision, isJustSent],
  );
}

/** Returns how many there are now. */
export async function countLostTry(sql: Sql, tournament: number, player: number): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    'update tournament_entries set lost_tries = lost_tries + 1 where player_id = $2 and tournament_id = $1 returning lost_tries as count',
    [tournament, player],
  );
  return row?.count ?? 0;
}

/** Starts the line anew, with all entries or with none. Their faults go, with the matches that they name. */
export async function resetLine(sql: Sql, { rowId, revision }: Tournament, withAll: boolean): Promise<void> {
  await sql.query('update tournament_entries set queued = $2, faults = null where tournament_id = $1', [
    rowId,
    withAll ? revision : null,
  ]);
}

export async function emptyLine(sql: Sql, tournament: number): Promise<void> {
  await sql.query(
    'update tournament_entries set queued = null where tournament_id = $1 and queued is not null',
    [tournament],
  );
}

/** The line's next turn is due after `seconds`, and so behind all that is due already. It is no revision. */
export async function postponeTurn(sql: Sql, tournament: number, seconds: number): Promise<void> {
  await sql.query(
    `update tournaments set due_at = now() + $2::float8 * interval '1 second' where id = $1 and pending > 0 and due_at is not null`,
    [tournament, seconds],
  );
}

export interface EntryKey {
  tournament: number;
  player: number;
}

/** For each, whether its turn is still to come. A failed tournament plays none. */
export async function awaitTurns(sql: Sql, keys: readonly EntryKey[]): Promise<boolean[]> {
  const rows = await sql.query<{ waits: boolean | null }>(
    `select (select queued is not null from tournament_entries where player_id = player and tournament_id = tournament)
       and (select status <> 'failed' from tournaments where id = tournament) as waits
     from unnest($1::int[], $2::int[]) with ordinality asked (tournament, player, place) order by place`,
    [keys.map(({ tournament }) => tournament), keys.map(({ player }) => player)],
  );
  return rows.map(({ waits }) => waits === true);
}
