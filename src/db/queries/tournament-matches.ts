// The matches that are in no stored round yet.
import type { Match } from '../../tournaments/formats/match.js';
import type { Sql } from '../backends/backend.js';

const SCORE = {
  first: 'first',
  second: 'second',
  firstWins: 'first_wins',
  secondWins: 'second_wins',
  draws: 'draws',
  forfeit: 'forfeit',
  scored: 'scored',
  firstScore: 'first_score',
  secondScore: 'second_score',
};
const COLUMNS = Object.values(SCORE);
const MATCH = `number, ${Object.entries(SCORE).map(([key, column]) => `${column} as "${key}"`)}`;

export function readMatchesUnderWay(sql: Sql, tournament: number): Promise<Match[]> {
  return sql.query(`select ${MATCH} from tournament_matches where tournament_id = $1 order by number`, [
    tournament,
  ]);
}

export async function putMatches(sql: Sql, tournament: number, matches: readonly Match[]): Promise<void> {
  await sql.query(
    `insert into tournament_matches (tournament_id, number, ${COLUMNS})
     select $1, * from json_to_recordset($2::text::json) m (number int, ${Object.keys(SCORE).map((key) => `"${key}" bigint`)})
     on conflict (tournament_id, number) do update set (${COLUMNS}) = (${COLUMNS.map((column) => `excluded.${column}`)})`,
    [tournament, JSON.stringify(matches)],
  );
}

export async function clearMatches(sql: Sql, tournament: number): Promise<void> {
  await sql.query('delete from tournament_matches where tournament_id = $1', [tournament]);
}
