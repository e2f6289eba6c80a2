import { z } from 'zod';
import type { RowResult } from '../../accounts/roster.js';
import { CSV } from '../../api/csv.js';
import { MAX_KEPT_COLUMNS, MAX_ROSTER_ROWS, readClassList } from '../../api/input/class-list.js';
import * as field from '../../api/input/fields.js';
import { type Call, logChange, type Reply, route } from '../../api/route.js';
import { SHEETS, type SheetFormat, sheetReply } from '../../api/sheets.js';
import { awakeMs } from '../../lib/awake-clock.js';
import { ANSWER_MS } from '../../lib/deadlines.js';
import { messageOf } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';

const HEAD = ['Username', 'Name', 'Password', 'Status'] as const;

export const rosterRoute = route({
  method: 'POST',
  path: '/roster',
  name: 'registerRoster',
  summary: 'Register a class list, and get its passwords',
  access: 'admin',
  query: z.object({
    username: field.title
      .default('Username')
      .describe('The header of the column of usernames, or of e-mail addresses.'),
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
    format: field.oneOf(['csv', 'xlsx']).optional().describe('The format of the answer.'),
  }),
  bodyType: CSV,
  takesWorkbook: true,
  body: z
    .string()
    .describe(
      `Up to ${MAX_ROSTER_ROWS} rows of \`Username\`, and optionally \`Name\` and \`Password\`.`,
    ) as z.ZodType<string | Buffer>,
  maxBodyBytes: 1024 * 1024,
  examples: { 'A class of two': 'Username,Name\ns001,Green Goblin\ns002,Grey Knight\n' },
  cost: (_query, file) => (typeof file === 'string' ? 'large' : 'workbooks'),
  parks: true,
  status: 201,
  answersIn: SHEETS,
  errors: ['invalid_csv', 'invalid_workbook', 'workbook_too_large', 'request_withdrawn'],
  lookAt: 'GET /users',
  async handle(call) {
    const { app, request, query } = call;
    const { students, skipped, faults } = await readClassList(call.body, query, call.dueMs);
    const roster = app.accounts.rosterOf(students, query.reissue ?? false);
    await roster.check(faults);
    return async () => {
      await roster.hash(() => stopIfUnheard(call));
      // A minute may have passed, and with it a logout or a reset.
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

async function answerOf({ app }: Call<'admin'>, format: SheetFormat, results: RowResult[]): Promise<Reply> {
  const slices = [results.toSorted((a, b) => a.line - b.line)];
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
