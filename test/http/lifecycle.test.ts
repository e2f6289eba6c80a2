import { once } from 'node:events';
import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { describe, expect, test, vi } from 'vitest';
import { HttpServer } from '../../src/server/http/server.js';
import { get, post, serve, statuses } from './harness.js';

describe('listening', () => {
  test('is on one port for all hosts, without ::1 where there is none', async () => {
    const local = Object.values(networkInterfaces()).flat();
    const hasIpv6 = local.some(({ address }) => address === '::1');
    const { server, port } = await serve({ hosts: ['127.0.0.1', '::1'] });
    expect(server.addresses).toEqual(hasIpv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1']);
    for (const host of hasIpv6 ? ['127.0.0.1', '[::1]'] : ['127.0.0.1']) {
      expect((await fetch(`http://${host}:${port}/`)).status).toBe(200);
    }
  });

  test('that fails on a later host leaves the earlier one free', async () => {
    const { server: former, port } = await serve();
    await former.close(0);
    const twice = new HttpServer({}).listen(port, ['127.0.0.1', '127.0.0.1']);
    await expect(twice).rejects.toMatchObject({ code: 'EADDRINUSE' });
    const successor = createServer().listen(port, '127.0.0.1');
    await once(successor, 'listening');
    successor.close();
  });
});

describe('closing', () => {
  test('stops accepting and drops idle connections without waiting', async () => {
    const { server, open } = await serve({ limits: { headMs: 600_000, lingerMs: 600_000 } });
    const [silent, idle] = [await open(), await open(get('/'))];
    await idle.answers(1);
    await server.close(600_000);
    expect(await silent.closed()).toEqual([]);
    expect(statuses(await idle.closed())).toEqual([200]);
    await expect(open()).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  });

  test('lets running and half-sent requests finish, as the last on their connections', async () => {
    const { server, open, parkedAt, seen } = await serve();
    const running = await open(get('/park') + get('/behind'));
    const { answer } = await parkedAt(0);
    const uploading = await open(post('Content-Length: 2\r\nExpect: 100-continue\r\n'));
    await uploading.answers(1);

    const closing = server.close(600_000);
    answer({ status: 503 });
    await uploading.send('hi');
    expect(await running.closed()).toMatchObject([{ status: 503, headers: { Connection: 'close' } }]);
    expect((await uploading.closed())[1]).toMatchObject({ status: 200, headers: { Connection: 'close' } });
    await Promise.all([running.finish(), uploading.finish(), closing]);
    expect(seen).toEqual(['/park', '/']);
  });

  test('cuts off a stuck request at the deadline, and tells its handler', async () => {
    const { server, open, parkedAt } = await serve();
    const peer = await open(get('/park'));
    const onHangUp = vi.fn();
    (await parkedAt(0)).client.onHangUp = onHangUp;
    await server.close(10);
    expect(onHangUp).toHaveBeenCalledOnce();
    expect(server.connections).toBe(0);
    expect(await peer.closed()).toEqual([]);
  });
});
