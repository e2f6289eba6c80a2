import { z } from 'zod';
import type { Cell } from '../../api/csv.js';
import { wholeIfShort } from '../../api/long-body.js';
import { JSON_TYPE, Reply, route } from '../../api/route.js';
import { JSON_OR_SHEETS, jsonOrSheet, sheetReply, streamedCsv } from '../../api/sheets.js';
import type { Sql } from '../../db/backends/backend.js';
import { listStudents, readKeptHeaders, readStudents } from '../queries/grades.js';
import { readLines } from '../queries/lines.js';
import { readReferenceShares } from '../queries/references.js';
import type { Tournament } from '../queries/tournaments.js';
import { standingSchema } from '../results/record.js';
import { standingOfLine } from '../rules/lines.js';
import { stage, stageOf } from './stage.js';

const ROWS_A_SLICE = 500;

const { Score, WinRate, WinRateRange, References, Out } = standingSchema.shape;
const gradeSchema = z
  .object({
    Username: z.string(),
    Name: z.string().nullable().describe("The real name, or else the profile's."),
    KeptColumns: z.record(z.string(), z.string()).describe('From the class list, by their headers.'),
    Rank: z.int().nullable().describe('Null, like the other results, for one who is in no table.'),
    Points: z.number().nullable(),
    Score,
    WinRate,
    WinRateRange,
    References,
    SubmittedAt: z.iso.datetime().nullable().describe('When the bot that counts was sent.'),
    Out,
  })
  .meta({ id: 'Grade' });
type Grade = z.output<typeof gradeSchema>;

export const gradesRoute = route({
  method: 'GET',
  path: '/tournaments/{id}/grades',
  name: 'getGrades',
  summary: "A tournament's results, with a row for every entrant and for every account from a class list",
  access: 'admin',
  query: z.object({ stage, format: jsonOrSheet }),
  cost: ({ format }) => (format === 'xlsx' ? undefined : 'large'),
  answer: z.array(gradeSchema),
  answersIn: JSON_OR_SHEETS,
  errors: ['list_too_long'],
  check: (call) => stageOf(call),
  async handle(call) {
    const { db } = call.app;
    const { format = 'json' } = call.query;
    const tournament = await stageOf(call);
    const slices = { [Symbol.asyncIterator]: () => gradesInSlices(db, tournament) };
    if (format === 'json')
      return new Reply(JSON_TYPE, await wholeIfShort(() => jsonPieces(slices)), {
        'Cache-Control': 'no-store',
      });
    const columns = columnsOf(await readKeptHeaders(db), tournament.references);
    const sheet = {
      name: `${tournament.id}-grades`,
      head: columns.map(([header]) => header),
      slices,
      cellsOf: (grade: Grade) => columns.map(([, cellOf]) => cellOf(grade)),
    };
    return format === 'csv' ? streamedCsv(sheet) : sheetReply(format, sheet, call.dueMs);
  },
});

/** Those in the table come first, in its order. The table is read once, so that all rows tell of the same moment. */
async function* gradesInSlices(sql: Sql, tournament: Tournament): AsyncGenerator<Grade[]> {
  const { lines = [], isSeeded } = await readLines(sql, tournament);
  const sharesOf = await readReferenceShares(sql, tournament, isSeeded);
  const places = new Map<number | null, number>(lines.map(({ contender }, place) => [contender, place]));
  const all = (await listStudents(sql, tournament.rowId))
    .map(({ id, contender }) => ({ id, place: places.get(isSeeded ? contender : id) ?? lines.length }))
    .sort((one, other) => one.place - other.place);
  for (let first = 0; first < all.length; first += ROWS_A_SLICE) {
    const slice = all.slice(first, first + ROWS_A_SLICE);
    const placeOf = new Map(slice.map(({ id, place }) => [id, place]));
    const students = await readStudents(sql, tournament.rowId, [...placeOf.keys()]);
    yield students.map(({ id, username, name, keptColumns, sentAt, left }): Grade => {
      const line = lines[placeOf.get(id) as number];
      const standing = line && standingOfLine(line, username, isSeeded, {});
      return {
        Username: username,
        Name: name,
        KeptColumns: Object.fromEntries(keptColumns ?? []),
        Rank: standing?.Rank ?? null,
        Points: standing?.Points ?? null,
        Score: standing?.Score ?? null,
        WinRate: standing?.WinRate ?? null,
        WinRateRange: standing?.WinRateRange ?? null,
        References: sharesOf(line?.contender),
        SubmittedAt: sentAt?.toISOString() ?? null,
        Out: standing?.Out ?? left,
      };
    });
  }
}

async function* jsonPieces(slices: AsyncIterable<Grade[]>): AsyncGenerator<string> {
  let before = '';
  yield '[';
  for await (const slice of slices) {
    yield before + JSON.stringify(slice).slice(1, -1);
    before = ',';
  }
  yield ']\n';
}

type GradeColumn = [header: string, cellOf: (grade: Grade) => Cell];

function columnsOf(kept: readonly string[], references: readonly string[]): GradeColumn[] {
  const plain = (...keys: Exclude<keyof Grade, 'KeptColumns' | 'WinRateRange' | 'References'>[]) =>
    keys.map((key): GradeColumn => [key, (grade) => grade[key]]);
  const cellIn = (cells: Record<string, Cell>, header: string) =>
    Object.hasOwn(cells, header) ? cells[header] : null;
  return [
    ...plain('Username', 'Name'),
    ...kept.map((header): GradeColumn => [header, (grade) => cellIn(grade.KeptColumns, header)]),
    ...plain('Rank', 'Points', 'Score', 'WinRate'),
    ['WinRateLow', (grade) => grade.WinRateRange?.[0]],
    ['WinRateHigh', (grade) => grade.WinRateRange?.[1]],
    ...references.map((name): GradeColumn => [name, (grade) => grade.References[name]]),
    ...plain('SubmittedAt', 'Out'),
  ];
}
