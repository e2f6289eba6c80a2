// The matches that are in no stored round yet, or in no stored placement on a ladder.

import type { Sql } from '../../db/backends/backend.js';
import type { Match } from '../rules/match.js';
import { PAIR_COLUMNS, type StoredMatch } from './rounds.js';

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
  dice: 'dice',
  ...PAIR_COLUMNS,
};
const COLUMNS = Object.values(SCORE);
const MATCH = `number, ${Object.entries(SCORE).map(([key, column]) => `${column} as "${key}"`)}`;

export function readMatchesUnderWay(sql: Sql, tournament: number): Promise<Match[]> {
  return sql.query(`select ${MATCH} from tournament_matches where tournament_id = $1 order by number`, [
    tournament,
  ]);
}

/** Up to `limit` of those after the one numbered `after`, with their round. */
export function listMatchesUnderWay(
  sql: Sql,
  tournament: number,
  after: number,
  limit: number,
  contender: number | undefined,
): Promise<StoredMatch[]> {
  return sql.query(
    `select ${MATCH}, (select round + 1 from tournaments where id = $1) as round from tournament_matches
     where tournament_id = $1 and number > $2 and ($4::int in (first, second)) is not false order by number limit $3`,
    [tournament, after, limit, contender ?? null],
  );
}

export async function putMatches(sql: Sql, tournament: number, matches: readonly Match[]): Promise<void> {
  await sql.query(
    `insert into tournament_matches (tournament_id, number, ${COLUMNS})
     select $1, * from json_to_recordset($2::text::json) m (number int, ${Object.keys(SCORE).map((key) => `"${key}" ${key === 'dice' ? 'text' : 'numeric'}`)})
     on conflict (tournament_id, number) do update set (${COLUMNS}) = (${COLUMNS.map((column) => `excluded.${column}`)})`,
    [tournament, JSON.stringify(matches)],
  );
}

export async function clearMatches(sql: Sql, tournament: number): Promise<void> {
  await sql.query('delete from tournament_matches where tournament_id = $1', [tournament]);
}
