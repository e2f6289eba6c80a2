// A tournament's lists for a spreadsheet.
import { z } from 'zod';
import type { Sql } from '../../../db/backends/backend.js';
import { findNames } from '../../../db/queries/players.js';
import type { TournamentStanding } from '../../../tournaments/formats/lines.js';
import { standingSchema } from '../../../tournaments/record.js';
import type { ShownMatch } from '../../../tournaments/text.js';
import { type Cell, csvReply, listTooLong, longCsvReply, MAX_CSV_ROWS, slicesOf } from '../../api/csv.js';
import type { Access, Call, Reply } from '../../api/route.js';

export const namedStandingSchema = standingSchema
  .extend({ Name: z.string().nullable().optional().describe("Only for the admin's token.") })
  .meta({ id: 'NamedStanding' });

type Named = z.output<typeof namedStandingSchema>;

/** For the admin alone, since anyone may read a table, and a class list holds real names. */
export async function withNames<Row extends { standing: TournamentStanding }>(
  sql: Sql,
  rows: readonly Row[],
) {
  const accountOf = await findNames(
    sql,
    rows.map(({ standing }) => standing.Username),
  );
  return rows.map((row) => {
    const { Rank, Username, ...rest } = row.standing;
    return { ...row, standing: { Rank, Username, Name: accountOf(Username)?.Name ?? null, ...rest } };
  });
}

export function standingsCsv(id: string, rows: readonly { standing: Named }[], hasNames: boolean): Reply {
  const head = standingSchema
    .keyof()
    .options.flatMap<keyof Named>((key) => (hasNames && key === 'Username' ? [key, 'Name'] : key));
  return csvReply(
    `${id}-standings.csv`,
    head,
    rows.map(({ standing }) => head.map((key) => standing[key])),
  );
}

const MATCH_HEAD = [
  'Number',
  'Round',
  'Player1',
  'Player2',
  'Wins1',
  'Wins2',
  'Draws',
  'Winner',
  'Forfeited',
  'Running',
];

/** `read` gives the matches after the one with a number. If it gives them all, their numbers count them. */
export async function matchesCsv(
  call: Call<Access>,
  id: string,
  read: (after: number, count: number) => Promise<ShownMatch[]>,
  givesAll: boolean,
): Promise<Reply> {
  if (givesAll && (await read(MAX_CSV_ROWS, 1)).length > 0) throw listTooLong();
  const slices = slicesOf<ShownMatch>(call, (after, count) => read(after?.Number ?? 0, count));
  return longCsvReply(`${id}-matches.csv`, MATCH_HEAD, slices, matchCells);
}

function matchCells(match: ShownMatch): Cell[] {
  const { Round, Players, Wins, Draws, Winner, Forfeited, Running } = match;
  return [match.Number, Round, ...Players, ...Wins, Draws, Winner, Forfeited.join(' '), Running];
}
