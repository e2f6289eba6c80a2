import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { lookAlikeKey } from '../../src/db/queries/look-alikes.js';
import { client, ok, outcome, PASSWORD, register, tally } from '../support/client.js';
import { runSql } from '../support/postgres.js';
import { times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';

const signUp = (site, Username) => site.anyone.post('/users', { Username, Password: PASSWORD });

it('keeps the stored look of a name', () => {
  expect(lookAlikeKey('\u041c\u0430rio')).toBe(createHash('sha256').update('rnarlo').digest('base64url'));
});

onBothBackends('honest names', (backend) => {
  const site = useServer(backend);

  it.each([
    ['alice\ufe0f', 'U+FE0F'],
    ['ali\u034fce', 'U+034F'],
    ['\u3164', 'U+3164'],
    ['alice\u200b', 'U+200B'],
    ['alice\u{e0100}', 'U+E0100'],
  ])('refuses the username %j, and names its invisible character', async (name, code) => {
    expect((await signUp(site, name)).body).toMatchObject({
      code: 'invalid_field',
      detail: expect.stringContaining(code),
    });
  });

  it.each([
    ['alice', '\u0430lice'],
    ['Bill', '\u0412\u0406LL'],
    ['mario', '\u041cario'],
    ['r2d0', 'r2d\u041e'],
    ['анна', 'aнна'],
    ['Zoë', 'Z\u03bfe\u0308'],
    ['wide', 'wｉdｅ'],
  ])('with %s there, refuses %s', async (name, mimic) => {
    await ok(signUp(site, name));
    expect(await outcome(signUp(site, mimic))).toBe('409 username_taken');
  });

  it('leaves other names free, and all of plain ASCII', async () => {
    for (const name of ['omega', 'Ωmega', 'Rene', 'René', 'corn', 'com', 'Il1', 'lll', '\u0440ete', 'pete'])
      expect(await outcome(signUp(site, name)), name).toBe('201');
  });

  it("refuses what turns text around in a player's, card's or tournament's name", async () => {
    const Name = 'Ork\u202e';
    const answers = await Promise.all([
      site.admin.put('/users/admin', { Name }),
      site.admin.post('/packages', Array(5).fill({ Name, Damage: 1 })),
      site.admin.post('/tournaments', { Name: '\u2067Cup', Format: 'swiss' }),
    ]);
    expect(tally(answers)).toEqual({ '400 invalid_field': 3 });
    expect(answers[0].body.detail).toContain('U+202E');
    await ok(site.admin.put('/users/admin', { Name: 'שלום\u200f 👩\u200d🚀' }));
  });

  it('takes a token without a scheme, and one that is percent-encoded', async () => {
    const { token } = await register(site.url, 'Иван');
    expect((await ok(client(site.url, encodeURIComponent(token)).get('/stats'))).Username).toBe('Иван');
    const asking = (Authorization) => outcome(site.anyone.get('/stats', { headers: { Authorization } }));
    expect(await asking('admin-mtcgToken')).toBe('200');
    for (const wrong of ['%00-mtcgToken', '%zz-mtcgToken', 'Bearer', 'Digest admin-mtcgToken'])
      expect(await asking(wrong), wrong).toBe('401 invalid_token');
  });
});

onPostgres('honest names, with secure tokens', () => {
  const site = useServer('postgres', SECURE);

  it("refuses what would pass for the admin's name", async () => {
    expect(await outcome(signUp(site, 'admin\ufe0f'))).toBe('400 invalid_field');
    expect(await outcome(signUp(site, '\u0430dmin'))).toBe('409 username_taken');
  });

  it('keeps the names that an earlier release took', async () => {
    await ok(signUp(site, 'early'));
    await runSql(
      site.store.url,
      `insert into players (username, name_key, password_hash)
       select old, old, password_hash from players, unnest($1::text[]) old where username = 'early'`,
      [['odd\ufe0f']],
    );
    await ok(site.anyone.post('/sessions', { Username: 'odd\ufe0f', Password: PASSWORD }));
  });

  it('gives one of several look-alikes that come at once', async () => {
    const names = ['\u0440op', 'p\u043ep', 'po\u0440', 'p\u03bfp'];
    expect(tally(await times(4, (index) => signUp(site, names[index])))).toEqual({
      201: 1,
      '409 username_taken': 3,
    });
  });
});
