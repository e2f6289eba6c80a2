import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { get, serve, statuses } from './harness.js';

async function answerTo(response) {
  const { exchange } = await serve({ handle: () => response });
  const [answer, next] = await exchange(get('/') + get('/'));
  expect(next.body).toBe(answer.body);
  return answer;
}

test.each([
  ['ASCII', 'plain', 5],
  ['Latin-1', 'grüß', 6],
  ['wider text', '→🐉', 7],
  ['a Buffer', Buffer.from('→🐉'), 7],
  ['nothing', undefined, 0],
])('%s goes out with its length in bytes', async (_, body, length) => {
  const answer = await answerTo({
    status: 201,
    type: 'text/plain; charset=utf-8',
    body,
    headers: { A: 'b' },
  });
  expect(answer).toMatchObject({ status: 201, body: String(body ?? '') });
  expect(answer.headers).toEqual({
    Date: expect.stringMatching(/^\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT$/),
    'Content-Type': 'text/plain; charset=utf-8',
    'Content-Length': String(length),
    'X-Content-Type-Options': 'nosniff',
    Connection: 'keep-alive',
    A: 'b',
  });
});

test('the Date follows the clock', async () => {
  onTestFinished(() => void vi.useRealTimers());
  for (const date of ['Mon, 01 Jan 2024 00:00:00 GMT', 'Mon, 01 Jan 2024 00:00:01 GMT']) {
    vi.setSystemTime(date);
    expect((await answerTo({ status: 200 })).headers.Date).toBe(date);
  }
});

test('answers with one status in one second each have their own type', async () => {
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime('2024-01-01');
  for (const type of ['text/plain', 'text/html', undefined, 'text/plain']) {
    expect((await answerTo({ status: 200, type })).headers['Content-Type']).toBe(type);
  }
});

test('a 204 has no length and no body', async () => {
  expect((await answerTo({ status: 204, body: 'stray' })).headers).not.toHaveProperty('Content-Length');
});

test.each([
  ['served', '', 5],
  ['refused', 'Content-Length: x\r\n', 'bad_content_length'.length],
])('a HEAD that is %s gets the length without the body', async (_, headers, length) => {
  const { open } = await serve({ handle: () => ({ status: 200, body: 'hello' }) });
  const peer = await open(`HEAD / HTTP/1.1\r\nHost: h\r\n${headers}\r\n`);
  await peer.finish();
  expect(peer.raw).toContain(`Content-Length: ${length}\r\n`);
  expect(peer.raw).toMatch(/\r\n\r\n$/);
});

test('a header value cannot start a line', async () => {
  // As Latin-1, U+010D and U+010A would become CR and LF.
  const { headers } = await answerTo({
    status: 200,
    type: 'a\nB: c',
    headers: { A: 'x\r\nB: \u010d\u010a' },
  });
  expect(headers).toMatchObject({ 'Content-Type': 'a%0AB: c', A: 'x%0D%0AB: %C4%8D%C4%8A' });
  expect(headers).not.toHaveProperty('B');
});

describe('a bug is reported, and the client gets a 500 and a close', () => {
  const fail = () => {
    throw new TypeError('bug');
  };

  test.each([
    ['a handler that throws', { handle: fail }, 1],
    ['a handler that rejects', { handle: async () => fail() }, 1],
    ['a handler that returns nothing', { handle: () => undefined }, 1],
    ['a handler that resolves to nothing', { handle: async () => undefined }, 1],
    ['a refusal that throws as well', { handle: fail, refuse: fail }, 2],
  ])('%s', async (_, options, errorCount) => {
    const { open, errors } = await serve(options);
    expect(statuses(await (await open(get('/') + get('/'))).closed())).toEqual([500]);
    expect(errors).toEqual(Array(errorCount).fill(expect.any(TypeError)));
  });
});
