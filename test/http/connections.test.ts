import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test, vi } from 'vitest';
import { chunked, get, post, serve, statuses, until, upload } from './harness.js';

describe('persistence', () => {
  test.each([
    ['Connection: close', get('/first', 'Connection: TE, Close\r\n')],
    ['HTTP/1.0', 'GET /first HTTP/1.0\r\n\r\n'],
  ])('%s gets one answer, and the request behind it never runs', async (_, request) => {
    const { open, seen } = await serve();
    const answers = await (await open(request + get('/second'))).closed();
    expect(answers).toMatchObject([{ status: 200, headers: { Connection: 'close' } }]);
    expect(seen).toEqual(['/first']);
  });

  test('HTTP/1.0 keep-alive is confirmed and kept', async () => {
    const { exchange } = await serve();
    const answers = await exchange('GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n'.repeat(2));
    expect(answers).toMatchObject([{ headers: { Connection: 'keep-alive' } }, { status: 200 }]);
  });
});

describe('pipelining', () => {
  test('requests behind a parked one wait their turn', async () => {
    const { open, seen, parkedAt } = await serve();
    const peer = await open(get('/a') + get('/park') + get('/b'));
    const { answer } = await parkedAt(0);
    expect(seen).toEqual(['/a', '/park']);
    answer({ status: 201 });
    expect(await peer.answers(3)).toMatchObject([
      { echo: { path: '/a' } },
      { status: 201 },
      { echo: { path: '/b' } },
    ]);
  });

  test('a malformed request is refused only after the good one before it is answered', async () => {
    const { open, parkedAt } = await serve();
    const peer = await open(`${get('/park')}nonsense\r\n\r\n`);
    (await parkedAt(0)).answer({ status: 200 });
    expect(statuses(await peer.closed())).toEqual([200, 400]);
  });

  test('far more than the read-ahead is answered in order', async () => {
    const { exchange } = await serve({ handle: async ({ path }) => ({ status: 200, body: path }) });
    const paths = Array.from({ length: 5000 }, (_, index) => `/${index}`);
    const answers = await exchange(paths.map((path) => get(path)).join(''));
    expect(answers.map(({ body }) => body)).toEqual(paths);
  });
});

describe('hanging up', () => {
  test.each([
    ['alone', '', 1],
    ['with a request behind it', get('/next'), 2],
    ['with a large upload behind it', upload('a'.repeat(900_000)), 2],
    ['with more behind it than is kept', upload('a'.repeat(900_000)).repeat(4), 1],
  ])('a half-close is noticed by a request parked %s, and answered', async (_, behind, answerCount) => {
    const { open, parkedAt } = await serve();
    const peer = await open(get('/park') + behind);
    const { client, answer } = await parkedAt(0);
    expect(client).toMatchObject({ hungUp: false, address: '127.0.0.1' });
    client.onHangUp = () => answer({ status: 409 });
    expect(statuses(await peer.finish())).toEqual([409, 200].slice(0, answerCount));
    expect(client.hungUp).toBe(true);
  });

  test('a reset is noticed once, and the requests behind it never run', async () => {
    const { server, open, parkedAt, seen, errors } = await serve();
    const peer = await open(get('/park') + get('/next'));
    const { client, answer } = await parkedAt(0);
    const onHangUp = vi.fn(() => answer({ status: 409 }));
    client.onHangUp = onHangUp;
    peer.socket.resetAndDestroy();
    await until(() => server.connections === 0);
    expect(onHangUp).toHaveBeenCalledOnce();
    expect({ seen, errors }).toEqual({ seen: ['/park'], errors: [] });
  });

  test('after the answer, nobody is told', async () => {
    const { open, parkedAt } = await serve();
    const peer = await open(get('/park'));
    const { client, answer } = await parkedAt(0);
    const onHangUp = vi.fn();
    client.onHangUp = onHangUp;
    answer({ status: 200 });
    await peer.answers(1);
    await peer.finish();
    expect(onHangUp).not.toHaveBeenCalled();
  });

  test.each([
    ['head', 'GET / HT'],
    ['body', post('Content-Length: 9\r\n', 'half')],
    ['chunked body', chunked('1\r\na\r\n')],
  ])('half a %s never reaches the handler', async (_, request) => {
    const { exchange, seen } = await serve();
    expect(await exchange(request)).toMatchObject([{ status: 400, body: 'incomplete_request' }]);
    expect(seen).toEqual([]);
  });
});

test('a pending handler keeps nothing of its request alive', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const [parts, answers] = [[], []];
  const park = () => new Promise((resolve) => answers.push(resolve));
  const { open } = await serve({
    handle(request) {
      parts.push(...[request, request.headers, request.body.buffer].map((part) => new WeakRef(part)));
      return park();
    },
  });
  const peer = await open(upload('hello'));
  await until(() => answers.length === 1);
  await new Promise(setImmediate);
  collectGarbage();
  expect(parts.map((part) => part.deref())).toEqual([undefined, undefined, undefined]);
  answers[0]({ status: 200 });
  expect(statuses(await peer.answers(1))).toEqual([200]);
});

test.skipIf(process.platform !== 'linux')('has the kernel probe a silent client within 30 s', async () => {
  const { open, port, parkedAt } = await serve();
  await open(get('/park'));
  await parkedAt(0);
  const localPort = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const sockets = readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const [, , , , , timer] = sockets.find(
    ([, local, , state]) => local?.endsWith(localPort) && state === '01',
  );
  const [kind, hundredths] = timer.split(':').map((hex) => Number.parseInt(hex, 16));
  const KEEP_ALIVE = 2;
  expect(kind).toBe(KEEP_ALIVE);
  expect(hundredths).toBeGreaterThan(1_000);
  expect(hundredths).toBeLessThanOrEqual(3_000);
});
