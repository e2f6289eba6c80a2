import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, outcome, PASSWORD } from '../support/client.js';
import { rig } from '../support/rig.js';
import { ADMIN_PASSWORD, SECURE, useServer } from '../support/servers.js';

const from = (address) => ({ 'X-Forwarded-For': address });
const logInAdmin = (url, headers, Password = ADMIN_PASSWORD) =>
  client(url).post('/sessions', { Username: 'admin', Password }, { headers });

describe('a proxy that the operator has not spoken of', () => {
  const site = useServer(QUICK_BACKEND, SECURE);

  it.each([
    from('192.0.2.1'),
    { 'X-Real-IP': '192.0.2.1' },
    { Forwarded: 'for=192.0.2.1' },
    { Via: '1.1 a' },
  ])('gets the remedy for every call that a limit counts, and locks nobody out (%j)', async (headers) => {
    const account = { Username: 'guest', Password: PASSWORD };
    const answers = [
      await site.anyone.post('/users', account, { headers }),
      await site.admin.send('DELETE', '/users/admin', { Password: 'a guess' }, { headers }),
    ];
    for (let guess = 0; guess < 11; guess++) answers.push(await logInAdmin(site.url, headers, 'a guess'));
    for (const { body } of answers)
      expect(body).toMatchObject({ code: 'unknown_proxy', detail: expect.stringContaining('--trust-proxy') });
    expect(await outcome(logInAdmin(site.url, {}))).toBe('200');
  });
});

describe('a trusted proxy', () => {
  const site = useServer(QUICK_BACKEND, { ...SECURE, trustProxy: true });

  it("keeps one client's guesses from locking the admin out", async () => {
    for (let guess = 0; guess < 10; guess++) await logInAdmin(site.url, from('192.0.2.1'), 'a guess');
    expect(await outcome(logInAdmin(site.url, from('192.0.2.1')))).toBe('429 too_many_logins');
    expect(await outcome(logInAdmin(site.url, from('192.0.2.2')))).toBe('200');
  });

  it('must name its client', async () => {
    const { body } = await logInAdmin(site.url, { 'X-Real-IP': '192.0.2.1' });
    expect(body).toMatchObject({ code: 'unknown_proxy', detail: expect.stringContaining('X-Forwarded-For') });
  });
});

it.for([
  [[], {}, '403 unknown_proxy'],
  [['--no-trust-proxy'], {}, '200'],
  [[], { MTCG_TRUST_PROXY: 'false' }, '200'],
])(
  'a login through a proxy, with the flags %j and the variables %j, gets %s',
  async ([flags, env, result], test) => {
    const { spawn } = await rig(test, QUICK_BACKEND);
    const { url } = await spawn(['--tokens', 'secure', ...flags], {
      env: { MTCG_ADMIN_PASSWORD: ADMIN_PASSWORD, ...env },
    });
    expect(await outcome(logInAdmin(url, { Via: '1.1 a' }))).toBe(result);
  },
);
