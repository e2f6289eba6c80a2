import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { client, ok, outcome, PASSWORD, register, sendRaw } from '../support/client.js';
import { spawnServer } from '../support/processes.js';
import { useServer } from '../support/servers.js';

/** The longest text that this thread, which is also the server's, has given to the method. */
function longestGivenTo(object, method, textsOf) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return () => textsOf(spy.mock).reduce((most, { length }) => Math.max(most, length), 0);
}

describe('costly input', () => {
  const site = useServer('embedded');
  const manyKeys = Object.fromEntries(
    Array.from({ length: 100_000 }, (_, key) => [`${key.toString(36)}_`, 0]),
  );

  it('is never normalised if it is too long to be a name or a password', async () => {
    const { admin, anyone, url } = site;
    const longest = longestGivenTo(String.prototype, 'normalize', ({ contexts }) => contexts);
    const marks = `a${'\u0301'.repeat(1_000)}`;
    const token = sendRaw(url, 'GET /stats', `Authorization: Bearer ${marks}-mtcgToken`);
    expect(await token.answer).toContain('invalid_token');
    expect(await outcome(admin.get(`/players/${marks}`))).toBe('404 unknown_player');
    expect(await outcome(admin.get(`/tradings?owner=${marks}`))).toBe('400 invalid_parameter');
    for (const path of ['/users', '/sessions']) {
      expect(await outcome(anyone.post(path, { Username: marks, Password: PASSWORD }))).toBe(
        '400 invalid_field',
      );
      expect(await outcome(anyone.post(path, { Username: 'a', Password: marks }))).toBe('400 invalid_field');
    }
    // A short name is normalised, which shows that the spy sees the server's calls.
    expect(await outcome(admin.get('/players/ωμεγα'))).toBe('404 unknown_player');
    expect(longest()).toBe('ωμεγα'.length);
  });

  it('is not parsed on the main thread, and its unknown keys are still ignored', async () => {
    const longest = longestGivenTo(JSON, 'parse', ({ calls }) => calls.map(([text]) => text));
    const login = { ...manyKeys, username: 'admin', Password: PASSWORD };
    expect(await ok(site.anyone.post('/sessions', login))).toBe('admin-mtcgToken');
    expect(longest()).toBeLessThan(10_000);
  });

  it('has its mistake located', async () => {
    const { body } = await site.anyone.post('/sessions', `[${'1,\n'.repeat(300_000)}"a" "b"]`);
    expect(body).toMatchObject({
      code: 'malformed_json',
      detail: expect.stringContaining('line 300001, column 5'),
    });
  });

  it('keeps its charset, and its limit in characters', async () => {
    const player = await register(site.url);
    const put = (body, options) => player.put(`/users/${player.name}`, body, options);
    const cyrillic = Buffer.from(`{"Image":"${'\xe4'.repeat(10_000)}"}`, 'latin1');
    const headers = { 'Content-Type': 'a/b; charset=windows-1251' };
    expect((await ok(put(cyrillic, { headers }))).Image).toBe('д'.repeat(10_000));
    const Image = '🐉'.repeat(10) + 'x'.repeat(499_990);
    expect(await outcome(put({ Image }))).toBe('200');
    expect(await outcome(put({ Image: `${Image}x` }))).toBe('400 invalid_field');
  });
});

it('mtcg serve --ephemeral reads a large body too', async () => {
  const server = await spawnServer(['--ephemeral', '--workers', '1']);
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  await ok(
    client(server.url).post('/users', { Username: 'red', Password: PASSWORD, more: 'x'.repeat(10_000) }),
  );
});
