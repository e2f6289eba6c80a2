import type { Standing } from '../../games/ratings.js';
import type { Session, Sql } from '../backends/backend.js';
import { isListedUnplayed } from './players.js';

/** A `Standing`, from the table `standings s`. */
export const STANDING_COLUMNS = `s.elo, s.wins, s.losses, s.draws, s.rating, s.deviation, s.volatility,
  round(date_part('epoch', s.played_at) * 1000) as "playedAtMs"`;

/** Copies a standing out of a row that has other columns too. */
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

/** Every game that a server has hosted here. Each player has a standing in each. */
export async function storedGames(sql: Sql): Promise<string[]> {
  return (await sql.query<{ name: string }>('select name from games')).map(({ name }) => name);
}

/** Call it in a transaction. */
export async function addGames(sql: Session, names: readonly string[]): Promise<void> {
  // Two servers that had both read the table would each wait for the other before they could lock it.
  await sql.query(`select pg_advisory_xact_lock(hashtext('mtcg games'))`);
  const known = await storedGames(sql);
  if (names.every((name) => known.includes(name))) return;
  // Holds back registrations, which would miss the new game and be missed by it.
  await sql.script('lock table games');
  await sql.query('insert into games select unnest($1::text[]) on conflict do nothing', [names]);
  await addMissingStandings(sql);
}

/** Release 1.1.0 kept standings in a plugin's game only for those who had asked for it, and did not list the game. */
export async function addMissingStandings(sql: Session): Promise<void> {
  await sql.script(
    `insert into games select distinct game from standings on conflict do nothing;
     insert into standings (player_id, game, listed)
     select p.id, g.name, ${isListedUnplayed('p', 'g.name')} from players p, games g
     where not exists (select from standings s where s.player_id = p.id and s.game = g.name)`,
  );
}

/** Reads a JSON list of standings with their keys, as the rows `c`. Each may have `more` columns. */
export const standingRows = (json: string, more = '') => `json_to_recordset(${json}::text::json) c (
  player int, game text, ${more} elo int, wins int, losses int, draws int,
  rating float8, deviation float8, volatility float8, "playedAtMs" float8)`;

/** Writes the row `c` of those to a standing. */
export const SET_STANDING = `elo = c.elo, wins = c.wins, losses = c.losses, draws = c.draws, rating = c.rating,
  deviation = c.deviation, volatility = c.volatility, played_at = to_timestamp(c."playedAtMs" / 1000)`;
