import type { Standing } from '../../games/ratings.js';
import type { Session, Sql } from '../backends/backend.js';
import { ADMIN_KEY } from './players.js';

/** A `Standing`, from the table `standings s`. */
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

export async function readStanding(sql: Sql, playerId: number, game: string): Promise<Standing | undefined> {
  const [standing] = await sql.query<Standing>(
    `select ${STANDING_COLUMNS} from standings s where player_id = $1 and game = $2`,
    [playerId, game],
  );
  return standing;
}

/**
 * In a plugin's game a player gets a standing with their first request, so adding a game costs a large
 * store nothing. Their first rated battle lists it.
 */
export async function addStandings(sql: Sql, keys: readonly StandingKey[]): Promise<void> {
  await sql.query(
    `insert into standings (player_id, game, listed)
     select player, game, false from unnest($1::int[], $2::text[]) wanted (player, game) order by player, game
     on conflict do nothing`,
    [keys.map(({ player }) => player), keys.map(({ game }) => game)],
  );
}

/** The games that have a scoreboard, with one index lookup for each. */
export async function gamesWithStandings(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ game: string }>(
    `with recursive found (game) as (
       select min(game) from standings where listed
       union all
       select (select min(game) from standings where listed and game > found.game) from found where game is not null)
     select game from found where game is not null`,
  );
  return rows.map(({ game }) => game);
}

/** Gives every player a standing in each built-in game that the store has not seen before. */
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
     select p.id, g.name, p.name_key <> $1 and p.ban is null from players p, games g
     where not exists (select from standings s where s.player_id = p.id and s.game = g.name)`,
    [ADMIN_KEY],
  );
}
