import { describe, expect, it } from 'vitest';
import { client, logIn, ok, outcome, PASSWORD, register, tally } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

onBothBackends('accounts with classic tokens', (backend) => {
  const site = useServer(backend);
  const signUp = (Username, Password = PASSWORD) => site.anyone.post('/users', { Username, Password });
  const signIn = (Username, Password) => site.anyone.post('/sessions', { Username, Password });

  describe('POST /users', () => {
    it('makes a player whose token works before any login', async () => {
      const { status, body } = await signUp('NewComer', 'x');
      expect([status, body]).toEqual([201, { Username: 'NewComer', Name: null, Bio: null, Image: null }]);
      expect((await ok(client(site.url, 'NewComer-mtcgToken').get('/wallet'))).Coins).toBe(20);
    });

    it.each([
      ['Twin', 'tWIN'],
      ['K\u00f6der', 'ko\u0308der'],
      ['Straße', 'STRASSE'],
      ['λόγος', 'ΛΌΓΟΣ'],
      ['\u1fb4', '\u03b1\u0345\u0301'],
    ])('keeps %s as typed, and counts %s as the same name', async (typed, twin) => {
      await ok(signUp(typed));
      expect(await outcome(signUp(twin))).toBe('409 username_taken');
      expect(await ok(signIn(twin, PASSWORD))).toBe(`${typed}-mtcgToken`);
    });

    it('gives a name to one of many who ask at once', async () => {
      const answers = await Promise.all(Array.from({ length: 6 }, () => signUp('wanted')));
      expect(tally(answers)).toEqual({ 201: 1, '409 username_taken': 5 });
    });

    it.each(['7', 'a_b.c-d', '玩家', 'खिलाड़ी', 'x'.repeat(32), '𐐨'.repeat(32)])(
      'takes the name %s',
      async (name) => {
        expect(await outcome(signUp(name))).toBe('201');
      },
    );

    it.each(['', '_first', '.', 'two words', 'a/b', 'line\n', '🐉', 'x'.repeat(33), 5, null])(
      'refuses the name %j',
      async (name) => {
        expect((await signUp(name)).body).toMatchObject({
          code: 'invalid_field',
          detail: expect.stringMatching(/^Username/),
        });
      },
    );

    it('needs a password of 1 to 256 characters', async () => {
      expect(await outcome(site.anyone.post('/users', { Username: 'wordy' }))).toBe('400 missing_field');
      expect(await outcome(signUp('wordy', ''))).toBe('400 invalid_field');
      expect(await outcome(signUp('wordy', 'x'.repeat(257)))).toBe('400 invalid_field');
      expect(await outcome(signUp('wordy', '🐉'.repeat(256)))).toBe('201');
    });
  });

  describe('/sessions', () => {
    it('answers alike for an unknown name and a wrong password', async () => {
      const [unknown, wrong] = [
        await signIn('nobody', PASSWORD),
        await signIn('admin', PASSWORD.toUpperCase()),
      ];
      expect(await outcome(unknown)).toBe('401 invalid_credentials');
      expect(wrong.text).toBe(unknown.text);
    });

    it('compares passwords in NFC', async () => {
      await ok(signUp('accented', 'caf\u00e9'));
      expect(await outcome(signIn('accented', 'cafe\u0301'))).toBe('200');
    });

    it('leaves the token valid after a logout', async () => {
      await ok(site.admin.delete('/sessions'));
      expect(await outcome(site.admin.get('/cards'))).toBe('200');
    });
  });

  describe('/users/{name}', () => {
    it('keeps a missing key, and clears one that is null', async () => {
      const player = await register(site.url);
      const path = `/users/${player.name}`;
      await ok(player.put(path, { Name: 'Champion', Bio: 'one\r\n\ttwo', Image: ':-)' }));
      const expected = { Username: player.name, Name: 'Champion', Bio: 'one\r\n\ttwo', Image: null };
      expect(await ok(player.put(path, { Image: null }))).toEqual(expected);
      expect(await ok(player.get(path))).toEqual(expected);
    });

    it('is open to the player and the admin, and /players/{name} to all', async () => {
      const [player, stranger] = [await register(site.url), await register(site.url)];
      const path = `/users/${player.name}`;
      await ok(site.admin.put(path, { Name: 'Shown', Bio: 'public' }));
      expect(await outcome(stranger.get(path))).toBe('403 not_your_account');
      expect(await outcome(stranger.put(path, { Bio: 'defaced' }))).toBe('403 not_your_account');
      const stats = await ok(player.get('/stats'));
      expect(stats.Name).toBe('Shown');
      expect(await ok(stranger.get(`/players/${player.name}`))).toEqual({
        ...stats,
        Bio: 'public',
        Image: null,
      });
      expect(await outcome(site.admin.get('/users/nobody'))).toBe('404 unknown_player');
      expect(await outcome(stranger.get('/players/nobody'))).toBe('404 unknown_player');
    });

    it.each([
      ['Name', '🐉', 100],
      ['Bio', '🐉', 2_000],
      ['Image', 'é', 500_000],
    ])('limits %s, in characters', async (key, character, most) => {
      const full = character.repeat(most);
      await ok(site.admin.put('/users/admin', { [key]: full }));
      const { body } = await site.admin.put('/users/admin', { [key]: `${full}x` });
      expect(body).toMatchObject({
        code: 'invalid_field',
        detail: `${key} must have at most ${most} characters.`,
      });
      expect((await ok(site.admin.get('/users/admin')))[key]).toBe(full);
    });

    it.each([{ Name: 'a\tb' }, { Name: 'a\u0085b' }, { Bio: '\u001b[2J' }])(
      'refuses the control character in %j',
      async (body) => {
        expect(await outcome(site.admin.put('/users/admin', body))).toBe('400 invalid_field');
      },
    );
  });

  it('changes a password for its owner alone, who must know the old one', async () => {
    const player = await register(site.url);
    const change = (caller, Password, name = player.name) =>
      outcome(caller.put(`/users/${name}/password`, { Password, NewPassword: 'new' }));
    expect(await change(player, PASSWORD, 'nobody')).toBe('404 unknown_player');
    expect(await change(site.admin, PASSWORD)).toBe('403 not_your_account');
    expect(await change(player, 'guess')).toBe('403 wrong_password');
    expect(await change(player, PASSWORD)).toBe('200');
    expect(await outcome(signIn(player.name, PASSWORD))).toBe('401 invalid_credentials');
    await logIn(site.url, player.name, 'new');
  });
});
