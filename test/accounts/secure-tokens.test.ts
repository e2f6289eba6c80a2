import { describe, expect, it } from 'vitest';
import { client, logIn, ok, outcome, PASSWORD, register, tally } from '../support/client.js';
import { ADMIN_PASSWORD, SECURE, useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const MAX_REGISTRATIONS = 8;

onBothBackends('secure tokens behind a proxy', (backend) => {
  const site = useServer(backend, { ...SECURE, trustProxy: true, maxRegistrations: MAX_REGISTRATIONS });
  const from = (address) => ({ headers: address && { 'X-Forwarded-For': address } });
  const signUp = (Username, Password, address) =>
    site.anyone.post('/users', { Username, Password }, from(address));
  const signIn = (Username, Password, address) =>
    site.anyone.post('/sessions', { Username, Password }, from(address));
  const statusesOf = (...callers) =>
    Promise.all(callers.map(async (caller) => (await caller.get('/cards')).status));
  const times = (count, call) => Promise.all(Array.from({ length: count }, (_, index) => call(index)));

  it('are random, one for each login, and end with their own logout', async () => {
    const first = await register(site.url);
    const second = await logIn(site.url, first.name);
    expect(first.token).toMatch(/^[\da-f]{64}$/);
    expect(await statusesOf(first, second, client(site.url, `${first.name}-mtcgToken`))).toEqual([
      200, 200, 401,
    ]);
    await ok(first.delete('/sessions'));
    expect(await statusesOf(first, second)).toEqual([401, 200]);
  });

  it("end with a change of password, but for the one that made it and other players'", async () => {
    const here = await register(site.url);
    const elsewhere = await logIn(site.url, here.name);
    const change = (Password, NewPassword) =>
      outcome(here.put(`/users/${here.name}/password`, { Password, NewPassword }));
    expect(await change(PASSWORD, '7 chars')).toBe('400 password_too_short');
    expect(await change('a guess', '8 chars!')).toBe('403 wrong_password');
    expect(await statusesOf(elsewhere)).toEqual([200]);
    expect(await change(PASSWORD, '8 chars!')).toBe('200');
    expect(await statusesOf(here, elsewhere, site.admin)).toEqual([200, 401, 200]);
    expect(await outcome(signIn(here.name, PASSWORD))).toBe('401 invalid_credentials');
    expect(await outcome(signIn(here.name, '8 chars!'))).toBe('200');
  });

  it.each(['7 chars', '🐉'.repeat(4), 'e\u0301'.repeat(4)])(
    'need a longer password than %s',
    async (password) => {
      expect(await outcome(signUp('hasty', password))).toBe('400 password_too_short');
    },
  );

  it("leave the admin's name and password to the operator", async () => {
    for (const name of ['admin', 'ADMIN', 'admın'])
      expect(await outcome(signUp(name, PASSWORD))).toBe('403 admin_reserved');
    expect(await outcome(signIn('admin', PASSWORD))).toBe('401 invalid_credentials');
    const change = site.admin.put('/users/admin/password', {
      Password: ADMIN_PASSWORD,
      NewPassword: PASSWORD,
    });
    expect(await outcome(change)).toBe('403 admin_reserved');
  });

  // These addresses are set aside for documentation, and appear only as text in a header.
  describe('rate limits', () => {
    it('stop a guesser after ten failures, even in one burst, and never the player', async () => {
      const { name } = await register(site.url);
      const guesses = await times(14, (index) =>
        signIn(index % 2 ? name : name.toUpperCase(), `guess ${index}`, '192.0.2.1'),
      );
      expect(tally(guesses)).toEqual({ '401 invalid_credentials': 10, '429 too_many_logins': 4 });
      const lucky = await signIn(name, PASSWORD, '192.0.2.1');
      expect(await outcome(lucky)).toBe('429 too_many_logins');
      expect(Number(lucky.headers.get('retry-after'))).toBeGreaterThan(60);
      expect(await outcome(signIn(name, PASSWORD, '198.51.100.7, 192.0.2.1'))).toBe('429 too_many_logins');
      expect(await outcome(signIn(name, PASSWORD, '192.0.2.1, 192.0.2.2'))).toBe('200');
      expect(await outcome(signIn('admin', ADMIN_PASSWORD, '192.0.2.1'))).toBe('200');
    });

    it('count guesses at the old password of a change too', async () => {
      const player = await register(site.url);
      const change = (Password) =>
        player.put(
          `/users/${player.name}/password`,
          { Password, NewPassword: 'taken over' },
          from('192.0.2.3'),
        );
      expect(tally(await times(10, () => change('guess')))).toEqual({ '403 wrong_password': 10 });
      expect(await outcome(change(PASSWORD))).toBe('429 too_many_logins');
    });

    it('stop an address that tries a hundred names', async () => {
      for (let round = 0; round < 20; round++) {
        const guesses = await times(5, (index) => signIn(`name-${round}-${index}`, PASSWORD, '192.0.2.4'));
        expect(tally(guesses)).toEqual({ '401 invalid_credentials': 5 });
      }
      expect(await outcome(signIn('another', PASSWORD, '192.0.2.4'))).toBe('429 too_many_logins');
    });

    it('limit registrations for each address', async () => {
      const answers = await times(MAX_REGISTRATIONS + 3, (index) =>
        signUp(`bulk-${index}`, PASSWORD, '192.0.2.5'),
      );
      expect(tally(answers)).toEqual({ 201: MAX_REGISTRATIONS, '429 too_many_registrations': 3 });
      expect(await outcome(signUp('neighbour', PASSWORD, '192.0.2.6'))).toBe('201');
    });
  });
});
