import { describe, expect, test } from 'vitest';
import { chunked, get, post, serve, statuses } from './harness.js';

describe('refused and closed', () => {
  test.each([
    ['a bare CR', get('/', 'A: b\rc\r\n'), 400, 'control_byte_in_head'],
    ['a NUL', get('/', 'A: \0\r\n'), 400, 'control_byte_in_head'],
    ['a DEL in the target', get('/\x7f'), 400, 'control_byte_in_head'],
    ['a TLS handshake', '\x16\x03\x01', 400, 'control_byte_in_head'],
    ['a folded header', get('/', 'A: b\r\n c: d\r\n'), 400, 'bad_header'],
    ['a space before the colon', get('/', 'Name : v\r\n'), 400, 'bad_header'],
    ['a bad name', get('/', 'A(b): v\r\n'), 400, 'bad_header'],
    ['an empty name', get('/', ': v\r\n'), 400, 'bad_header'],
    ['no colon', get('/', 'A\r\nB: c\r\n'), 400, 'bad_header'],
    ['a last header of one letter', 'GET / HTTP/1.1\nHost: h\nA\n\n', 400, 'bad_header'],
    ['no version', 'GET /\r\n\r\n', 400, 'bad_request_line'],
    ['an extra word', 'GET / HTTP/1.1 x\r\nHost: h\r\n\r\n', 400, 'bad_request_line'],
    ['a space in the target', get('/a b'), 400, 'bad_request_line'],
    ['a target with no slash', get('cards'), 400, 'bad_target'],
    ['GET *', get('*'), 400, 'bad_target'],
    ['HTTP/2.0', 'GET / HTTP/2.0\r\nHost: h\r\n\r\n', 505, 'unsupported_http_version'],
    ['the HTTP/2 preface', 'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0', 505, 'unsupported_http_version'],
    ...['+1', '-1', '0x1', '1e1', '1 1', ''].map((length) => [
      `a length of "${length}"`,
      post(`Content-Length: ${length}\r\n`),
      400,
      'bad_content_length',
    ]),
    ['two lengths', post('Content-Length: 1\r\nContent-Length: 2\r\n'), 400, 'ambiguous_body_length'],
    [
      'length and chunks',
      post('Content-Length: 1\r\nTransfer-Encoding: chunked\r\n'),
      400,
      'ambiguous_body_length',
    ],
    ['a bad chunk size', chunked('0x1\r\na\r\n0\r\n\r\n'), 400, 'bad_chunk'],
    ['a chunk size that ends in a bare LF', chunked('1\na\r\n0\r\n\r\n'), 400, 'bad_chunk'],
    ['a chunk longer than its size', chunked('1\r\nab\r\n0\r\n\r\n'), 400, 'bad_chunk'],
    ['a request in place of trailers', chunked('0\r\n'), 400, 'bad_chunk'],
    [
      'chunks in HTTP/1.0',
      'POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n',
      400,
      'bad_transfer_encoding',
    ],
    ['chunked not last', post('Transfer-Encoding: chunked, gzip\r\n'), 400, 'bad_transfer_encoding'],
    ['chunked twice', post('Transfer-Encoding: chunked\r\n'.repeat(2)), 400, 'bad_transfer_encoding'],
    ['gzip before chunked', post('Transfer-Encoding: gzip, chunked\r\n'), 501, 'unsupported_transfer_coding'],
    ['a target one byte over', get('/'.padEnd(8193, 'a')), 414, 'target_too_long'],
    ['a target longer than a head', get('/'.padEnd(20_000, 'a')), 414, 'target_too_long'],
    ['a head one byte over', get('/', `A: ${'a'.repeat(16385 - 32)}\r\n`), 431, 'head_too_large'],
    ['101 headers', get('/', 'A: b\r\n'.repeat(100)), 431, 'too_many_headers'],
    ['a length one byte over', post('Content-Length: 1048577\r\n'), 413, 'body_too_large'],
    ['a length of 400 digits', post(`Content-Length: ${'9'.repeat(400)}\r\n`), 413, 'body_too_large'],
    ['chunks one byte over', chunked('1\r\na\r\n100000\r\n'), 413, 'body_too_large'],
    ['an endless extension', chunked(`1;${'x'.repeat(20_000)}`), 413, 'chunk_extras_too_large'],
    ['many extensions', chunked(`1;${'x'.repeat(99)}\r\na\r\n`.repeat(200)), 413, 'chunk_extras_too_large'],
    ['endless trailers', chunked(`0\r\n${'A: b\r\n'.repeat(3000)}`), 413, 'chunk_extras_too_large'],
  ])('%s', async (_, request, status, code) => {
    const { open, seen } = await serve();
    const answers = await (await open(request + get('/behind'))).closed();
    expect(answers).toMatchObject([{ status, body: code, headers: { Connection: 'close' } }]);
    expect(seen).toEqual([]);
  });
});

describe('refused, with the body drained and the next request served', () => {
  test.each([
    ['an unknown method', 'BREW / HTTP/1.1\r\nHost: h', 501, 'unknown_method'],
    ['a lower-case method', 'get / HTTP/1.1\r\nHost: h', 501, 'unknown_method'],
    ['no Host', 'GET / HTTP/1.1', 400, 'missing_host'],
    ['two Hosts', 'GET / HTTP/1.1\r\nHost: h\r\nHost: h', 400, 'repeated_host'],
    ['gzip', 'POST / HTTP/1.1\r\nHost: h\r\nContent-Encoding: gzip', 415, 'unsupported_content_encoding'],
  ])('%s', async (_, start, status, code) => {
    const { exchange, seen } = await serve();
    const answers = await exchange(`${start}\r\nContent-Length: 2\r\n\r\nhi${get('/next')}`);
    expect(answers).toMatchObject([{ status, body: code }, { status: 200 }]);
    expect(seen).toEqual(['/next']);
  });
});

test.each([
  ['POST / HTTP/1.1\r\nContent-Length: 5', 400],
  ['BREW / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked', 501],
])('%j is refused without waiting for its body', async (head, status) => {
  const { open } = await serve();
  expect(statuses(await (await open(`${head}\r\n\r\n`)).closed())).toEqual([status]);
});

test('an unknown expectation is a 417', async () => {
  const { exchange } = await serve();
  expect(statuses(await exchange(get('/', 'Expect: tea\r\n')))).toEqual([417]);
});

test('a client that sends all of an oversized body before it reads still gets the 413', async () => {
  const { open } = await serve({ limits: { lingerMs: 60_000 } });
  const peer = await open(post('Content-Length: 20000000\r\n'));
  peer.socket.pause();
  expect(await peer.send(Buffer.alloc(20_000_000))).toBeFalsy();
  peer.socket.resume();
  expect(statuses(await peer.closed())).toEqual([413]);
});

test.each([
  get('/', 'Authorization : secret\r\n'),
  get('/?secret x'),
  get('secret'),
  post('Content-Length: secret\r\n'),
  post('Transfer-Encoding: secret, chunked\r\n'),
  post('Content-Encoding: secret\r\n'),
  chunked('secret\r\n'),
])('the detail does not repeat %j', async (request) => {
  const { exchange } = await serve({ refuse: (fault) => ({ status: 400, body: fault.message }) });
  const [{ body }] = await exchange(request);
  expect(body).toMatch(/\.$/);
  expect(body).not.toContain('secret');
});

test('a refusal can use the headers of its request, as CORS must', async () => {
  const { exchange } = await serve({
    refuse: (_, headers) => ({ status: 413, body: headers.get('origin') }),
  });
  expect(await exchange(post('Origin: o\r\nContent-Length: 9999999\r\n'))).toMatchObject([{ body: 'o' }]);
});
