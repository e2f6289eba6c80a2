import { z } from 'zod';
import { ban, liftBan } from '../../accounts/moderation.js';
import { echo, refuseFalseEchoes } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { playerNamed } from '../../api/lookups.js';
import { page, pageParameters } from '../../api/paging.js';
import { logChange, route } from '../../api/route.js';
import { isSheet, JSON_OR_SHEETS, jsonOrSheet, sheetReply, slicesOf } from '../../api/sheets.js';
import { type ListedPlayer, listPlayers } from '../../db/queries/players.js';

const NAME_CURSOR = /^\S{1,255}$/;

const banBody = z.object({
  Reason: field.prose.nullish().describe('The player is told it.'),
  Username: echo,
  Banned: echo,
});
const banState = z.object({ Username: z.string(), Banned: z.boolean() });

const user = z.object({
  Username: z.string(),
  Name: z.string().nullable().describe("The real name, or else the profile's."),
  Coins: z.int(),
  Banned: z.boolean(),
});

const userOf = ({ key: _key, ...shown }: ListedPlayer): z.output<typeof user> => shown;

export const moderationRoutes = [
  route({
    method: 'GET',
    path: '/users',
    name: 'getUsers',
    summary: 'Find players, in the order of their usernames',
    access: 'admin',
    query: z.object({
      search: field.name.optional().describe('The start of a username.'),
      contains: field.name.optional().describe('Any part of a username or of a `Name`.'),
      format: jsonOrSheet,
      ...pageParameters(NAME_CURSOR),
    }),
    answer: z.array(user),
    answersIn: JSON_OR_SHEETS,
    errors: ['list_too_long'],
    async handle(call) {
      const { search = '', contains = '', format, cursor = '', limit } = call.query;
      const read = (afterKey: string, count: number) =>
        listPlayers(call.app.db, { prefix: search, part: contains }, afterKey, count);
      if (!isSheet(format)) return page(call, await read(cursor, limit + 1), ({ key }) => key, userOf);
      const slices = slicesOf<ListedPlayer>(call, (after, count) => read(after?.key ?? '', count));
      return sheetReply(format, { name: 'users', head: user.keyof().options, slices }, call.dueMs);
    },
  }),
  route({
    method: 'PUT',
    path: '/bans/{name}',
    name: 'ban',
    summary: 'Shut a player out, and take them off the scoreboards',
    access: 'admin',
    body: banBody,
    examples: { 'With a reason': { Reason: 'A second account.' }, 'Without one': {} },
    answer: banState,
    errors: ['admin_protected'],
    lookAt: 'GET /users',
    check: ({ app, param }) => playerNamed(app.db, param),
    async handle(call) {
      refuseFalseEchoes(banBody, call.body, { Username: call.param, Banned: true });
      const reason = call.body.Reason ?? '';
      const { username } = await call.app.db.transaction((sql) => ban(sql, call.param, reason));
      logChange(call, 'ban', { player: username, why: reason });
      return { Username: username, Banned: true };
    },
  }),
  route({
    method: 'DELETE',
    path: '/bans/{name}',
    name: 'liftBan',
    summary: 'Give a banned player their account and rank back, and their entries in open tournaments',
    access: 'admin',
    answer: banState,
    lookAt: 'GET /users',
    check: ({ app, param }) => playerNamed(app.db, param),
    async handle(call) {
      const { username } = await call.app.db.transaction((sql) => liftBan(sql, call.app, call.param));
      call.app.dueWork.wake();
      logChange(call, 'ban lifted', { player: username });
      return { Username: username, Banned: false };
    },
  }),
];
