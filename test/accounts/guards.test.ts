import { describe, expect, it } from 'vitest';
import { settle } from '../../src/api/settings.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { outcome, PASSWORD } from '../support/client.js';
import { mtcg } from '../support/processes.js';
import { useServer } from '../support/servers.js';

// Only the settings are judged: nothing here listens on these hosts.
it.each([{ host: '0.0.0.0' }, { host: '::' }, { host: '' }, { host: '127.example' }, { trustProxy: true }])(
  'makes %j choose its tokens',
  (options) => {
    expect(() => settle(options)).toThrow('--tokens secure');
    for (const tokens of ['classic', 'secure']) expect(settle({ ...options, tokens }).tokens).toBe(tokens);
  },
);

it.each([undefined, 'localhost', '127.0.0.2', '::1'])('lets the host %s go without a choice', (host) => {
  expect(settle({ host }).tokens).toBeUndefined();
});

it.each([
  [{ openPackages: true }, 'classic tokens only'],
  [{ adminPassword: '' }, 'at least 8'],
  [{ adminPassword: 'e\u0301'.repeat(7) }, 'at least 8'],
  [{ adminPassword: 'x'.repeat(257) }, 'at most 256'],
])('refuses secure tokens with a setting that undoes them (%#)', (options, words) => {
  expect(() => settle({ tokens: 'secure', ...options })).toThrow(words);
});

it('stops mtcg serve with one line', async () => {
  const { code, stderr } = await mtcg(['serve', '--ephemeral', '--port', '0'], {
    env: { MTCG_TRUST_PROXY: 'true' },
    timeout: 60_000,
  });
  expect(stderr).toMatch(/^.*--trust-proxy.*--tokens secure.*\n$/);
  expect(code).toBe(1);
});

it.each([undefined, 'classic'])("refuses an admin's password that the tokens %s would not use", (tokens) => {
  expect(() => settle({ tokens, adminPassword: 'long enough' })).toThrow(
    /MTCG_ADMIN_PASSWORD.*--tokens secure/,
  );
});

it.each([[[{ name: 'game', version: '1' }]], ['./game.js']])(
  'asks for a list of paths in place of %j',
  (plugins) => {
    expect(() => settle({ plugins })).toThrow('give its path');
  },
);

describe('guessable tokens', () => {
  const FRIEND = 'https://friend.example';
  const site = useServer(QUICK_BACKEND, { corsOrigins: [FRIEND] });
  const chosen = useServer(QUICK_BACKEND, { tokens: 'classic' });

  it.each([
    { Origin: 'https://other.example' },
    { Origin: 'null' },
    { Origin: 'http://localhost:1' },
    { Host: 'other.example' },
    { Host: '127.0.0.1.other.example' },
    { Host: 'other.example', Origin: 'http://other.example' },
    { 'X-Forwarded-For': '127.0.0.1' },
    { 'X-Forwarded-Proto': 'https' },
    { 'X-Real-IP': '127.0.0.1' },
    { Forwarded: 'for=127.0.0.1' },
    { Via: '1.1 proxy' },
  ])('do not serve %j, unless they were chosen', async (headers) => {
    const refusal = { status: 403, code: 'not_local', detail: expect.stringContaining('--tokens') };
    const account = { Username: 'stranger', Password: PASSWORD };
    expect((await site.anyone.post('/users', account, { headers })).body).toMatchObject(refusal);
    expect((await site.admin.get('/users', { headers })).body).toMatchObject(refusal);
    expect(await outcome(chosen.admin.get('/users', { headers }))).toBe('200');
  });

  it.each([
    { Origin: FRIEND },
    { Host: 'localhost:8080', Origin: 'http://localhost:8080' },
    { Host: '[::1]:10001' },
    { Host: 'LOCALHOST' },
  ])('serve %j', async (headers) => {
    expect(await outcome(site.admin.get('/users', { headers }))).toBe('200');
  });
});
