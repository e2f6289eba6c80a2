import { expect, onTestFinished, test } from 'vitest';
import { get, post, serve, statuses, until } from './harness.js';

const NEVER = { headMs: 600_000, bodyMs: 600_000, idleMs: 600_000, sendMs: 600_000, lingerMs: 600_000 };

test.each([
  ['a silent client', { headMs: 20 }, '', 'head_timeout'],
  ['a dripping head', { headMs: 50 }, 'GET /', 'head_timeout'],
  ['a dripping body', { bodyMs: 50 }, post('Content-Length: 1000000\r\n'), 'body_timeout'],
])('%s gets a 408', async (_, limit, start, code) => {
  const { open } = await serve({ limits: { ...NEVER, ...limit } });
  const peer = await open(start);
  const drip = setInterval(() => start && peer.send('a'), 5);
  onTestFinished(() => clearInterval(drip));
  expect(await peer.closed()).toMatchObject([{ status: 408, body: code }]);
});

test('an idle connection is closed without a word, stray blank line or not', async () => {
  const { open } = await serve({ limits: { ...NEVER, idleMs: 20 } });
  expect(statuses(await (await open(`${get('/')}\r\n`)).closed())).toEqual([200]);
});

test('a client that never closes its side is dropped', async () => {
  const { server, open } = await serve({ limits: { ...NEVER, lingerMs: 20 } });
  await (await open(get('/', 'Connection: close\r\n'))).closed();
  await until(() => server.connections === 0);
});

test('a client that never reads is dropped, and its later requests never run', async () => {
  const { server, open, seen } = await serve({ limits: { ...NEVER, sendMs: 20 } });
  (await open(get('/huge') + get('/next'))).socket.pause();
  await until(() => seen.length > 0 && server.connections === 0);
  expect(seen).toEqual(['/huge']);
});

test('no timer runs against a parked request, or against half a request behind it', async () => {
  const limits = { headMs: 200, bodyMs: 20, idleMs: 20, sendMs: 20, lingerMs: 20, parkMs: 20 };
  const { open, parkedAt } = await serve({ limits });
  const peer = await open(`${get('/park')}GET /next`);
  const { answer } = await parkedAt(0);
  // A later client's timeout proves that the longest limit has passed.
  await (await open()).closed();
  answer({ status: 201 });
  await peer.send(' HTTP/1.1\r\nHost: h\r\n\r\n');
  expect(statuses(await peer.answers(2))).toEqual([201, 200]);
});
