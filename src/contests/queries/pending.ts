// The entries that wait to be placed on a ladder. Change them with the tournament locked, and then save it.
import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { ENTRY } from './entries.js';
import type { Tournament } from './tournaments.js';

export interface PendingEntry extends StoredEntry {
  player: number;
  /** Differs once the player has left the line and joined it again. */
  queued: number;
  /** Whether some of its battles are still waiting in the bots' queue. */
  isBusy: boolean;
  /** Whether some of its matches are stored. */
  hasBegun?: boolean;
}

/** The first in the line, each as it was when its placement began. So one who keeps sending is ranked too. */
export async function readPending(sql: Sql, tournament: number, limit: number): Promise<PendingEntry[]> {
  const rows = await sql.query<PendingEntry & { begun: PendingEntry | null }>(
    `select player_id as player, queued, begun_entry as begun, ${ENTRY}, exists (select from bot_shares where tournament_id = $1 and payer = player_id) as "isBusy"
     from tournament_entries where tournament_id = $1 and queued is not null order by queued, id limit $2`,
    [tournament, limit],
  );
  return rows.map(({ begun, ...entry }) => (begun?.queued === entry.queued ? begun : entry));
}

export async function markBegun(sql: Sql, tournament: number, entry: PendingEntry): Promise<void> {
  await sql.query(
    'update tournament_entries set begun_entry = $3::text::json where player_id = $2 and tournament_id = $1',
    [tournament, entry.player, JSON.stringify({ ...entry, hasBegun: true })],
  );
}

/**
 * The player waits, unless their entry with this `digest` is the one in the table. If it `isJustSent`, it keeps any place
 * that they have, and its faults earn it another placement.
 */
export async function queueUnlessPlayed(
  sql: Sql,
  { rowId, revision }: Tournament,
  player: number,
  digest: string,
  isJustSent: boolean,
): Promise<void> {
  await sql.query(
    `update tournament_entries set queued = case
       when exists (select from ladder_entries where player_id = $2 and tournament_id = $1 and digest = $3)
         and not ($5 and faults is not null) then null
       when $5 then coalesce(queued, $4) else $4 end
     where player_id = $2 and tournament_id = $1`,
    [rowId, player, digest, revision, isJustSent],
  );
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

export interface EntryKey {
  tournament: number;
  player: number;
}

/** For each, whether its placement is still to come. A failed tournament plays none. */
export async function arePending(sql: Sql, keys: readonly EntryKey[]): Promise<boolean[]> {
  const rows = await sql.query<{ waits: boolean | null }>(
    `select (select queued is not null from tournament_entries where player_id = player and tournament_id = tournament)
       and (select status <> 'failed' from tournaments where id = tournament) as waits
     from unnest($1::int[], $2::int[]) with ordinality asked (tournament, player, place) order by place`,
    [keys.map(({ tournament }) => tournament), keys.map(({ player }) => player)],
  );
  return rows.map(({ waits }) => waits === true);
}
