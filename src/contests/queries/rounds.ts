import type { Sql } from '../../db/backends/backend.js';
import type { Match } from '../rules/match.js';

export interface StoredMatch extends Match {
  round: number;
}

export const PAIR_COLUMNS = {
  samples: 'samples',
  leadSquares: 'lead_squares',
  firstSquares: 'first_squares',
  secondSquares: 'second_squares',
  repeated: 'repeated',
};

/** For each part of a match, the array that holds it for a whole round. */
const ARRAYS = Object.entries({
  first: 'firsts',
  second: 'seconds',
  firstWins: 'first_wins',
  secondWins: 'second_wins',
  draws: 'draws',
  forfeit: 'forfeits',
  scored: 'scored',
  firstScore: 'first_scores',
  secondScore: 'second_scores',
  ...PAIR_COLUMNS,
}) as [Exclude<keyof Match, 'dice'>, string][];
const ALWAYS_STORED = 5;
const COLUMNS = ARRAYS.map(([, column]) => column);

export async function insertRounds(
  sql: Sql,
  tournament: number,
  firstRound: number,
  rounds: readonly Match[][],
): Promise<void> {
  const rows = rounds.map((matches, index) => {
    const stored = ARRAYS.filter(
      ([key], place) => place < ALWAYS_STORED || matches.some((match) => match[key]),
    );
    const arrays = stored.map(([key, column]) => [column, matches.map((match) => match[key])]);
    return { round: firstRound + index, first_match: matches[0]?.number, ...Object.fromEntries(arrays) };
  });
  await sql.query(
    `insert into tournament_rounds (tournament_id, round, first_match, ${COLUMNS})
     select $1, round, first_match, ${COLUMNS} from json_populate_recordset(null::tournament_rounds, $2::text::json)`,
    [tournament, JSON.stringify(rows)],
  );
}

interface Slice {
  round: number;
  /** Of the first match in the slice. */
  number: number;
  columns: [number[], ...(number[] | null)[]];
}

/** The matches of each row of `rounds` from its place `head` to its place `tail`. */
const slicesOf = (rounds: string) => `
  select round, first_match + head - 1 as number, json_build_array(${COLUMNS.map((column) => `${column}[head:tail]`)}) as columns
  from (${rounds}) r order by round`;

/** A column of the round that holds the match after `$2`. */
const next = (column: 'round' | 'first_match') => `(
  select ${column} from tournament_rounds where tournament_id = $1 and first_match <= $2 + 1 order by first_match desc limit 1)`;

const IN_RANGE = slicesOf(`
  select *, greatest($2 + 2 - first_match, 1) as head, $2 + $3 + 1 - first_match as tail
  from tournament_rounds where tournament_id = $1 and first_match between ${next('first_match')} and $2 + $3`);

const IN_ROUND = slicesOf(`
  select r.*, head, head + $3 - 1 as tail from tournament_rounds r, greatest($2 + 2 - first_match, 1) head
  where tournament_id = $1 and round = $4`);

/** A player sits out one round at most. So the last round to search is known, whatever plan stale statistics give. */
const OF_PLAYER = slicesOf(`
  select r.*, head, head as tail
  from tournament_rounds r, coalesce(array_position(firsts, $5::smallint), array_position(seconds, $5::smallint)) head
  where tournament_id = $1 and first_match + head - 1 > $2
    and round between coalesce($4, ${next('round')}) and coalesce($4, ${next('round')} + $3 + 1)
  order by round limit $3`);

export interface MatchFilter {
  round?: number | undefined;
  contender?: number | undefined;
}

/** Up to `limit` of the matches after the one numbered `after`. */
export async function readMatches(
  sql: Sql,
  tournament: number,
  after: number,
  limit: number,
  { round, contender }: MatchFilter = {},
): Promise<StoredMatch[]> {
  const [statement, ...filter] =
    contender !== undefined
      ? [OF_PLAYER, round ?? null, contender]
      : round !== undefined
        ? [IN_ROUND, round]
        : [IN_RANGE];
  const slices = await sql.query<Slice>(statement, [tournament, after, limit, ...filter]);
  return slices.flatMap(({ round, number, columns }) =>
    columns[0].map((_, index) => {
      const match = { number: number + index, round } as StoredMatch;
      for (const [place, [key]] of ARRAYS.entries()) match[key] = columns[place]?.[index] ?? 0;
      return match;
    }),
  );
}

export async function roundPlayedAt(sql: Sql, tournament: number, round: number): Promise<Date | undefined> {
  const [row] = await sql.query<{ at: Date }>(
    'select played_at as at from tournament_rounds where tournament_id = $1 and round = $2',
    [tournament, round],
  );
  return row?.at;
}
