import type { Sql } from '../../db/backends/backend.js';
import type { Estimate } from '../rules/estimates.js';
import { type Line, UNPLAYED } from '../rules/lines.js';
import type { Tournament } from './tournaments.js';

/** In the stored order. */
const KEYS: readonly Exclude<keyof Line, 'estimate'>[] = [
  'rank',
  'contender',
  'halfPoints',
  'wins',
  'draws',
  'losses',
  'byes',
  'halfBuchholz',
  'quarterSonnebornBerger',
  'out',
  'scored',
  'score',
];
const KEYS_OF_VERSION_1 = 9;
const ESTIMATE_KEYS = [
  'battles',
  'winRate',
  'winLow',
  'winHigh',
  'meanScore',
  'scoreLow',
  'scoreHigh',
] as const;

/** How many numbers a line has, as SQL on a row of `tournaments`. */
const LINE_LENGTH = `(case format_version when 1 then ${KEYS_OF_VERSION_1} else ${KEYS.length} end)`;

export interface TablePage {
  /** The round after which the lines stand. */
  round: number;
  /** Differs once the table has changed. */
  revision: number;
  /** Left out while there is no table. */
  lines: Line[] | undefined;
  /** If not, they are a ladder's, and have players' ids for contenders. */
  isSeeded: boolean;
}

/** Some lines of the table, from the best. */
export async function readLines(
  sql: Sql,
  { rowId, isPastLadder }: Pick<Tournament, 'rowId' | 'isPastLadder'>,
  skipped = 0,
  limit = 2 ** 15,
): Promise<TablePage> {
  const sliceOf = (column: string, length: string | number) =>
    `to_json(${isPastLadder ? 'ladder_' : ''}${column}[$2::int * ${length} + 1 : ($2::int + $3::int) * ${length}])`;
  const [row] = await sql.query<
    Omit<TablePage, 'lines'> & { length: number } & Record<'numbers' | 'estimates', number[] | null>
  >(
    `select round, table_revision as revision, stage = 'rounds' and not $4 as "isSeeded", ${LINE_LENGTH} as length,
       ${sliceOf('lines', LINE_LENGTH)} as numbers, ${sliceOf('estimates', ESTIMATE_KEYS.length)} as estimates
     from tournaments where id = $1`,
    [rowId, skipped, limit, isPastLadder ?? false],
  );
  const { round = 0, revision = 0, isSeeded = false, length = 0, numbers, estimates } = row ?? {};
  if (!numbers) return { round, revision, isSeeded, lines: undefined };
  const lines = Array.from({ length: numbers.length / length }, (_, place) => {
    const line = { ...UNPLAYED };
    for (let index = 0; index < length; index++)
      line[KEYS[index] as (typeof KEYS)[number]] = numbers[place * length + index] as number;
    if (estimates)
      line.estimate = Object.fromEntries(
        ESTIMATE_KEYS.map((key, index) => [key, estimates[place * ESTIMATE_KEYS.length + index]]),
      ) as Estimate;
    return line;
  });
  return { round, revision, isSeeded, lines };
}

export async function writeLines(
  sql: Sql,
  { rowId, formatVersion }: Tournament,
  lines: readonly Line[] | null,
): Promise<void> {
  const keys = formatVersion === 1 ? KEYS.slice(0, KEYS_OF_VERSION_1) : KEYS;
  const estimates = lines?.flatMap(({ estimate }) =>
    estimate ? ESTIMATE_KEYS.map((key) => String(estimate[key])) : [],
  );
  await sql.query(
    'update tournaments set lines = $2::text::bigint[], estimates = $3::text::bigint[], table_revision = table_revision + 1 where id = $1',
    [
      rowId,
      lines && `{${lines.map((line) => keys.map((key) => line[key]))}}`,
      estimates?.length ? `{${estimates}}` : null,
    ],
  );
}
