import type { Standing } from '../games/ratings.js';
import type { Session, Sql } from './backends/backend.js';
import { theRow } from './database.js';
import { ADMIN_KEY } from './players.js';

/** A `Standing`, from the table `standings s`. */
export const STANDING_JSON = `json_build_object(
  'elo', s.elo, 'wins', s.wins, 'losses', s.losses, 'draws', s.draws,
  'rating', s.rating, 'deviation', s.deviation, 'volatility', s.volatility,
  'playedAtMs', round(date_part('epoch', s.played_at) * 1000))`;

/** The same as columns, which cost PostgreSQL half as much. */
export const STANDING_COLUMNS = `s.elo, s.wins, s.losses, s.draws, s.rating, s.deviation, s.volatility,
  round(date_part('epoch', s.played_at) * 1000) as "playedAtMs"`;

/** Leaves the row's other columns behind. */
export function standingOf({
  elo,
  wins,
  losses,
  draws,
  rating,
  deviation,
  volatility,
  playedAtMs,
}: Standing): Standing {
  return { elo, wins, losses, draws, rating, deviation, volatility, playedAtMs };
}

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

/** Gives every player a standing in each game that the store has not seen before. */
export async function addGames(sql: Session, names: readonly string[]): Promise<void> {
  const known = await sql.query('select from games where name = any($1::text[])', [names]);
  if (known.length === names.length) return;
  // Holds back registrations, which would miss the new game and be missed by it.
  await sql.script('lock table games');
  await sql.query('insert into games select unnest($1::text[]) on conflict do nothing', [names]);
  await addMissingStandings(sql);
}

export async function addMissingStandings(sql: Sql): Promise<void> {
  await sql.query(
    `insert into standings (player_id, game, listed)
     select p.id, g.name, p.name_key <> $1 from players p, games g
     where not exists (select from standings s where s.player_id = p.id and s.game = g.name)`,
    [ADMIN_KEY],
  );
}
