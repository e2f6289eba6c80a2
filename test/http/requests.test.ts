import { describe, expect, test } from 'vitest';
import { chunked, get, post, serve, statuses, upload } from './harness.js';

const utf8 = (text) => Buffer.from(text).toString('latin1');

describe('a request is served', () => {
  test.each([
    ['with its query apart and still encoded', get('/a%20b?x=%3F?y'), { path: '/a%20b', query: 'x=%3F?y' }],
    ['after blank lines', `\r\n\n\r\n${get('/a')}`, { path: '/a' }],
    ['with bare LF line ends', 'GET /a HTTP/1.1\nHost: h\n\n', { headers: { host: 'h' } }],
    ['with an absolute target', get('http://h:1/cards?x'), { path: '/cards', query: 'x' }],
    ['with an absolute target that has no path', get('HTTPS://h?x'), { path: '/', query: 'x' }],
    ['as OPTIONS *', 'OPTIONS * HTTP/1.1\r\nHost: h\r\n\r\n', { method: 'OPTIONS', path: '*' }],
    ['as HTTP/1.0 with no Host', 'GET /a HTTP/1.0\r\n\r\n', { path: '/a' }],
    [
      'with padded, empty and odd-case headers',
      get('/', 'aB: \t x y \t\r\nC:\r\n'),
      { headers: { ab: 'x y', c: '' } },
    ],
    ['with repeated headers joined', get('/', 'A: 1\r\na: 2\r\n'), { headers: { a: '1, 2' } }],
    [
      'with bytes beyond ASCII in the head',
      get(utf8('/ö'), utf8('A: voilà\r\n')),
      { path: '/%c3%b6', headers: { a: utf8('voilà') } },
    ],
    ['with an h2c upgrade ignored', get('/a', 'Connection: Upgrade\r\nUpgrade: h2c\r\n'), { path: '/a' }],
    ['as a POST with no length', post(''), { method: 'POST', body: '' }],
    ['with the same length twice', post('Content-Length: 2\r\nContent-Length: 2\r\n', 'hi'), { body: 'hi' }],
    ['with the identity encoding', get('/a', 'Content-Encoding: identity\r\n'), { path: '/a' }],
    ['with a target of exactly 8 KiB', get('/'.padEnd(8192, 'a')), { path: '/'.padEnd(8192, 'a') }],
    ['with a head of exactly 16 KiB', get('/', `A: ${'a'.repeat(16384 - 32)}\r\n`), { path: '/' }],
    ['with a body of exactly 1 MiB', upload('a'.repeat(2 ** 20)), { body: 'a'.repeat(2 ** 20) }],
    [
      'in chunks with extensions and hex of either case',
      chunked('a;x="y"\r\n0123456789\r\n00A\r\nabcdefghij\r\n0;z\r\n\r\n'),
      { body: '0123456789abcdefghij' },
    ],
    [
      'in one-byte chunks',
      chunked(`${'1\r\na\r\n'.repeat(100_000)}0\r\n\r\n`),
      { body: 'a'.repeat(100_000) },
    ],
  ])('%s', async (_, request, expected) => {
    const { open } = await serve();
    const [answer] = await (await open(request)).answers(1);
    expect(answer.echo).toMatchObject(expected);
  });
});

test('trailers never join the headers', async () => {
  const { exchange } = await serve();
  const answers = await exchange(chunked('0\r\nAuthorization: x\r\n\r\n') + get('/next'));
  expect(answers[0].echo.headers).toEqual({ host: 'h', 'transfer-encoding': 'chunked' });
  expect(answers[1].echo.path).toBe('/next');
});

test('a body on a GET is not taken for the next request', async () => {
  const { exchange, seen } = await serve();
  const decoy = get('/decoy');
  await exchange(get('/first', `Content-Length: ${decoy.length}\r\n`) + decoy + get('/second'));
  expect(seen).toEqual(['/first', '/second']);
});

test('fetch can send a streamed body and a Latin-1 header', async () => {
  const { port } = await serve();
  const body = new Blob(['grüß', ' dich']).stream();
  const options = { method: 'PUT', body, duplex: 'half', headers: { authorization: 'Bearer jörg' } };
  const echo = await (await fetch(`http://127.0.0.1:${port}/`, options)).json();
  expect(echo).toMatchObject({ body: 'grüß dich', headers: { authorization: 'Bearer jörg' } });
});

describe('Expect: 100-continue', () => {
  const expecting = (headers) => post(`Expect: 100-Continue\r\n${headers}`);

  test('gets one 100 before the body is sent', async () => {
    const { open } = await serve();
    const peer = await open(expecting('Content-Length: 2\r\n'));
    await peer.answers(1);
    await peer.send('hi');
    const answers = await peer.finish();
    expect(statuses(answers)).toEqual([100, 200]);
    expect(answers[1].echo.body).toBe('hi');
  });

  test.each([
    [413, 'Content-Length: 2000000\r\n'],
    [415, 'Content-Length: 2\r\nContent-Encoding: gzip\r\n'],
  ])('gets a %i in place of the 100, and a close', async (status, headers) => {
    const { open } = await serve();
    expect(statuses(await (await open(expecting(headers))).closed())).toEqual([status]);
  });

  test('gets no 100 in HTTP/1.0', async () => {
    const { exchange } = await serve();
    const request = 'POST / HTTP/1.0\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\nhi';
    expect(statuses(await exchange(request))).toEqual([200]);
  });
});
