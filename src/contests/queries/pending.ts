// The entries that wait to be placed on a ladder. Change them with the tournament locked, and then save it.
import type { Sql } from '../../db/backends/backend.js';
import { ENTRY, type SentEntry } from './entries.js';
import type { Tournament } from './tournaments.js';

export interface PendingEntry extends SentEntry {
  player: number;
  /** Differs once the player has left the line and joined it again. */
  queued: number;
  /** Whether some of its matches are stored. */
  hasBegun?: boolean;
}

/** In a game that plays itself: the first in the line, as it was when its placement began. So one who keeps sending is ranked too. */
export async function firstPending(sql: Sql, tournament: number): Promise<PendingEntry | undefined> {
  const rows = await sql.query<PendingEntry & { begun: PendingEntry | null }>(
    `select player_id as player, queued, begun_entry as begun, ${ENTRY}, sent
     from tournament_entries where tournament_id = $1 and queued is not null order by queued, id limit 1`,
    [tournament],
  );
  return rows.map(({ begun, ...entry }) => (begun?.queued === entry.queued ? begun : entry))[0];
}

/** The pending bots, in the order of sending. One has its place in the table long before it leaves the line. */
export function readLine(
  sql: Sql,
  tournament: number,
): Promise<{ player: number; queued: number; isPlaced: boolean }[]> {
  return sql.query(
    `select player_id as player, queued, (placed_for = queued) is true as "isPlaced"
     from tournament_entries where tournament_id = $1 and queued is not null order by queued, id`,
    [tournament],
  );
}

export async function joinEndOfLine(
  sql: Sql,
  { rowId, revision }: Tournament,
  player: number,
): Promise<void> {
  await sql.query('update tournament_entries set queued = $3 where player_id = $2 and tournament_id = $1', [
    rowId,
    player,
    revision,
  ]);
}

export async function markPlaced(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query(
    'update tournament_entries set placed_for = queued where player_id = $2 and tournament_id = $1',
    [tournament, player],
  );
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
  await sql.query(
    'update tournament_entries set queued = $2, placed_for = null, faults = null where tournament_id = $1',
    [rowId, withAll ? revision : null],
  );
}

/** Takes these players out of the line, or everyone. */
export async function leaveLine(sql: Sql, tournament: number, players?: readonly number[]): Promise<void> {
  if (players?.length === 0) return;
  await sql.query(
    `update tournament_entries set queued = null, placed_for = null
     where tournament_id = $1 and queued is not null and (player_id = any($2::int[])) is not false`,
    [tournament, players ?? null],
  );
}

export interface EntryKey {
  tournament: number;
  player: number;
  /** Whether a place in the table is enough. */
  untilRanked: boolean;
}

export type Pending = Record<'isPending' | 'isUnderWay', boolean>;

/** Whether the entry `e` is pending. `until_ranked` asks about the newest bot alone, and stops once that has failed. */
const WAITS = `case
  when until_ranked and newest.passed is false then false
  when queued is not null and (until_ranked and placed_for = queued) is not true then true
  when t.stage = 'rounds' or t.status = 'cancelled' then false
  when until_ranked then newest.is_trying
  else exists (select from side_matches
    where tournament_id = tournament and purpose in ('trial', 'ladder') and player_id = player and setup is not null) end`;

/** For each, whether it is pending, and whether that will end by itself. A failed tournament plays none. */
export async function arePending(sql: Sql, keys: readonly EntryKey[]): Promise<Pending[]> {
  return sql.query(
    `select waits is true as "isPending", (waits and status <> 'failed') is true as "isUnderWay"
     from unnest($1::int[], $2::int[], $3::bool[]) with ordinality asked (tournament, player, until_ranked, position)
     left join lateral (
       select ${WAITS} as waits, t.status from tournament_entries e join tournaments t on t.id = tournament
       left join lateral (
         select passed, passed is null as is_trying from submissions
         where tournament_id = tournament and player_id = player and out is null order by number desc limit 1) newest on true
       where e.player_id = player and e.tournament_id = tournament limit 1) found on true
     order by position`,
    [
      keys.map(({ tournament }) => tournament),
      keys.map(({ player }) => player),
      keys.map(({ untilRanked }) => untilRanked),
    ],
  );
}
