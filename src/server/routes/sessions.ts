import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { JSON_TYPE, Reply, route, visitorOf } from '../../api/route.js';
import { profile, profileFields } from './users.js';

const ACCOUNT_EXAMPLES = {
  'A player': { Username: 'red', Password: 'correct horse' },
  'A second player': { Username: 'blue', Password: 'battery staple' },
  'The admin, with classic tokens': { Username: 'admin', Password: 'keeps the shop' },
};

export const sessionRoutes = [
  route({
    method: 'POST',
    path: '/users',
    name: 'register',
    summary: 'Register a player',
    access: 'open',
    heedsToken: true,
    cost: () => 'passwords',
    body: z.object({ Username: field.username, Password: field.password, ...profileFields }),
    examples: ACCOUNT_EXAMPLES,
    status: 201,
    answer: profile,
    errors: [
      'password_too_short',
      'admin_only',
      'admin_reserved',
      'username_taken',
      'too_many_registrations',
      'unknown_proxy',
    ],
    lookAt: 'whether POST /sessions lets you in',
    async handle(call) {
      const { Username, Password, Name = null, Bio = null, Image = null } = call.body;
      const registered = { Username, Name, Bio, Image };
      await call.app.accounts.register(visitorOf(call), registered, Password);
      return registered;
    },
  }),
  route({
    method: 'POST',
    path: '/sessions',
    name: 'logIn',
    summary: 'Log in, and get a token',
    access: 'open',
    cost: () => 'passwords',
    body: z.object({ Username: field.anyUsername, Password: field.password }),
    examples: ACCOUNT_EXAMPLES,
    answer: z.string().describe('The token.'),
    errors: ['invalid_credentials', 'banned', 'too_many_logins', 'unknown_proxy'],
    lookAt: 'GET /health',
    async handle(call) {
      const { app, body } = call;
      const token = await app.accounts.logIn(visitorOf(call), body.Username, body.Password);
      // No line end, so that the body can go into a header just as it is.
      return new Reply(JSON_TYPE, JSON.stringify(token), { 'Cache-Control': 'no-store' });
    },
  }),
  route({
    method: 'DELETE',
    path: '/sessions',
    name: 'logOut',
    summary: 'Log out; a classic token stays valid',
    access: 'player',
    takesSuspendedToken: true,
    answer: z.object({}),
    lookAt: 'whether the token still works',
    async handle({ app, request }) {
      await app.tokens.revoke(request.headers.get('authorization'));
      return {};
    },
  }),
];
