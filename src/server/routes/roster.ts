import { z } from 'zod';
import { Refusal } from '../../lib/refusal.js';
import { CSV, csvReply } from '../api/csv.js';
import { MAX_ROSTER_ROWS, readClassList } from '../api/input/class-list.js';
import * as field from '../api/input/fields.js';
import { type Call, logChange, route } from '../api/route.js';

const HEAD = ['Username', 'Name', 'Password', 'Status'] as const;

export const rosterRoute = route({
  method: 'POST',
  path: '/roster',
  name: 'registerRoster',
  summary: 'Register a class list, and get its passwords',
  access: 'admin',
  query: z.object({
    username: field.title.default('Username').describe('The header of the column of usernames.'),
    name: z
      .array(field.title)
      .optional()
      .describe('The same for names. Repeat it to join first and last names.'),
  }),
  bodyType: CSV,
  body: z
    .string()
    .describe(`Up to ${MAX_ROSTER_ROWS} rows of \`Username\`, and optionally \`Name\` and \`Password\`.`),
  maxBodyBytes: 1024 * 1024,
  examples: { 'A class of two': 'Username,Name\ns001,Green Goblin\ns002,Grey Knight\n' },
  cost: () => 'large',
  parks: true,
  status: 201,
  answersIn: [CSV],
  errors: ['invalid_csv', 'request_withdrawn'],
  lookAt: 'GET /users',
  async handle(call) {
    const { app, request } = call;
    const { rows, faults } = readClassList(call.body, call.query);
    const roster = app.accounts.rosterOf(rows);
    await roster.check(faults);
    return async () => {
      await roster.hash(() => stopIfUnheard(call));
      // A minute may have passed, and with it a logout or a reset.
      await app.tokens.callerOf(request.headers.get('authorization'));
      stopIfUnheard(call);
      const enrolled = await roster.register();
      const players = enrolled.filter(({ Status }) => Status === 'created').map(({ Username }) => Username);
      logChange(call, 'roster', { players });
      return csvReply(
        'roster.csv',
        HEAD,
        enrolled.map((row) => HEAD.map((key) => row[key])),
      );
    };
  },
});

/** The answer is the only copy of the new passwords, so nobody is registered if it cannot arrive. */
function stopIfUnheard({ app, request }: Call<'admin'>): void {
  if (app.polls.isClosing)
    throw new Refusal('shutting_down', 'The server is shutting down. Nobody was registered.');
  if (request.client.hungUp)
    throw new Refusal('request_withdrawn', 'You closed your side of the connection. Nobody was registered.');
}
