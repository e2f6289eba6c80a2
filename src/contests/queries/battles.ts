// The battles of a tournament in a game with moves, which are stored like any others.

import type { Sql } from '../../db/backends/backend.js';
import { SHORT_MOVES } from '../../db/queries/battles.js';
import type { Side } from '../../games/game.js';
import type { Reason } from '../../games/moves/types.js';
import type { Match } from '../rules/match.js';
import type { Tournament } from './tournaments.js';

/** A match's latest battle. */
export interface LastBattle {
  id: string;
  ordinal: number;
  reason: Reason | 'running';
  winner: Side | null;
  /** How many of the match's battles have ended, and are not void. */
  ended: number;
}

export async function readLastBattles(
  sql: Sql,
  tournament: number,
  matches: readonly Pick<Match, 'number'>[],
) {
  const rows = await sql.query<LastBattle & { match: number }>(
    `select match, id, bout as ordinal, reason, winner, (
       select count(*) from battles where tournament_id = $1 and match = asked and reason not in ('running', 'void')) as ended
     from unnest($2::int[]) asked,
       lateral (select * from battles where tournament_id = $1 and match = asked order by bout desc limit 1) last`,
    [tournament, matches.map(({ number }) => number)],
  );
  return new Map<number, LastBattle>(rows.map((row) => [row.match, row]));
}

/** By the match's number, each from the first. */
export async function readBattleIds(
  sql: Sql,
  { rowId, isPastLadder }: Tournament,
  matches: readonly Pick<Match, 'number'>[],
) {
  const rows = await sql.query<{ match: number; ids: string[] }>(
    `select asked as match, to_json(array(select id from battles where tournament_id = $1 and match = asked * $3 order by bout)) as ids
     from unnest($2::int[]) asked`,
    [rowId, matches.map(({ number }) => number), isPastLadder ? -1 : 1],
  );
  return new Map(rows.map(({ match, ids }) => [match, ids]));
}

export interface PlayedRow {
  id: string;
  match: number;
  ordinal: number;
  /** As in a `Battle`, and empty for a long one. */
  moves: string;
  /** Only for a battle between two bots. */
  repeats: number | null;
  reason: Reason;
  winner: Side | null;
}

/** Up to `limit` of those that follow `after`, in order. */
export function readPlayed(
  sql: Sql,
  tournament: number,
  after: Pick<PlayedRow, 'match' | 'ordinal'>,
  limit: number,
): Promise<PlayedRow[]> {
  return sql.query(
    `select id, match, bout as ordinal, coalesce(${SHORT_MOVES}, '') as moves, reason, winner, repeats from battles
     where tournament_id = $1 and match > 0 and (tournament_id, match, bout) > ($1, $2, $3) order by match, bout limit $4`,
    [tournament, after.match, after.ordinal, limit],
  );
}
