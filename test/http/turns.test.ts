import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/server/http/limits.js';
import { RequestReader } from '../../src/server/http/request-reader.js';
import { chunked, get, serve, statuses, upload } from './harness.js';

/** Counts the turns of the event loop. */
function loopCounter() {
  const loop = { turn: 0 };
  let next = setImmediate(function count() {
    loop.turn++;
    next = setImmediate(count);
  });
  onTestFinished(() => clearImmediate(next));
  return loop;
}

test.each([
  ['answered at once', get('/'), (answer) => answer],
  ['answered through a promise', get('/'), async (answer) => answer],
  ['refused by the layer', 'NOPE / HTTP/1.1\r\nHost: h\r\n\r\n', undefined],
])('pipelined requests that are %s give way to the event loop', async (_, request, wrap) => {
  const loop = loopCounter();
  const answer = () => ({ status: 200, body: String(loop.turn) });
  const { exchange } = await serve({ handle: () => wrap(answer()), refuse: answer });
  const turns = (await exchange(request.repeat(1_000))).map(({ body }) => body);
  expect(turns).toHaveLength(1_000);
  expect(new Set(turns).size).toBeGreaterThan(1_000 / 40);
});

test('a burst on one connection does not come before a request on another', async () => {
  const { open, seen } = await serve();
  const [burst, single] = [await open(), await open()];
  await Promise.all([burst.send(get('/burst').repeat(1_000)), single.send(get('/single'))]);
  await Promise.all([burst.finish(), single.finish()]);
  expect(seen).toHaveLength(1_001);
  expect(seen.indexOf('/single')).toBeLessThan(500);
});

test('clients that fetch one large answer after another do not come before a small request', async () => {
  const seen = [];
  const large = Buffer.alloc(DEFAULT_LIMITS.promptAnswerBytes + 1, 'x');
  const { open } = await serve({
    handle({ path }) {
      seen.push(path);
      return { status: 200, body: path === '/large' ? large : '' };
    },
  });
  const fetchers = await Promise.all(Array.from({ length: 20 }, () => open(get('/large'))));
  const single = await open(get('/small'));
  await Promise.all([...fetchers, single].map((peer) => peer.answers(1)));
  seen.length = 0;
  for (const peer of fetchers) peer.socket.write(get('/large'));
  single.socket.write(get('/small'));
  await Promise.all([...fetchers, single].map((peer) => peer.answers(2)));
  expect(seen.indexOf('/small')).toBeLessThan(fetchers.length / 2);
});

test('a body in tiny chunks takes many turns, and a half-close behind it does not cut it short', async () => {
  const loop = loopCounter();
  const { open } = await serve({
    handle: ({ body }) => ({ status: 200, body: `${body.length} ${loop.turn}` }),
  });
  const peer = await open();
  const firstTurn = loop.turn;
  peer.socket.write(chunked(`${'1\r\na\r\n'.repeat(200_000)}0\r\n\r\n`));
  const answers = await peer.finish();
  expect(statuses(answers)).toEqual([200]);
  const [length, lastTurn] = answers[0].body.split(' ').map(Number);
  expect(length).toBe(200_000);
  expect(lastTurn - firstTurn).toBeGreaterThan(15);
});

test.each([
  ['a small request', upload('{}'), false],
  ['a small request with more behind it', get('/').repeat(1_000), false],
  ['a long query', get(`/?${'a&'.repeat(2_000)}`), true],
  ['a long header', get('/', `Accept: ${'a,'.repeat(2_000)}\r\n`), true],
  ['blank lines', '\r\n'.repeat(2_000), true],
])('whether %s waits for a turn', (_, input, waits) => {
  const reader = new RequestReader(DEFAULT_LIMITS);
  reader.push(Buffer.from(input));
  expect(reader.isCostly).toBe(waits);
});
