// A tournament's lists for a spreadsheet.
import { z } from 'zod';
import type { Cell } from '../../api/csv.js';
import type { Access, Call, Reply } from '../../api/route.js';
import { listTooLong, MAX_ROWS, type SheetFormat, sheetReply, slicesOf } from '../../api/sheets.js';
import type { Sql } from '../../db/backends/backend.js';
import { findAccounts } from '../../db/queries/class-lists.js';
import { type ShownMatch, standingSchema } from '../results/record.js';
import type { TournamentStanding } from '../rules/lines.js';

export const namedStandingSchema = standingSchema
  .extend({
    Name: z
      .string()
      .nullable()
      .optional()
      .describe("Only for the admin: the real name, or else the profile's."),
  })
  .meta({ id: 'NamedStanding' });

/** For the admin alone, since these are real names. */
export async function withNames<Row extends { standing: TournamentStanding }>(
  sql: Sql,
  rows: readonly Row[],
) {
  const accountOf = await findAccounts(
    sql,
    rows.map(({ standing }) => standing.Username),
  );
  return rows.map((row) => {
    const { Rank, Username, ...rest } = row.standing;
    const account = accountOf(Username);
    const Name = account?.realName ?? account?.profileName ?? null;
    return { ...row, standing: { Rank, Username, Name, ...rest } };
  });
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
export async function matchesSheet(
  call: Call<Access>,
  format: SheetFormat,
  id: string,
  read: (after: number, count: number) => Promise<ShownMatch[]>,
  givesAll: boolean,
): Promise<Reply> {
  if (givesAll && (await read(MAX_ROWS[format], 1)).length > 0) throw listTooLong(format);
  const slices = slicesOf<ShownMatch>(call, (after, count) => read(after?.Number ?? 0, count));
  return sheetReply(
    format,
    { name: `${id}-matches`, head: MATCH_HEAD, slices, cellsOf: matchCells },
    call.dueMs,
  );
}

function matchCells(match: ShownMatch): Cell[] {
  const { Round, Players, Wins, Draws, Winner, Forfeited, Running } = match;
  return [match.Number, Round, ...Players, ...Wins, Draws, Winner, Forfeited.join(' '), Running];
}
