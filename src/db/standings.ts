import type { Standing } from '../games/ratings.js';
import type { Sql } from './backends/backend.js';
import { theRow } from './database.js';

/** A `Standing`, from the table `standings s`. */
export const STANDING_JSON = `json_build_object(
  'elo', s.elo, 'wins', s.wins, 'losses', s.losses, 'draws', s.draws,
  'rating', s.rating, 'deviation', s.deviation, 'volatility', s.volatility,
  'playedAtMs', round(date_part('epoch', s.played_at) * 1000))`;

/** The same as columns, which cost PostgreSQL half as much. */
export const STANDING_COLUMNS = `s.elo, s.wins, s.losses, s.draws, s.rating, s.deviation, s.volatility,
  round(date_part('epoch', s.played_at) * 1000) as "playedAtMs"`;

export interface StandingKey {
  player: number;
  game: string;
}

export interface NamedStanding {
  username: string;
  name: string | null;
  standing: Standing;
}

export async function readStanding(sql: Sql, playerId: number, game: string): Promise<NamedStanding> {
  const rows = await sql.query<NamedStanding>(
    `select p.username, p.name, ${STANDING_JSON} as standing
     from players p join standings s on s.player_id = p.id
     where p.id = $1 and s.game = $2`,
    [playerId, game],
  );
  return theRow(rows);
}

/** Locks in the same order as `storeBattles`. A player who no longer exists is left out. */
export function lockStandings(
  sql: Sql,
  keys: readonly StandingKey[],
): Promise<(StandingKey & { standing: Standing })[]> {
  return sql.query(
    `select s.player_id as player, s.game, ${STANDING_JSON} as standing
     from standings s
     where (s.player_id, s.game) in (select * from unnest($1::int[], $2::text[]))
     order by s.player_id, s.game
     for no key update`,
    [keys.map(({ player }) => player), keys.map(({ game }) => game)],
  );
}
