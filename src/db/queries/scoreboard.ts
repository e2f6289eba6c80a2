import type { Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { EPOCH, theRow } from '../database.js';
import { STANDING_COLUMNS } from './standings.js';

/** `listed` is true for a player whom the scoreboard shows, and null if the standing has been deleted. */
export type PlayerStanding = Standing & { playerId: number; listed: boolean | null };

/** How far a reader has followed the log of changed standings. */
export interface Bookmark {
  /** PostgreSQL's list of the transactions that had committed. Ids alone would miss one that commits late. */
  snapshot: string;
  trims: number;
  epoch: string;
}

/** The log keeps each change for at least this long. */
export const TRIM_EVERY_MS = 5_000;

/**
 * When PostgreSQL recovers from a crash of one of its processes, it may hand out the last transactions' ids again, though
 * `EPOCH` stays the same. It discards its statistics then, and says when.
 */
const RECOVERED_AT = '(select stats_reset from pg_stat_bgwriter)';

/** The standings of a game in the order of their players' ids. */
export async function readStandingsAfter(
  sql: Sql,
  game: string,
  afterId: number,
  count: number,
): Promise<PlayerStanding[]> {
  const rows = await sql.query<{ standings: PlayerStanding[] }>(
    `select coalesce(json_agg(found order by "playerId"), '[]') as standings from (
       select player_id as "playerId", listed, ${STANDING_COLUMNS} from standings s
       where player_id > $2 and game = $1 order by player_id limit $3) found`,
    [game, afterId, count],
  );
  return theRow(rows).standings;
}

/**
 * The standings of a game that have changed since the bookmark, and the next bookmark. `changed` is null if the log
 * cannot tell: without a bookmark, after a restore, or once a trim may have deleted a change that the reader has not seen.
 */
export async function readChangedStandings(
  sql: Sql,
  game: string,
  since: Bookmark | undefined,
): Promise<Bookmark & { changed: PlayerStanding[] | null }> {
  return theRow(
    await sql.query(
      `select *, case when epoch = $3 and trims <= $4::bigint + 1 then (
         select coalesce(json_agg(found), '[]') from (
           select id as "playerId", listed, ${STANDING_COLUMNS} from (
             select distinct unnest(players) as id from standing_changes
             where transaction_id >= pg_snapshot_xmin($2::text::pg_snapshot)
               and not pg_visible_in_snapshot(transaction_id, $2::text::pg_snapshot) and game = $1) logged
           left join lateral (select * from standings where player_id = id and game = $1 limit 1) s on true) found
       ) end as changed
       from (select pg_current_snapshot()::text as snapshot, count as trims, concat(epoch, ${RECOVERED_AT}) as epoch
             from standing_trims, (select ${EPOCH}) store where only_row) bookmark`,
      [game, since?.snapshot ?? null, since?.epoch ?? null, since?.trims ?? null],
    ),
  );
}

/**
 * Deletes the changes that the last trim found, and marks the rest for the next. A reader who has seen one trim
 * has seen all that it marked, so only the trim after the next can take a change from them.
 */
export async function trimStandingChanges(sql: Sql): Promise<void> {
  await sql.query(
    `with trim as (
       update standing_trims set count = count + 1, trimmed_at = now()
       where only_row and now() not between trimmed_at - $1::interval and trimmed_at + $1::interval
         and exists (select from standing_changes)
       returning 1
     ), deleted as (
       delete from standing_changes where is_old and exists (select from trim)
     )
     update standing_changes set is_old = true where not is_old and exists (select from trim)`,
    [`${TRIM_EVERY_MS} ms`],
  );
}

interface ShownNames {
  playerId: number;
  username: string;
  name: string | null;
}

/** Leaves out players who are banned or deleted. */
export function readShownNames(sql: Sql, playerIds: readonly number[]): Promise<ShownNames[]> {
  return sql.query(
    'select id as "playerId", username, name from players where id = any($1::int[]) and ban is null',
    [playerIds],
  );
}
