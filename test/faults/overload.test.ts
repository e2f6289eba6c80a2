import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { client, ok, outcomeOf, PASSWORD, untilWaiting } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { launch, MTCG } from '../support/processes.js';
import { enrol, eventually, expectBattle, inTime, rig, times } from '../support/rig.js';
import { openSocket, requestHead } from '../support/sockets.js';
import { onPostgres } from '../support/stores.js';

const isWindows = process.platform === 'win32';
const MIB = 1024 * 1024;

/** Node raises its own limit to the hard one. */
function openFileLimit() {
  return isWindows ? 2_000 : Number(execFileSync('sh', ['-c', 'ulimit -Hn'], { encoding: 'utf8' })) || 10_000;
}

/** Battles, one after another, until `work` is done. Returns what it gave, and how many there were. */
async function battlingThrough(work, [red, blue]) {
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
  });
  let battles = 0;
  for (; !isDone; battles++) await Promise.all([inTime(expectBattle(red, blue)), sleep(50)]);
  return { result: await done, battles };
}

onPostgres('overload', () => {
  it.concurrent('with a heap of 256 MB, slow, silent, oversized and deaf clients are shed while battles go on', async (test) => {
    const { spawn } = await rig(test);
    const flags = ['--metrics-port', '0', '--log-level', 'warn'];
    const server = await spawn(flags, { nodeFlags: ['--max-old-space-size=256'] });
    const metricsPort = await eventually(() => /on port (\d+)/.exec(server.output.stderr)[1]);
    const [, sender, ...players] = await enrol(server.url, 3);
    const crowd = Math.min(5_000, Math.floor(openFileLimit() / 2));
    const put = (bytes) =>
      requestHead(`PUT /users/${sender.name}`, sender, `Connection: close\r\nContent-Length: ${bytes}\r\n`);
    const nested = '['.repeat(MIB / 4) + ']'.repeat(MIB / 4);
    const almostWhole = Buffer.from(put(MIB) + ' '.repeat(MIB - 1));
    const downloads = requestHead('GET /docs/swagger-ui-bundle.js', sender).repeat(50);

    async function abuse() {
      const send = (count, text) => times(count, () => openSocket(server.port, text).closed);
      const deaf = Array.from({ length: 60 }, () => openSocket(server.port, downloads, { reads: false }));
      const [silent, slow, stalled, oversized, deep] = await Promise.all([
        send(crowd / 2, ''),
        send(crowd / 2, `GET / HTTP/1.1\r\nX-Padding: ${'x'.repeat(8_000)}`),
        send(crowd / 16, almostWhole),
        send(50, put(2 * MIB)),
        send(20, put(nested.length) + nested),
      ]);
      // A client that does not read cannot see its connection end, so the server's count has to say.
      await eventually(async () =>
        expect(await metric({ metricsPort }, 'mtcg_connections')).toBeLessThan(10),
      );
      for (const { socket } of deaf) socket.destroy();
      return { silent, slow, stalled, oversized, deep };
    }
    // This opens their connections. A new one would wait in the kernel, behind a crowd that outnumbers the backlog.
    await expectBattle(players[0], players[1]);
    const { result, battles } = await battlingThrough(abuse(), players);

    const statuses = (answers) => [...new Set(answers.map((answer) => answer.slice(9, 12)))].sort().join();
    for (const kind of ['silent', 'slow', 'stalled'])
      expect(statuses(result[kind]), kind).toMatch(/^,?(408|503|408,503)$/);
    expect(statuses(result.oversized)).toBe('413');
    expect(statuses(result.deep)).toMatch(/^(400|503|400,503)$/);
    expect(battles).toBeGreaterThan(1);
    expect(await server.stop()).toBe(0);
  }, 150_000);

  it.concurrent('connections past the limit get 503, and those within it battle', async (test) => {
    const { serve } = await rig(test);
    const { url, port } = await serve({ maxConnections: 20 });
    const [, red, blue] = await enrol(url, 2);
    const head = (player) => requestHead('POST /battles', player, 'Connection: close\r\n');
    const rival = openSocket(port);
    const waiter = openSocket(port, head(red));
    await untilWaiting(url, 1);
    const crowd = Array.from({ length: 30 }, () => openSocket(port));
    expect(await crowd.at(-1).closed).toMatch(/^HTTP\/1.1 503 .*retry-after.*too_many_connections/is);
    rival.socket.write(head(blue));
    for (const { closed } of [waiter, rival]) expect(await closed).toMatch(/^HTTP\/1.1 200/);
    for (const { socket } of crowd) socket.destroy();
  });

  it.concurrent('a flood of logins is partly refused with 503, and does not stall battles', async (test) => {
    const { spawn } = await rig(test);
    const { url } = await spawn(['--log-level', 'silent']);
    const [, ...players] = await enrol(url, 2);
    const logIn = () => client(url).post('/sessions', { Username: players[0].name, Password: PASSWORD });
    const { result, battles } = await battlingThrough(
      times(Math.min(1_000, openFileLimit() / 4), logIn),
      players,
    );
    expect(new Set(result.map(outcomeOf))).toEqual(new Set(['200', '503 overloaded']));
    expect(battles).toBeGreaterThan(1);
  });

  it.skipIf(isWindows).concurrent(
    'running out of file descriptors is logged once, and does not end the process',
    async (test) => {
      const { store, sql } = await rig(test);
      const serve = [process.execPath, MTCG, 'serve', '--port', '0', '--workers', '1', ...store.flags];
      const { child, output, ended } = launch('sh', ['-c', 'ulimit -n 256 && exec "$@"', 'sh', ...serve]);
      test.onTestFinished(() => void child.kill('SIGKILL'));
      const [, url, port] = await eventually(() => [.../listening on (\S+:(\d+))/.exec(output.stderr)]);
      const [, red, blue] = await enrol(url, 2);

      const crowd = Array.from({ length: 300 }, () => openSocket(Number(port)));
      // One that is closed without a word found no descriptor.
      expect(await Promise.race(crowd.map(({ closed }) => closed))).toBe('');
      await sql(`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid()`);
      const [{ socket }] = crowd;
      socket.write(requestHead('GET /stats', red));
      expect(String((await once(socket, 'data'))[0])).toMatch(/^HTTP\/1.1 (200|503)/);

      for (const { socket } of crowd) socket.destroy();
      await eventually(() => ok(red.get('/health')));
      await expectBattle(red, blue);
      child.kill();
      expect(await ended).toBe(0);
      expect(output.stdout.match(/limit on open files is reached.*ulimit -n/g)).toHaveLength(1);
    },
  );
});
