import { z } from 'zod';
import * as field from '../input/fields.js';
import { JSON_TYPE, Reply, route } from '../route.js';

export const sessionRoutes = [
  route({
    method: 'POST',
    path: '/sessions',
    name: 'logIn',
    summary: 'Log in, and get a token',
    access: 'open',
    cost: () => 'passwords',
    body: z.object({ Username: field.anyUsername, Password: field.password }),
    answer: z.string().describe('The token.'),
    errors: ['invalid_credentials', 'banned', 'too_many_logins'],
    lookAt: 'GET /health',
    async handle({ app, request, body }) {
      const token = await app.accounts.logIn(request, body.Username, body.Password);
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
    answer: z.object({}),
    lookAt: 'whether the token still works',
    async handle({ app, request }) {
      await app.tokens.revoke(request);
      return {};
    },
  }),
];
