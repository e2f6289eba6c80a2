import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Budget } from '../../src/server/http/budget.js';
import { chunked, get, HUGE, openPeer, post, serve, statuses, until, upload } from './harness.js';

const many = (count, make) => Promise.all(Array.from({ length: count }, make));

test('a budget sheds its largest holders, down to three quarters', () => {
  const shed = [];
  const budget = new Budget(100, (holder) => shed.push(holder));
  budget.hold('gone', 90);
  budget.hold('gone', 0);
  for (const [holder, bytes] of Object.entries({ a: 20, b: 24, c: 19, d: 22, e: 15 }))
    budget.hold(holder, bytes);
  expect(shed).toEqual([]);
  budget.hold('f', 1);
  expect(shed).toEqual(['b', 'd']);
});

describe('input', () => {
  const limits = { inputBudgetBytes: 100_000 };

  test.each([
    ['bodies', post('Content-Length: 1000000\r\n', 'a'.repeat(15_000))],
    ['one-byte chunks', chunked('1\r\na\r\n'.repeat(15_000))],
    ['heads', `GET / HTTP/1.1\r\nA: ${'a'.repeat(15_000)}`],
    ['parsed headers', post(`Content-Length: 1\r\nA: ${'a'.repeat(15_000)}\r\n`)],
  ])('clients that hoard %s are shed, and a small upload among them is not', async (_, hoard) => {
    const { open } = await serve({ limits });
    const modest = await open(post('Content-Length: 4\r\n', 'sm'));
    const hogs = await many(20, () => open(hoard));
    await until(() => hogs.filter((hog) => hog.isClosed).length >= 14);
    expect(await hogs.find((hog) => hog.isClosed).closed()).toMatchObject([
      { status: 503, body: 'too_much_input' },
    ]);
    await modest.send('al');
    expect(await modest.answers(1)).toMatchObject([{ echo: { body: 'smal' } }]);
  });

  test('a declared length costs nothing until its bytes come', async () => {
    const { open } = await serve({ limits });
    const peers = await many(20, () => open(post('Content-Length: 50000\r\nExpect: 100-continue\r\n')));
    for (const peer of peers) await peer.answers(1);
    for (const peer of peers) {
      await peer.send('a'.repeat(50_000));
      expect(statuses(await peer.answers(2))).toEqual([100, 200]);
    }
  });

  test('a parked request whose read-ahead is shed still gets its answer', async () => {
    const { open, parkedAt, seen } = await serve({ limits });
    const peer = await open(get('/park') + upload('a'.repeat(500_000)));
    const { client, answer } = await parkedAt(0);
    client.onHangUp = () => answer({ status: 409 });
    expect(statuses(await peer.finish())).toEqual([409]);
    expect(seen).toEqual(['/park']);
  });

  test('large bodies are refused while handlers hold too many, and small ones never', async () => {
    const { open, exchange, parkedAt } = await serve({ limits: { runningBudgetBytes: 100_000 } });
    const large = 'a'.repeat(100_000);
    const holder = await open(upload(large, '/park'));
    const { answer } = await parkedAt(0);
    expect(statuses(await exchange(upload(large) + upload('small')))).toEqual([503, 200]);
    answer({ status: 200 });
    await holder.answers(1);
    expect(statuses(await exchange(upload(large) + upload(large)))).toEqual([200, 200]);
  });
});

describe('output', () => {
  const limits = { outputBudgetBytes: 2.5 * HUGE.length };

  test('clients that never read are shed, and others are served', async () => {
    const { server, open, exchange, seen } = await serve({ limits });
    await many(10, async () => (await open(get('/huge'))).socket.pause());
    await until(() => seen.length === 10 && server.connections <= 2);
    expect(statuses(await exchange(get('/')))).toEqual([200]);
  });

  test('a client that reads gets every byte, however far its answers back up', async () => {
    const { exchange } = await serve({ limits });
    const answers = await exchange(get('/huge').repeat(3) + get('/last'));
    expect(answers.slice(0, 3).map(({ body }) => body.length)).toEqual(Array(3).fill(HUGE.length));
    expect(answers[3].echo.path).toBe('/last');
  });
});

describe('connections', () => {
  test('past the maximum get a 503, until one leaves', async () => {
    const { server, open, exchange } = await serve({ maxConnections: 2 });
    const [first] = await many(2, () => open());
    const refused = await (await open(get('/'))).closed();
    expect(refused).toMatchObject([{ status: 503, body: 'too_many_connections' }]);
    expect(server.connections).toBe(2);
    await first.finish();
    await until(() => server.connections === 1);
    expect(statuses(await exchange(get('/')))).toEqual([200]);
  });

  test.skipIf(process.platform === 'win32')('past the file descriptors do not end the process', async () => {
    const program = `
      import { HttpServer } from '${new URL('../../src/server/http/server.ts', import.meta.url)}';
      const server = new HttpServer({ handle: () => ({ status: 200 }), onError() {}, maxConnections: 1000 });
      console.log(String(await server.listen(0, ['127.0.0.1'])));`;
    const command = 'ulimit -n 100 && exec "$0" --import tsx --input-type=module -e "$1"';
    const child = spawn('sh', ['-c', command, process.execPath, program]);
    onTestFinished(() => void child.kill());
    const port = Number(await once(child.stdout, 'data'));

    const crowd = await Promise.allSettled(Array.from({ length: 150 }, () => openPeer(port, get('/'))));
    const peers = crowd.flatMap(({ value }) => value ?? []);
    await until(() => peers.filter(({ raw }) => raw !== '').length >= 20);
    const answered = await Promise.all(peers.map((peer) => until(() => peer.raw || peer.isClosed)));
    expect(answered.filter((raw) => raw !== true).length).toBeLessThan(100);
    await Promise.all(peers.map((peer) => peer.finish()));
    expect(statuses(await (await openPeer(port, get('/'))).finish())).toEqual([200]);
  });
});
