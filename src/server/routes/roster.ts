import { z } from 'zod';
import { ROW_STATUSES, type RowResult } from '../../accounts/roster.js';
import { CSV } from '../../api/csv.js';
import {
  MAX_KEPT_COLUMNS,
  MAX_ROSTER_ROWS,
  openClassList,
  readClassList,
} from '../../api/input/class-list.js';
import * as field from '../../api/input/fields.js';
import { layoutOf } from '../../api/input/list-layout.js';
import { type Call, logChange, type Reply, route } from '../../api/route.js';
import { SHEETS, type SheetFormat, sheetReply } from '../../api/sheets.js';
import { awakeMs } from '../../lib/awake-clock.js';
import { ANSWER_MS } from '../../lib/deadlines.js';
import { messageOf } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';

const HEAD = ['Username', 'Name', 'Password', 'Status'] as const;

const byLine = (a: { line: number }, b: { line: number }) => a.line - b.line;

const choices = z.object({
  username: field.title.optional().describe('The header of the column of usernames, or of e-mail addresses.'),
  name: z
    .array(field.title)
    .optional()
    .describe('The header of the column of real names. Repeat it to join first and last names.'),
  keep: z
    .array(field.title)
    .max(MAX_KEPT_COLUMNS, `may be given at most ${MAX_KEPT_COLUMNS} times`)
    .optional()
    .describe('The header of a further column to store, for the admin alone. It may repeat.'),
  sheet: field.title.optional().describe('The sheet to read, if a workbook has several lists.'),
  reissue: field.yesOrNo.optional().describe('Gives new passwords to those who have never logged in.'),
});

const LIST_ROUTE = {
  method: 'POST',
  access: 'admin',
  bodyType: CSV,
  takesWorkbook: true,
  body: z
    .string()
    .describe(
      `Up to ${MAX_ROSTER_ROWS} rows of \`Username\`, and optionally \`Name\` and \`Password\`.`,
    ) as z.ZodType<string | Buffer>,
  maxBodyBytes: 1024 * 1024,
  examples: { 'A class of two': 'Username,Name\ns001,Green Goblin\ns002,Grey Knight\n' },
} as const;

const costOf = (file: string | Buffer) => (typeof file === 'string' ? 'large' : 'workbooks');

export const rosterRoute = route({
  ...LIST_ROUTE,
  path: '/roster',
  name: 'registerRoster',
  summary: 'Register a class list, and get its passwords',
  query: choices.extend({
    username: choices.shape.username.default('Username'),
    format: field.oneOf(['csv', 'xlsx']).optional().describe('The format of the answer.'),
  }),
  cost: (_query, file) => costOf(file),
  parks: true,
  status: 201,
  answersIn: SHEETS,
  errors: ['invalid_csv', 'invalid_workbook', 'workbook_too_large', 'request_withdrawn'],
  lookAt: 'GET /users',
  async handle(call) {
    const { app, request, query } = call;
    const { students, skipped, faults } = readClassList(await openClassList(call.body, call.dueMs), query);
    const roster = app.accounts.rosterOf(students, query.reissue ?? false);
    await roster.check(faults);
    return async () => {
      await roster.hash(() => stopIfUnheard(call));
      // Hashing can take a minute, in which the admin may have logged out or reset the store.
      await app.tokens.callerOf(request.headers.get('authorization'));
      stopIfUnheard(call);
      const results = await roster.register();
      const usernames = (status: RowResult['Status']) =>
        results.filter(({ Status }) => Status === status).map(({ Username }) => Username);
      logChange(call, 'roster', { players: usernames('created'), reissued: usernames('reissued') });
      return answerOf(call, query.format ?? 'csv', [...results, ...skipped]);
    };
  },
});

export const rosterPreviewRoute = route({
  ...LIST_ROUTE,
  path: '/roster/preview',
  name: 'previewRoster',
  summary: "See a class list's columns, and what registering it would do. It changes nothing",
  query: choices,
  cost: (_query, file) => costOf(file),
  answer: z.object({
    Sheets: z.array(z.string()).describe('Empty for a CSV file.'),
    Sheet: z.string().nullable().describe('The one that was read.'),
    Columns: z.array(z.string()).describe('Its headers.'),
    UsernameColumn: z
      .string()
      .nullable()
      .describe('As chosen, or else a guess. Without one there are no rows.'),
    Rows: z.array(
      z.object({
        Line: z.int(),
        Username: z.string(),
        Name: z.string().nullable(),
        KeptColumns: z.record(z.string(), z.string()),
        Status: z.enum(ROW_STATUSES),
      }),
    ),
    Faults: z.array(z.object({ Line: z.int().nullable(), Text: z.string() })),
  }),
  errors: ['invalid_csv', 'invalid_workbook', 'workbook_too_large'],
  async handle({ app, body, query, dueMs }) {
    const file = await openClassList(body, dueMs);
    const { sheet, columns, username } = layoutOf(file, query);
    const layout = {
      Sheets: typeof file === 'string' ? [] : file.map(({ name }) => name),
      Sheet: sheet ?? null,
      Columns: columns,
      UsernameColumn: username ?? null,
    };
    if (username === undefined) return { ...layout, Rows: [], Faults: [] };
    try {
      const list = readClassList(file, { ...query, sheet, username });
      const { rows, faults } = await app.accounts.rosterOf(list.students, query.reissue ?? false).preview();
      return {
        ...layout,
        Rows: [...rows, ...list.skipped.map((row) => ({ ...row, kept: [] }))]
          .sort(byLine)
          .map(({ line, Username, Name, kept, Status }) => ({
            Line: line,
            Username,
            Name,
            KeptColumns: Object.fromEntries(kept),
            Status,
          })),
        Faults: [...list.faults, ...faults]
          .sort(byLine)
          .map(({ line, text }) => ({ Line: line, Text: text })),
      };
    } catch (error) {
      // Another choice of columns may mend it, so the admin still needs to see them.
      if (!(error instanceof Refusal && error.code === 'invalid_csv')) throw error;
      return { ...layout, Rows: [], Faults: [{ Line: null, Text: error.message }] };
    }
  },
});

async function answerOf({ app }: Call<'admin'>, format: SheetFormat, results: RowResult[]): Promise<Reply> {
  const slices = [results.toSorted(byLine)];
  try {
    return await sheetReply(format, { name: 'roster', head: HEAD, slices }, awakeMs() + ANSWER_MS);
  } catch (error) {
    // The usual refusals would say that nothing was changed.
    app.log.error({ reason: messageOf(error) }, 'the answer to a roster could not be written');
    throw new Refusal(
      'outcome_unknown',
      'The list is registered, but its answer could not be written. Send it again with reissue=true to get passwords.',
    );
  }
}

/** The answer is the only copy of the new passwords, so nobody is registered if it cannot arrive. */
function stopIfUnheard({ app, request }: Call<'admin'>): void {
  if (app.polls.isClosing)
    throw new Refusal('shutting_down', 'The server is shutting down. Nobody was registered.');
  if (request.client.hungUp)
    throw new Refusal('request_withdrawn', 'You closed your side of the connection. Nobody was registered.');
}
