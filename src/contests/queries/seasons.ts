// Tournaments that take their entries from an earlier one, their source.
import type { Sql } from '../../db/backends/backend.js';
import { LANGUAGE } from '../../db/queries/bots.js';
import { addMissingSubmissions } from '../../db/queries/submissions.js';
import { OWN_COLUMNS } from './entries.js';
import type { Tournament } from './tournaments.js';

/** Keeps the source from ending during this transaction, so that its end cannot miss a season that awaits it. */
export async function holdSource(sql: Sql, id: string): Promise<void> {
  await sql.query('select from tournaments where lower(public_id) = $1 for share', [id.toLowerCase()]);
}

/** Holds back bans of the tournament's players. Call it before any tournament is locked. */
export async function holdEntrants(sql: Sql, tournament: number): Promise<void> {
  await sql.query(
    `select count(*) from (select from players
       where id = any(array(select player_id from tournament_entries where tournament_id = $1)) order by id for key share) held`,
    [tournament],
  );
}

/** Makes the seasons due that await this tournament. They were made after it, so the locks stay in order of id. */
export async function wakeSeasons(sql: Sql, { id }: Tournament): Promise<void> {
  await sql.query(
    `update tournaments set due_at = now(), wakes = wakes + 1 where id = any(array(
       select id from tournaments where source = $1 and awaits_source and status = 'open' order by id for no key update))`,
    [id],
  );
}

/** The id of a tournament that has not ended: one of the `roots`, or one that takes their entries, however indirectly. */
async function firstUnended(sql: Sql, roots: string, value: unknown): Promise<string | undefined> {
  const [row] = await sql.query<{ id: string }>(
    `with recursive chain as (
       select id, public_id, status from tournaments where ${roots}
       union select season.id, season.public_id, season.status from chain join tournaments season on season.source = chain.public_id)
     select public_id as id from chain where status not in ('finished', 'cancelled') order by chain.id limit 1`,
    [value],
  );
  return row?.id;
}

/** The id of a tournament that may still play with this one's entries. It is its own until it has ended. */
export const stillPlayingWith = (sql: Sql, tournament: number) => firstUnended(sql, 'id = $1', tournament);

/** The same for the entries of all ladders in a game. */
export const stillPlayingWithLadders = (sql: Sql, game: string) =>
  firstUnended(sql, 'ladder and game = $1', game);

export interface Stayer {
  player: number;
  contender: number | null;
  /** Whether they have entered the season by themselves. */
  isEntered: boolean;
}

/** The source's players who are neither out nor banned, and whose kind of entry the season takes, in the order of entering. */
export function readStayers(sql: Sql, source: number, season: Tournament): Promise<Stayer[]> {
  return sql.query(
    `select player_id as player, seed as contender,
       (select true from tournament_entries where player_id = e.player_id and tournament_id = $2) is not null as "isEntered"
     from tournament_entries e
     where tournament_id = $1 and out is null and (select ban is null from players where id = player_id)
       and $3::text <> case when bot_hash is null then 'required' else 'forbidden' end
       and (${LANGUAGE} = any($4::text[])) is not false order by id`,
    [source, season.rowId, season.bots ?? 'allowed', season.languages],
  );
}

/** They enter in the order given. On a ladder they join the line. */
export async function copyEntries(
  sql: Sql,
  source: number,
  { rowId, isLadder, revision }: Tournament,
  players: readonly number[],
): Promise<void> {
  await sql.query(
    `insert into tournament_entries (tournament_id, player_id, queued, ${OWN_COLUMNS})
     select $2, player, $4, ${OWN_COLUMNS} from unnest($3::int[]) with ordinality given (player, position),
       lateral (select * from tournament_entries where player_id = player and tournament_id = $1 limit 1) e order by position`,
    [source, rowId, players, isLadder ? revision : null],
  );
  await addMissingSubmissions(sql, rowId);
}

/** The start seeds these first, in this order. */
export async function setPlaces(sql: Sql, tournament: number, players: readonly number[]): Promise<void> {
  await sql.query(
    'update tournament_entries set place = array_position($2::int[], player_id) where tournament_id = $1',
    [tournament, players],
  );
}
