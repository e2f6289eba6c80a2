import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ok, outcome, PASSWORD, register, sendRaw } from '../support/client.js';
import { eventually } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { openSocket, requestHead } from '../support/sockets.js';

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

  it.each([
    ['POST /sessions', 'admin-mtcgToken', 65_537, '413', 'body_too_large'],
    ['PUT /nowhere', 'admin-mtcgToken', 65_537, '413', 'body_too_large'],
    ['PUT /users/admin', 'admin-mtcgToken', 1_048_577, '413', 'body_too_large'],
    ['PUT /users/admin', 'nobody-mtcgToken', 65_537, '401', 'invalid_token'],
    ['PUT /users/admin', 'nobody-mtcgToken', 'chunked', '401', 'invalid_token'],
  ])(
    'is refused by its head alone: %s with %s and a length of %s',
    async (line, token, length, status, code) => {
      const framing = length === 'chunked' ? 'Transfer-Encoding: chunked' : `Content-Length: ${length}`;
      const answer = await openSocket(
        site.port,
        requestHead(line, { token }, `${framing}\r\nExpect: 100-continue\r\n`),
      ).closed;
      expect(answer).toMatch(new RegExp(`^HTTP/1.1 ${status} .*"${code}"`, 's'));
    },
  );

  it('gets its go-ahead once the token is checked, also in chunks', async () => {
    const json = JSON.stringify({ Image: 'x'.repeat(100_000) });
    const headers = 'Transfer-Encoding: chunked\r\nExpect: 100-continue\r\nConnection: close\r\n';
    const { socket, closed } = openSocket(site.port, requestHead('PUT /users/admin', site.admin, headers));
    socket.once('data', () => socket.write(`${json.length.toString(16)}\r\n${json}\r\n0\r\n\r\n`));
    expect(await closed).toMatch(/^HTTP\/1.1 100 Continue\r\n\r\nHTTP\/1.1 200 /);
  });

  it('is not parsed to its end if it has countless keys', async () => {
    const longest = longestGivenTo(JSON, 'parse', ({ calls }) => calls.map(([text]) => text));
    expect(await outcome(site.admin.put('/users/admin', manyKeys))).toBe('400 json_too_deep');
    expect(longest()).toBeLessThan(10_000);
  });

  it("leaves the thread to others between one player's large bodies", async () => {
    const { parse } = JSON;
    const parsedAtMs = [];
    const spy = vi.spyOn(JSON, 'parse').mockImplementation((text, reviver) => {
      if (text.length > 1_000_000) parsedAtMs.push(performance.now());
      return parse(text, reviver);
    });
    onTestFinished(() => spy.mockRestore());
    const send = () => outcome(site.admin.put('/users/admin', { Image: 'x'.repeat(1_000_000) }));
    expect(await Promise.all(Array.from({ length: 6 }, send))).toEqual(Array(6).fill('400 invalid_field'));
    expect(parsedAtMs).toHaveLength(6);
    // Only a floor, which a slow machine cannot miss.
    expect(parsedAtMs[5] - parsedAtMs[0]).toBeGreaterThan(400);
  });

  it.each(['POST /sessions', 'PUT /users/admin'])(
    "leaves room for a player's profile, from 40 connections at %s",
    async (line) => {
      const body = JSON.stringify({ Image: 'é'.repeat(450_000) });
      const request =
        requestHead(line, site.admin, `Content-Length: ${Buffer.byteLength(body)}\r\nConnection: close\r\n`) +
        body;
      const player = await register(site.url);
      let [isOver, sent] = [false, 0];
      const floods = Array.from({ length: 40 }, async () => {
        for (let round = 0; round < 100 && !isOver; round++, sent++)
          await openSocket(site.port, request).closed;
      });
      onTestFinished(async () => {
        isOver = true;
        await Promise.all(floods);
      });
      await eventually(() => expect(sent).toBeGreaterThan(40));
      for (let round = 0; round < 10; round++)
        await ok(player.put(`/users/${player.name}`, { Image: 'x'.repeat(400_000) }));
    },
  );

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
