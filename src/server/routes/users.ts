import { z } from 'zod';
import { deleteAccount } from '../../accounts/moderation.js';
import { echo, refuseFalseEchoes } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { accountNamed } from '../../api/lookups.js';
import { logChange, route, visitorOf } from '../../api/route.js';
import type { Sql } from '../../db/backends/backend.js';
import { readClassListEntry, setRealName } from '../../db/queries/class-lists.js';
import { lockAccount, readProfile, updateProfile } from '../../db/queries/players.js';
import { Refusal } from '../../lib/refusal.js';

export const profile = z
  .object({
    Username: z.string(),
    Name: z.string().nullable(),
    Bio: z.string().nullable(),
    Image: z.string().nullable(),
  })
  .meta({ id: 'Profile' });

const account = profile
  .extend({
    Listed: z
      .literal(true)
      .optional()
      .describe('It came from a class list, so only the admin can delete it.'),
    RealName: z.string().nullable().optional().describe('Only the admin sees it.'),
    KeptColumns: z
      .record(z.string(), z.string())
      .nullable()
      .optional()
      .describe('Only the admin sees them. Null for an account that is on no class list.'),
  })
  .meta({ id: 'Account' });

async function readAccount(sql: Sql, id: number, isForAdmin: boolean): Promise<z.output<typeof account>> {
  const { realName, keptColumns } = await readClassListEntry(sql, id);
  const shown = { ...(await readProfile(sql, id)), ...(keptColumns && { Listed: true as const }) };
  if (!isForAdmin) return shown;
  return { ...shown, RealName: realName, KeptColumns: keptColumns && Object.fromEntries(keptColumns) };
}

export const profileFields = {
  Name: field.name.nullish(),
  Bio: field.prose.nullish(),
  Image: field.image.nullish(),
};
const profileChange = z
  .object({
    ...profileFields,
    RealName: field.name.nullish().describe('Only the admin may send it.'),
    Username: echo,
    Listed: echo,
    KeptColumns: echo,
  })
  .refine(
    (body) => Object.keys(body).length > 0,
    field.failsAs('missing_field', 'must have Name, Bio or Image'),
  );

function required(Password: string | null | undefined): string {
  if (Password) return Password;
  throw new Refusal('missing_field', 'Password is missing. For your own account, give your current one.');
}

const currentPassword = field.password
  .nullish()
  .describe("Your current one. The admin gives none for another's account.");

export const userRoutes = [
  route({
    method: 'GET',
    path: '/users/{name}',
    name: 'getProfile',
    summary: 'Read your profile; the admin may read any',
    access: 'player',
    cost: () => 'large',
    answer: account,
    errors: ['not_your_account'],
    handle: async (call) =>
      readAccount(call.app.db, (await accountNamed(call, call.param)).id, call.caller.isAdmin),
  }),
  route({
    method: 'PUT',
    path: '/users/{name}',
    name: 'updateProfile',
    summary: 'Change a profile: a missing key stays, and null clears',
    access: 'player',
    cost: () => 'large',
    body: profileChange,
    maxBodyBytes: 1024 * 1024,
    examples: {
      'A whole profile': { Name: 'Red Dragon', Bio: 'Plays fire, and fears water.', Image: ':-)' },
      'Clear the bio': { Bio: null },
    },
    answer: account,
    errors: ['not_your_account', 'admin_only'],
    lookAt: 'GET /users/{name}',
    async handle(call) {
      const { id, username } = await accountNamed(call, call.param);
      const { isAdmin } = call.caller;
      const { RealName, KeptColumns } = call.body;
      if (!isAdmin && (RealName !== undefined || KeptColumns !== undefined))
        throw new Refusal('admin_only', 'Only the admin may send RealName or KeptColumns.');
      const changed = await call.app.db.transaction(async (sql) => {
        // Without the lock, a profile could be written to an account that has just been deleted.
        await lockAccount(sql, username);
        await updateProfile(sql, id, call.body);
        if (RealName !== undefined) await setRealName(sql, id, RealName?.trim() || null);
        const result = await readAccount(sql, id, isAdmin);
        refuseFalseEchoes(profileChange, call.body, result);
        return result;
      });
      if (id !== call.caller.id) logChange(call, 'profile', { player: username });
      return changed;
    },
  }),
  route({
    method: 'PUT',
    path: '/users/{name}/password',
    name: 'changePassword',
    summary: "Change your password, and end your other logins; the admin may set anyone's",
    access: 'player',
    cost: () => 'passwords',
    body: z.object({ Password: currentPassword, NewPassword: field.password }),
    examples: {
      'Your own': { Password: 'correct horse', NewPassword: 'a longer horse' },
      "Another's, as the admin": { NewPassword: 'a fresh start' },
    },
    answer: z.object({}),
    errors: [
      'password_too_short',
      'not_your_account',
      'admin_reserved',
      'wrong_password',
      'too_many_logins',
      'unknown_proxy',
    ],
    lookAt: 'which password POST /sessions takes',
    async handle(call) {
      const { app, caller, body } = call;
      app.accounts.refuseWeak(body.NewPassword, 'NewPassword');
      const { id, username } = await accountNamed(call, call.param);
      if (id === caller.id) {
        await app.accounts.changePassword(visitorOf(call), caller, required(body.Password), body.NewPassword);
      } else if (body.Password) {
        throw new Refusal('not_your_account', `To set the password of ${username}, send NewPassword alone.`);
      } else await app.accounts.setPassword(username, body.NewPassword);
      logChange(call, 'password', { player: username });
      return {};
    },
  }),
  route({
    method: 'DELETE',
    path: '/users/{name}',
    name: 'deleteAccount',
    summary: "Delete your account for good; the admin may delete anyone's",
    access: 'player',
    cost: () => 'passwords',
    body: z.object({ Password: currentPassword }),
    examples: { 'Your own': { Password: 'correct horse' }, "Another's, as the admin": {} },
    answer: z.object({}),
    errors: [
      'not_your_account',
      'admin_only',
      'admin_protected',
      'wrong_password',
      'too_many_logins',
      'unknown_proxy',
    ],
    lookAt: 'GET /players/{name}',
    async handle(call) {
      const { app, caller, body } = call;
      const { id, username } = await accountNamed(call, call.param);
      if (!caller.isAdmin || body.Password)
        await app.accounts.confirm(visitorOf(call), caller.username, required(body.Password));
      await app.db.transaction((sql) => deleteAccount(sql, username, caller.isAdmin));
      logChange(call, 'deletion', { player: username, id });
      return {};
    },
  }),
];
