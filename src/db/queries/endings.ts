// A battle ends in two steps. Whatever ends it first sets its reason, and then its result is settled: rated and filed.
import type { Pair, Side } from '../../games/game.js';
import type { Ending, Reason } from '../../games/moves/types.js';
import type { Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { movesOf } from './moves.js';
import { announcing, areAmong, clocksWith, IS_ASKED_AND_FREE, MS_LEFT } from './running.js';
import { SET_STANDING, STANDING_COLUMNS, type StandingKey, standingRows } from './standings.js';

const ending = (condition: string, reason: Reason, winner: string) => `
  update running_battles r set reason = '${reason}', winner = ${winner}, due_at = now(),
    clocks = ${clocksWith(`greatest(0, ${MS_LEFT})`)}
  where reason is null and ${condition} returning id, ${announcing()}`;

/** Ends the battles in which a clock has run out, and tells for each id whether it did. */
export async function endOnTime(sql: Sql, ids: readonly string[]): Promise<boolean[]> {
  return areAmong(
    ids,
    await sql.query(ending(`${IS_ASKED_AND_FREE} and ${MS_LEFT} <= 0`, 'time', '1 - to_move'), [ids]),
  );
}

/** Ends the battles that meet the condition, and tells whether there were any. */
async function endWhere(
  sql: Sql,
  condition: string,
  reason: Reason,
  winner: string,
  values: unknown[],
): Promise<boolean> {
  return (await sql.query(ending(condition, reason, winner), values)).length > 0;
}

/** Once a clock has run out, the battle is decided already. */
export const giveUp = (sql: Sql, id: string, seat: Side, reason: 'resigned' | 'forfeit') =>
  endWhere(sql, `id = $1 and ${MS_LEFT} > 0`, reason, '1 - $2::int', [id, seat]);

export const makeVoid = (sql: Sql, id: string) => endWhere(sql, 'id = $1', 'void', 'null', [id]);

const IN_TOURNAMENT =
  "id = any(array(select id from battles where tournament_id = $1 and reason = 'running'))";
const AGAINST = (player: string) => `case first_id when ${player} then 1 else 0 end`;

export const forfeitAll = (sql: Sql, player: number) =>
  endWhere(sql, '(first_id = $1 or second_id = $1)', 'forfeit', AGAINST('$1'), [player]);

export const forfeitInTournament = (sql: Sql, tournament: number, player: number) =>
  endWhere(sql, `${IN_TOURNAMENT} and $2 in (first_id, second_id)`, 'forfeit', AGAINST('$2'), [
    tournament,
    player,
  ]);

export const voidTournament = (sql: Sql, tournament: number) =>
  endWhere(sql, IN_TOURNAMENT, 'void', 'null', [tournament]);

export interface Ended extends Ending {
  id: string;
  game: string;
  players: Pair<number>;
  isRated: boolean;
  tournament: number | null;
}

/** Those of the battles that have a reason and are not settled. With `lock`, they stay so until the transaction ends. */
export function readEnded(sql: Sql, ids: readonly string[], { lock }: { lock: boolean }): Promise<Ended[]> {
  return sql.query(
    `select id, game, json_build_array(first_id, second_id) as players, reason, winner,
       reason <> 'void' and (select rated is not false from battles b where b.id = r.id) as "isRated",
       (select tournament_id from battles b where b.id = r.id) as tournament
     from running_battles r where id = any($1::uuid[]) and reason is not null order by id ${lock ? 'for update' : ''}`,
    [ids],
  );
}

/** Takes the locks in a fixed order, which rules out deadlocks. */
export function lockStandings(sql: Sql, keys: readonly StandingKey[]): Promise<(Standing & StandingKey)[]> {
  return sql.query(
    `select s.player_id as player, s.game, ${STANDING_COLUMNS}
     from (select distinct * from json_to_recordset($1::text::json) k (player int, game text) order by player, game) k,
       lateral (select * from standings where player_id = k.player and game = k.game for no key update) s`,
    [JSON.stringify(keys)],
  );
}

interface Settlement {
  id: string;
  /** Each seat's Elo before and after, if the battle is rated. */
  elos: readonly number[] | undefined;
  /** What its players' histories order it by, if it is rated. */
  listedAs?: string;
}

/**
 * Files the results, writes the standings, and makes the battles' tournaments due. Lock those tournaments first. Returns
 * whether any was made due.
 */
export async function fileResults(
  sql: Sql,
  results: readonly Settlement[],
  standings: readonly (Standing & StandingKey)[],
): Promise<boolean> {
  const rows = await sql.query(
    `with ended as (
       delete from running_battles where id = any($1::uuid[]) returning *, $2::text::jsonb -> id::text as elos
     ), filed as (
       update battles b set reason = e.reason, winner = e.winner, checksum = e.checksum, clocks = e.clocks, moves = ${movesOf('e.id')},
         rated = case when e.elos is null then false end, listed_as = ($4::uuid[])[array_position($1::uuid[], e.id)],
         first_elo_before = coalesce((e.elos -> 0)::int, first_elo_before), first_elo_after = coalesce((e.elos -> 1)::int, first_elo_after),
         second_elo_before = coalesce((e.elos -> 2)::int, second_elo_before), second_elo_after = coalesce((e.elos -> 3)::int, second_elo_after)
       from ended e where b.id = e.id and b.id = any($1::uuid[]) returning tournament_id
     ), cleared as (
       delete from moves where battle_id = any($1::uuid[])
     ), rated as (
       update standings s set ${SET_STANDING}, listed = (select ban is null from players where id = c.player)
       from ${standingRows('$3')} where s.player_id = c.player and s.game = c.game
     )
     update tournaments set due_at = now(), wakes = wakes + 1
     where id = any(array(select tournament_id from filed)) and status = 'running' returning id`,
    [
      results.map(({ id }) => id),
      JSON.stringify(Object.fromEntries(results.map(({ id, elos }) => [id, elos]))),
      JSON.stringify(standings),
      results.map(({ listedAs }) => listedAs ?? null),
    ],
  );
  return rows.length > 0;
}
