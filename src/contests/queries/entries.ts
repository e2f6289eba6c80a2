import type { Sql } from '../../db/backends/backend.js';
import { theRow } from '../../db/database.js';
import type { Caller } from '../../db/queries/callers.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { NEW_STANDING } from '../../games/ratings.js';
import type { Departure, Out } from '../rules/crosstable.js';

export interface StoredEntrant extends StoredEntry {
  contender: number;
  player: number;
  /** At the start. */
  elo: number;
  name: string;
}

export interface SentEntry extends StoredEntry {
  /** Differs once the entry has changed, even if it is changed back. An entry from an earlier release or season has none. */
  sent?: number | null;
}

/** The columns that hold an entry, and the same as a `StoredEntry`. */
export const OWN_COLUMNS = 'deck, boost, entry, bot_hash';
export const ENTRY = 'deck, boost, entry as text, bot_hash as "botHash"';

/** With the number of its submission, if it has a bot. */
export type NumberedEntry = StoredEntry & { submission?: number | null };

/** A changed entry keeps its place in the order of entering. */
export async function putEntry(
  sql: Sql,
  { rowId, revision }: { rowId: number; revision: number },
  player: number,
  { deck, boost, text, botHash, submission = null }: NumberedEntry,
): Promise<'entered' | 'changed' | 'none'> {
  const values = [rowId, player, deck, boost, text ?? null, botHash ?? null, revision, submission];
  const isChanged = `(${OWN_COLUMNS}) is distinct from ($3::int[], $4::smallint, $5::text, $6::text)`;
  const [earlier] = await sql.query<{ isChanged: boolean }>(
    `with changed as (
       update tournament_entries set (${OWN_COLUMNS}, submission) = ($3, $4, $5, $6, $8), sent = case when ${isChanged} then $7 else sent end
       where player_id = $2 and tournament_id = $1)
     select ${isChanged} as "isChanged" from tournament_entries where player_id = $2 and tournament_id = $1`,
    values,
  );
  if (earlier) return earlier.isChanged ? 'changed' : 'none';
  await sql.query(
    `insert into tournament_entries (tournament_id, player_id, ${OWN_COLUMNS}, sent, submission) values ($1, $2, $3, $4, $5, $6, $7, $8)`,
    values,
  );
  return 'entered';
}

export async function deleteEntry(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query('delete from tournament_entries where player_id = $2 and tournament_id = $1', [
    tournament,
    player,
  ]);
}

export async function findEntry(sql: Sql, tournament: number, player: number) {
  const [entry] = await sql.query<SentEntry & NumberedEntry & { queued: number | null }>(
    `select ${ENTRY}, sent, submission, queued from tournament_entries where player_id = $2 and tournament_id = $1`,
    [tournament, player],
  );
  return entry;
}

/** By player. */
export async function findEntries(sql: Sql, tournament: number, players: readonly number[]) {
  const rows = await sql.query<SentEntry & { player: number }>(
    `select player_id as player, ${ENTRY}, sent from tournament_entries where player_id = any($2::int[]) and tournament_id = $1`,
    [tournament, players],
  );
  return new Map(rows.map(({ player, ...entry }): [number, SentEntry] => [player, entry]));
}

/** Returns the player's contender, or nothing if that changes nothing. One who has withdrawn may still be removed. */
export async function markOut(
  sql: Sql,
  tournament: number,
  player: number,
  out: Out,
  afterRound: number,
): Promise<number | undefined> {
  const [row] = await sql.query<{ contender: number }>(
    `update tournament_entries set out = $3, out_after_round = coalesce(out_after_round, $4)
     where player_id = $2 and tournament_id = $1 and (out is null or (out, $3) = ('withdrew', 'removed')) returning seed as contender`,
    [tournament, player, out, afterRound],
  );
  return row?.contender;
}

export function readDepartures(sql: Sql, tournament: number): Promise<Departure[]> {
  return sql.query(
    `select seed as contender, out, out_after_round as "afterRound" from tournament_entries where tournament_id = $1 and out is not null order by seed`,
    [tournament],
  );
}

/** Leaves out deleted players. */
export async function enteredPlayers(sql: Sql, tournament: number): Promise<number[]> {
  const rows = await sql.query<{ id: number }>(
    'select player_id as id from tournament_entries where tournament_id = $1 and not (select deleted from players where id = player_id)',
    [tournament],
  );
  return rows.map(({ id }) => id);
}

/** The unfinished tournaments that the player is in, and any in which they have a side match open. Lock them in this order. */
export async function tournamentsBusyWith(sql: Sql, player: number): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select public_id as id from tournaments t where t.id = any(array(
       select tournament_id from tournament_entries
       where player_id = $1 and (select status from tournaments where id = tournament_id) in ('open', 'running', 'failed')
       union select tournament_id from side_matches where player_id = $1 and setup is not null)) order by t.id`,
    [player],
  );
  return rows.map(({ id }) => id);
}

export function enteredEntries(sql: Sql, tournament: number): Promise<StoredEntry[]> {
  return sql.query('select deck, boost from tournament_entries where tournament_id = $1', [tournament]);
}

/** Whether any player has sent an `Entry`. */
export async function hasSentEntries(sql: Sql, tournament: number): Promise<boolean> {
  const rows = await sql.query(
    "select from tournament_entries where tournament_id = $1 and entry <> 'null' limit 1",
    [tournament],
  );
  return rows.length > 0;
}

/** The players of a ladder's table in its `order`. Others by their place in a source, by rating, and by who entered first. */
export async function seedEntries(
  sql: Sql,
  tournament: number,
  game: string,
  order: readonly number[],
): Promise<void> {
  // A lookup in one JSON object, since a join may be planned to compare every pair of entries.
  await sql.query(
    `with seeded as materialized (
       select jsonb_object_agg(id, array[seed, elo]) as by_id from (
         select e.id, coalesce(s.elo, $4) as elo,
           row_number() over (order by array_position($5::int[], e.player_id), place, coalesce(s.rating, $3) desc, e.id) - 1 as seed
         from tournament_entries e
         left join lateral (select * from standings where player_id = e.player_id and game = $2 limit 1) s on true
         where tournament_id = $1) ranked)
     update tournament_entries
     set seed = ((select by_id from seeded) -> id::text -> 0)::int, elo = ((select by_id from seeded) -> id::text -> 1)::int
     where tournament_id = $1`,
    [tournament, game, NEW_STANDING.rating, NEW_STANDING.elo, order],
  );
}

const NAME = '(select username from players where id = player_id) as name';

/** In order of contender. */
export function readEntrants(
  sql: Sql,
  tournament: number,
  contenders: readonly number[],
): Promise<StoredEntrant[]> {
  return sql.query(
    `select seed as contender, player_id as player, elo, ${NAME}, ${ENTRY} from tournament_entries
     where tournament_id = $1 and seed = any($2::smallint[]) order by seed`,
    [tournament, contenders],
  );
}

export async function namesByContender(sql: Sql, tournament: number, contenders: readonly number[]) {
  const rows = await sql.query<{ contender: number; name: string }>(
    `select seed as contender, ${NAME} from tournament_entries where tournament_id = $1 and seed = any($2::smallint[])`,
    [tournament, contenders],
  );
  const names = new Map(rows.map(({ contender, name }) => [contender, name]));
  return (contender: number) => names.get(contender) as string;
}

/** The players who entered after the entry `afterId`, the earliest first. */
export function enteredNames(
  sql: Sql,
  tournament: number,
  afterId: number,
  limit: number,
): Promise<{ id: number; name: string }[]> {
  return sql.query(
    `select id, ${NAME} from tournament_entries where tournament_id = $1 and (tournament_id, id) > ($1, $2::bigint) order by id limit $3`,
    [tournament, afterId, limit],
  );
}

export async function contenderOfPlayer(
  sql: Sql,
  tournament: number,
  player: number,
): Promise<number | undefined> {
  const [row] = await sql.query<{ contender: number | null }>(
    'select seed as contender from tournament_entries where player_id = $2 and tournament_id = $1',
    [tournament, player],
  );
  return row?.contender ?? undefined;
}

/** What the admin needs to know of a player, to send an entry for them. */
export async function readOwner(sql: Sql, player: number) {
  return theRow(
    await sql.query<Pick<Caller, 'id' | 'username' | 'ban' | 'cardsVersion'>>(
      'select id, username, ban, cards_version as "cardsVersion" from players where id = $1',
      [player],
    ),
  );
}
