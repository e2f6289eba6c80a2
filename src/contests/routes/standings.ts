import { z } from 'zod';
import type { Cell } from '../../api/csv.js';
import { page, pageParameters } from '../../api/paging.js';
import { route } from '../../api/route.js';
import { isSheet, JSON_TEXT_OR_SHEETS, listFormat, sheetReply } from '../../api/sheets.js';
import type { Sql } from '../../db/backends/backend.js';
import { namesById } from '../../db/queries/players.js';
import { Refusal } from '../../lib/refusal.js';
import { contenderOfPlayer, enteredNames, namesByContender } from '../queries/entries.js';
import { readLines } from '../queries/lines.js';
import { readReferenceShares } from '../queries/references.js';
import type { Tournament } from '../queries/tournaments.js';
import { standingSchema } from '../results/record.js';
import { standingsText } from '../results/text.js';
import { MAX_PLAYERS } from '../rules/limits.js';
import { standingOfLine, type TournamentStanding, UNPLAYED } from '../rules/lines.js';
import { titleOf } from './shape.js';
import { namedStandingSchema, withNames } from './sheets.js';
import { stage, stageOf } from './stage.js';

/** A place in the table and the table's revision. While there is no table, the place is an entry's id. */
const CURSOR = /^\d{1,15}_\d{1,10}$/;
const HEAD: string[] = standingSchema
  .omit({ References: true })
  .keyof()
  .options.flatMap((key) =>
    key.endsWith('Range') ? ['Low', 'High'].map((end) => key.replace('Range', end)) : key,
  );

/** A sheet has a column for each end of a range, and after `keys` one for each reference. */
function standingCells(
  standing: TournamentStanding,
  keys: readonly string[],
  references: readonly string[],
): Cell[] {
  const { WinRateRange, ScoreRange, References, ...plain } = standing;
  const [WinRateLow, WinRateHigh] = WinRateRange ?? [];
  const [ScoreLow, ScoreHigh] = ScoreRange ?? [];
  const cells: Record<string, Cell> = { ...plain, WinRateLow, WinRateHigh, ScoreLow, ScoreHigh };
  return [...keys.map((key) => cells[key]), ...references.map((name) => References[name])];
}

export const standingsRoute = route({
  method: 'GET',
  path: '/tournaments/{id}/standings',
  name: 'getStandings',
  summary: "A tournament's table so far. Before its start, its ladder or who has entered",
  access: 'open',
  heedsToken: true,
  query: z.object({ stage, format: listFormat, ...pageParameters(CURSOR) }),
  cost: ({ format }) => (format === 'csv' ? 'large' : undefined),
  answer: z.array(namedStandingSchema),
  answersIn: JSON_TEXT_OR_SHEETS,
  errors: ['stale_cursor', 'invalid_token', 'banned'],
  async handle(call) {
    const { app, query } = call;
    const authorization = call.request.headers.get('authorization');
    // An admin whose login has expired must not get a file without its names.
    if (isSheet(query.format) && authorization && !call.caller) await app.tokens.callerOf(authorization);
    const tournament = await stageOf(call);
    const isAdmin = call.caller?.isAdmin ?? false;
    const read = async (after: number, limit: number) => {
      const table = await readStandings(app.db, tournament, after, limit);
      return isAdmin ? { ...table, rows: await withNames(app.db, table.rows) } : table;
    };
    if (isSheet(query.format)) {
      const { id, references } = tournament;
      const keys = isAdmin ? HEAD.toSpliced(HEAD.indexOf('Username') + 1, 0, 'Name') : HEAD;
      const sheet = {
        name: `${id}-standings`,
        head: [...keys, ...references],
        slices: [(await read(0, MAX_PLAYERS)).rows.map(({ standing }) => standing)],
        cellsOf: (standing: TournamentStanding) => standingCells(standing, keys, references),
      };
      return sheetReply(query.format, sheet, call.dueMs);
    }
    const [after = 0, expected] = query.cursor?.split('_').map(Number) ?? [];
    const { round, revision, rows } = await read(after, query.limit + 1);
    if (expected !== undefined && expected !== revision)
      throw new Refusal(
        'stale_cursor',
        'The table has changed since the page before. Start from its first page.',
      );
    return page(
      call,
      rows,
      ({ place }) => `${place}_${revision}`,
      ({ standing }) => standing,
      (standings) => standingsText(titleOf({ ...tournament, round }), standings),
    );
  },
});

/** Null for a player who is in no table. */
export async function standingOfPlayer(sql: Sql, tournament: Tournament, player: number, name: string) {
  const { lines = [], isSeeded } = await readLines(sql, tournament);
  const own = isSeeded ? await contenderOfPlayer(sql, tournament.rowId, player) : player;
  const line = lines.find(({ contender }) => contender === own);
  if (!line) return null;
  return standingOfLine(line, name, isSeeded, (await readReferenceShares(sql, tournament, isSeeded))(own));
}

/** Reads the standings that follow the place `after`. */
export async function readStandings(sql: Sql, tournament: Tournament, after: number, limit: number) {
  const { rowId } = tournament;
  const { lines, round, revision, isSeeded } = await readLines(
    sql,
    tournament,
    Math.min(after, 2 ** 15),
    limit,
  );
  const sharesOf = await readReferenceShares(sql, tournament, isSeeded);
  if (!lines) {
    const entered = await enteredNames(sql, rowId, after, limit);
    return {
      round,
      revision,
      rows: entered.map(({ id, name }) => ({
        place: id,
        standing: standingOfLine(UNPLAYED, name, false, sharesOf(undefined)),
      })),
    };
  }
  const contenders = lines.map(({ contender }) => contender);
  const nameOf = await (isSeeded ? namesByContender(sql, rowId, contenders) : namesById(sql, contenders));
  const rows = lines.map((line, index) => ({
    place: after + index + 1,
    standing: standingOfLine(line, nameOf(line.contender), isSeeded, sharesOf(line.contender)),
  }));
  return { round, revision, rows };
}
