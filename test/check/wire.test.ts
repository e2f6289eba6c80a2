import { describe, expect, it } from 'vitest';
import { curlLine } from '../../src/check/curl.js';
import { exchange } from '../../src/check/exchange.js';
import { run } from '../support/processes.js';
import { check, rawServer, studentServer } from './student-server.js';

const GET = { method: 'GET', path: '/cards', headers: [] };
const OK = 'HTTP/1.1 200 OK\r\n';

async function outcomeOf(bytes, ending) {
  return exchange(await rawServer((_request, socket) => socket[ending](bytes)), GET, 60);
}

it.each([
  ['bare line feeds', 'HTTP/1.1 200 OK\nContent-Length: 2\n\nhi', 'write', { body: 'hi' }],
  [
    'HTTP/1.0 and no reason',
    'HTTP/1.0 201\r\ncontent-length:2\r\n\r\nhi',
    'write',
    { status: 201, body: 'hi' },
  ],
  [
    'a line end after the body',
    `${OK}Content-Length: 2\r\n\r\nhi\r\n`,
    'write',
    { body: 'hi', flaw: undefined },
  ],
  [
    'a length in characters',
    `${OK}Content-Length: 5\r\n\r\nGrüße!`,
    'write',
    { flaw: expect.stringContaining('Count bytes') },
  ],
  [
    'no length',
    `${OK}\r\nGrüße`,
    'end',
    { body: 'Grüße', flaw: expect.stringContaining('no Content-Length') },
  ],
  ['doubled returns', 'HTTP/1.1 200OK\r\r\nContent-Length: 2\r\r\n\r\r\nhi', 'write', { body: 'hi' }],
  ['no empty line', OK, 'end', { status: 200, body: '' }],
  ['a 204 with a body', 'HTTP/1.1 204 OK\r\n\r\nno cards', 'write', { status: 204, body: '' }],
  [
    'an interim answer',
    `HTTP/1.1 100 Continue\r\n\r\n${OK}Content-Length: 0\r\n\r\n`,
    'write',
    { status: 200 },
  ],
  [
    'chunks',
    `${OK}Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\na\r\ni\r\n4567890\r\n0\r\n\r\n`,
    'write',
    { body: 'hi\r\n4567890' },
  ],
])('an answer with %s is read', async (_what, bytes, ending, answer) => {
  expect(await outcomeOf(bytes, ending)).toMatchObject(answer);
});

it.each([
  ['', 'end', 'no answer, and then the server closed the connection'],
  [undefined, 'resetAndDestroy', 'no answer, and then the server reset the connection'],
  [
    `${OK}Content-Length: 9\r\n\r\nhi`,
    'end',
    '2 of the 9 bytes in Content-Length, and then the server closed',
  ],
  [`${OK}Transfer-Encoding: chunked\r\n\r\n9\r\nhi`, 'end', 'a chunked body without its last chunk'],
  [`${OK}Content-Length: many\r\n\r\n`, 'write', 'a Content-Length that is no number: many'],
  [`\ufeff${OK}\r\n`, 'write', 'a byte order mark before the status line'],
  ['{"ok": true}', 'write', 'no status line such as "HTTP/1.1 200 OK", but: {"ok": true}'],
  ['HTTP/1.1 OK\r\n\r\n', 'write', 'but: HTTP/1.1 OK'],
])('%j and %s is told as: %s', async (bytes, ending, got) => {
  expect(await outcomeOf(bytes, ending)).toMatchObject({
    cause: 'broken',
    got: expect.stringContaining(got),
  });
});

it.concurrent.for([
  ['', 'no answer'],
  [`${OK}\r\nhi`, 'status 200 with no Content-Length'],
  [OK, 'headers with no empty line after them'],
])('a server that hangs after %j has sent: %s', async ([bytes, got], context) => {
  const url = await rawServer((_request, socket) => socket.write(bytes), context);
  context
    .expect(await exchange(url, GET, 1))
    .toMatchObject({ cause: 'timeout', got: `${got}, and the connection was still open after 1 s` });
});

it('an endless answer is cut off', async () => {
  expect((await outcomeOf(`${OK}\r\n${'x'.repeat(5e6)}`, 'write')).got).toBe('an answer of more than 4 MiB');
});

describe.concurrent('a handler that gives no answer', () => {
  const isProfile = ({ path }) => path === '/users/kienboec';
  const FAILURES = ['GET /users/kienboec answers its owner'];

  it('and leaves the socket open fails once, with an exception as the first guess', async (context) => {
    const { failures, passes, text } = await check(await studentServer([], isProfile, context), {
      timeoutSeconds: 2,
    });
    context.expect(failures).toEqual(FAILURES);
    context
      .expect(text)
      .toMatch(/hint: +Your handler may have thrown an exception and left the socket open.* flush/);
    context.expect(passes).toContain('one deal, two takers');
  });

  it('and closes the socket fails once', async (context) => {
    const url = await studentServer([], (request, socket) => isProfile(request) && socket.end(), context);
    const { failures, text } = await check(url);
    context.expect(failures).toEqual(FAILURES);
    context.expect(text).toMatch(/hint: +Your handler has most likely thrown an exception/);
  });

  it('since its route has another name is told so', async (context) => {
    const isUnknown = ({ path }) => /^\/(deck|score|scoreboard|nothing\/here)$/.test(path);
    const close = (request, socket) => isUnknown(request) && socket.end();
    const { failures, text } = await check(await studentServer(['renames routes'], close, context));
    context.expect(failures).toEqual(['GET /deck shows the empty deck of kienboec']);
    context.expect(text).toContain('--route deck=decks --route scoreboard=scores.');
  });

  it('since its only thread waits for a rival fails at the battle, and gets no more calls', async (context) => {
    const unanswered = [];
    const stick = ({ path }) => (unanswered.length > 0 || path === '/battles') && unanswered.push(path);
    const { failures, text, summary } = await check(await studentServer([], stick, context), {
      timeoutSeconds: 2,
    });
    context.expect(failures).toEqual(['POST /battles waits for a second player, and gives both the log']);
    context.expect(unanswered).toEqual(['/battles', '/battles', '/scoreboard']);
    context.expect(text).toContain('A server with one thread');
    context.expect(summary[1]).toContain('Mend first: The server stopped answering here');
  });

  it('since it takes the whole server down fails once, and says so', async (context) => {
    const crash = (request, socket) => isProfile(request) && socket.server.close() && socket.destroy();
    const { failures, text } = await check(await studentServer([], crash, context));
    context.expect(failures).toEqual(FAILURES);
    context.expect(text).toContain('Your server has most likely crashed.');
  });
});

it('a redirect is a failure, and is not followed', async () => {
  let visits = 0;
  const elsewhere = await rawServer(() => visits++);
  const redirect = ({ path }, socket) =>
    path === '/users/someGuy' && socket.end(`HTTP/1.1 302\nLocation: ${elsewhere}\n\n`);
  const { failures } = await check(await studentServer([], redirect));
  expect({ failures, visits }).toEqual({
    failures: ['GET /users/someGuy refuses an unknown name'],
    visits: 0,
  });
});

describe.skipIf(process.platform === 'win32')('a curl line', () => {
  const post = {
    method: 'POST',
    path: '/deck?format=plain&a=b',
    headers: ['Content-Type: application/json'],
    body: `["it's $HOME \`id\` \\ !"]`,
  };

  it.each([
    ['one request', [post]],
    [
      'an empty body, and none',
      [
        { ...post, body: '' },
        { ...post, body: undefined },
      ],
    ],
    ['repeats', [post, GET, post, GET]],
  ])('sends the same bytes as the check: %s', async (_what, requests) => {
    const seen = [];
    const url = await rawServer(({ head, body }, socket) => {
      seen.push(`${head.replace(/User-Agent: .*/, '')}\n${body}`);
      socket.end(`${OK}\r\n`);
    });
    for (const request of requests) await exchange(url, request, 60);
    const sent = seen.splice(0).sort();
    expect((await run('sh', ['-c', curlLine(url, requests)])).code).toBe(0);
    expect(seen.sort()).toEqual(sent);
  });
});
