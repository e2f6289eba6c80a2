import { z } from 'zod';
import { type Profile, readProfile, updateProfile } from '../../db/players.js';
import { Refusal } from '../../lib/refusal.js';
import * as field from '../input/fields.js';
import { type Call, route } from '../route.js';
import { playerNamed } from './lookups.js';

const profile = z
  .object({
    Username: z.string(),
    Name: z.string().nullable(),
    Bio: z.string().nullable(),
    Image: z.string().nullable(),
  })
  .meta({ id: 'Profile' });

function profileOf({ username, name, bio, image }: Profile): z.output<typeof profile> {
  return { Username: username, Name: name, Bio: bio, Image: image };
}

async function accountId({ app, caller, param }: Call, { adminMay }: { adminMay: boolean }): Promise<number> {
  const { id, username } = await playerNamed(app.db, param);
  if (id === caller.id || (adminMay && caller.isAdmin)) return id;
  throw new Refusal(
    'not_your_account',
    `You are ${caller.username}, not ${username}. GET /players/${username} is open to you.`,
  );
}

export const userRoutes = [
  route({
    method: 'POST',
    path: '/users',
    name: 'register',
    summary: 'Register a player',
    access: 'open',
    cost: () => 'passwords',
    body: z.object({ Username: field.username, Password: field.password }),
    status: 201,
    answer: profile,
    errors: ['password_too_short', 'admin_reserved', 'username_taken', 'too_many_registrations'],
    lookAt: 'whether POST /sessions lets you in',
    async handle({ app, request, body }) {
      await app.accounts.register(request, body.Username, body.Password);
      return { Username: body.Username, Name: null, Bio: null, Image: null };
    },
  }),
  route({
    method: 'GET',
    path: '/users/{name}',
    name: 'getProfile',
    summary: 'Read your profile; the admin may read any',
    access: 'player',
    cost: () => 'large',
    answer: profile,
    errors: ['unknown_player', 'not_your_account'],
    handle: async (call) =>
      profileOf(await readProfile(call.app.db, await accountId(call, { adminMay: true }))),
  }),
  route({
    method: 'PUT',
    path: '/users/{name}',
    name: 'updateProfile',
    summary: 'Change a profile: a missing key stays, and null clears',
    access: 'player',
    cost: () => 'large',
    body: z.object({ Name: field.name.nullish(), Bio: field.prose.nullish(), Image: field.image.nullish() }),
    answer: profile,
    errors: ['unknown_player', 'not_your_account'],
    lookAt: 'GET /users/{name}',
    async handle(call) {
      const id = await accountId(call, { adminMay: true });
      const { Name: name, Bio: bio, Image: image } = call.body;
      return profileOf(await call.app.db.transaction((sql) => updateProfile(sql, id, { name, bio, image })));
    },
  }),
  route({
    method: 'PUT',
    path: '/users/{name}/password',
    name: 'changePassword',
    summary: 'Change your password, and end your other logins',
    access: 'player',
    cost: () => 'passwords',
    body: z.object({ Password: field.password, NewPassword: field.password }),
    answer: z.object({}),
    errors: [
      'password_too_short',
      'unknown_player',
      'not_your_account',
      'admin_reserved',
      'wrong_password',
      'too_many_logins',
    ],
    lookAt: 'which password POST /sessions takes',
    async handle(call) {
      const { app, request, caller, body } = call;
      app.accounts.refuseWeak(body.NewPassword, 'NewPassword');
      await accountId(call, { adminMay: false });
      await app.accounts.changePassword(request, caller, body.Password, body.NewPassword);
      return {};
    },
  }),
];
