import type { PluginId } from '../../games/game.js';
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';

/** Each has the columns `id`, `game`, `plugins`, `due_at`, `held_until` and `tries`. */
type DueTable = 'tournaments' | 'running_battles' | 'bot_battles';

/** What a server can play. */
export interface Playable {
  games: readonly string[];
  plugins: readonly PluginId[];
}

export interface TakenRow {
  id: string;
  /** How often it has been taken since its last progress, this time included. */
  tries: number;
  /** Tells this hold from a later one. */
  heldUntil: string;
}

export const HOLD_SECONDS = 5;
/** A server that lacks a row's plugin leaves it to the others for this long, and then takes it to say so. */
const LEFT_TO_OTHERS = "interval '10 seconds'";

const IS_FREE = `due_at <= now() and (held_until > now()) is not true and (due_at < now() - ${LEFT_TO_OTHERS} or case
  when json_array_length(plugins) > 0 then plugins::jsonb <@ $3::text::jsonb else game = any($2::text[]) end)`;

export interface DueRows {
  readonly table: DueTable;
  /** A statement that locks and gives the ids of `$1` rows for which `isFree` holds. Without it, the longest due go first. */
  choose?(isFree: string): string;
}

/** Takes some rows, and holds them. `nextInMs` says when another is due. */
export async function takeDue(
  sql: Sql,
  { table, choose }: DueRows,
  limit: number,
  { games, plugins }: Playable,
) {
  const chosen =
    choose?.(IS_FREE) ??
    `select id from ${table} where ${IS_FREE} order by due_at limit $1 for no key update skip locked`;
  const rows = await sql.query<{ taken: TakenRow[]; nextInMs: number | null }>(
    `with taken as (
       update ${table} set held_until = now() + interval '${HOLD_SECONDS} seconds', tries = tries + 1 where id = any(array(${chosen}))
       returning id::text, tries, held_until::text as "heldUntil")
     select (select coalesce(json_agg(taken), '[]') from taken) as taken,
       (select date_part('epoch', min(due_at) - now()) * 1000 from ${table} where due_at > now()) as "nextInMs"`,
    [limit, games, JSON.stringify(plugins)],
  );
  return theRow(rows);
}

/** Holds the row for `seconds` from now. Returns that time, or nothing if another server has taken it. */
export async function setHold(
  sql: Sql,
  table: DueTable,
  { id, heldUntil, tries }: TakenRow,
  seconds: number,
): Promise<string | undefined> {
  const [row] = await sql.query<{ until: string }>(
    `update ${table} set held_until = now() + $3::float8 * interval '1 second', tries = $4
     where id = $1 and held_until = $2::text::timestamptz returning held_until::text as until`,
    [id, heldUntil, seconds, tries],
  );
  return row?.until;
}

/** Call it before ending a tournament's battles: after the locks on players and standings, and before those on battles. */
export async function lockTournaments(sql: Sql, ids: readonly number[]): Promise<void> {
  if (ids.length > 0)
    await sql.query('select from tournaments where id = any($1::int[]) order by id for no key update', [ids]);
}
