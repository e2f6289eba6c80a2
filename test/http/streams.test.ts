import { expect, it } from 'vitest';
import { get, HUGE, serve, until } from './harness.js';

const inPieces = (pieces) => ({ handle: () => ({ status: 200, body: { [Symbol.asyncIterator]: pieces } }) });

async function* twoWords() {
  yield* ['grüß ', '', 'dich'];
}

it('a body in pieces is sent in chunks, and its connection then serves the next request', async () => {
  const { open, port } = await serve(inPieces(twoWords));
  expect(await (await fetch(`http://127.0.0.1:${port}/`)).text()).toBe('grüß dich');
  const peer = await open(
    `HEAD / HTTP/1.1\r\nHost: h\r\n\r\n${get('/')}${get('/', 'Connection: close\r\n')}`,
  );
  await until(() => peer.isClosed);
  const bodies = Buffer.from(peer.raw, 'latin1')
    .toString()
    .split(/HTTP\/1\.1 200 .*?chunked.*?\r\n\r\n/s);
  expect(bodies).toEqual(['', '', ...Array(2).fill('7\r\ngrüß \r\n4\r\ndich\r\n0\r\n\r\n')]);
});

it('for HTTP/1.0 it ends with the connection', async () => {
  const peer = await (await serve(inPieces(twoWords))).open(
    'GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n',
  );
  await until(() => peer.isClosed);
  expect(Buffer.from(peer.raw, 'latin1').toString()).toMatch(/Connection: close\r\n\r\ngrüß dich$/);
});

it('a client gets an error, and no part that passes for the whole, if a piece fails', async () => {
  const { port, errors } = await serve(
    inPieces(async function* () {
      yield 'half';
      throw new Error('the store is gone');
    }),
  );
  await expect(fetch(`http://127.0.0.1:${port}/`).then((answer) => answer.text())).rejects.toThrow();
  expect(errors).toMatchObject([{ message: 'the store is gone' }]);
});

it('a client that does not read gets one piece made, and then loses its turn to the next', async () => {
  const steps = [];
  const { open } = await serve({
    limits: { streamsAtOnce: 1, sendMs: 300 },
    ...inPieces(async function* () {
      try {
        for (;;) {
          steps.push('piece');
          yield HUGE.toString();
        }
      } finally {
        steps.push('end');
      }
    }),
  });
  for (const peer of [await open(), await open()]) peer.socket.pause().write(get('/'));
  await until(() => steps.length >= 4);
  expect(steps).toEqual(['piece', 'end', 'piece', 'end']);
});
