import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { MAX_WAIT_SECONDS } from '../../src/api/settings.js';
import { client, logIn, PASSWORD } from '../support/client.js';
import { startProxy } from '../support/proxy.js';
import { enrol, eventually, OPEN_TICKETS, PROMISED_MS, rig, times } from '../support/rig.js';
import { ADMIN_PASSWORD } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';
import { EXAMPLE, hasNginx, startNginx } from './nginx.js';

/** Two servers as the example's head describes them, and `count` players with decks. */
async function twoServers(test, count) {
  test.skip(!hasNginx, 'nginx or openssl is not installed');
  const site = await rig(test);
  const env = { MTCG_ADMIN_PASSWORD: ADMIN_PASSWORD };
  const start = (port = 0) =>
    site.spawn(['--tokens', 'secure', '--trust-proxy', '--port', String(port)], { env });
  const servers = await times(2, () => start());
  const [, ...players] = await enrol(servers[0].url, count, { secure: true });
  return { ...site, start, servers, players };
}

const statusesOf = (answers) => [...new Set(answers.map(({ status }) => status))].sort();

it('the nginx example outwaits the server, and waits long only for a battle', () => {
  const [usual, battle, twoSteps] = EXAMPLE.match(/(?<=proxy_read_timeout )\d+/g).map(Number);
  const promised = PROMISED_MS / 1000;
  expect(usual).toBeGreaterThan(promised);
  expect(battle).toBeGreaterThan(MAX_WAIT_SECONDS + promised);
  expect(twoSteps).toBeGreaterThan(usual);
  expect(twoSteps).toBeLessThanOrEqual(2 * promised);
});

onPostgres('the nginx example, in front of two servers', () => {
  it('pairs over TLS, passes on aborts and addresses, and repeats no POST that reached a server', async (test) => {
    const {
      servers,
      players: [red, blue],
      count,
      untilCount,
    } = await twoServers(test, 2);
    const { call } = await startNginx(test, servers);
    const battle = ({ token }, signal) => call('POST', '/battles', { token, signal });
    const waiting = () =>
      times(2, async (index) => (await client(servers[index].url).get('/health')).body.Waiting);

    const leaving = new AbortController();
    const abandoned = times(2, () => battle(red, leaving.signal));
    await eventually(async () => expect(await waiting()).toEqual([1, 1]));
    leaving.abort();
    await expect(abandoned).rejects.toThrow('aborted');
    await eventually(async () => expect(await waiting()).toEqual([0, 0]));

    const logs = await Promise.all([battle(red), battle(blue)]);
    expect(logs).toEqual(Array(2).fill({ status: 200, text: logs[0].text }));

    const tryLogIn = (Password, options) =>
      call('POST', '/sessions', { body: { Username: red.name, Password }, ...options });
    const forged = (index) => ({ headers: { 'X-Forwarded-For': `192.0.2.${index}` } });
    for (let index = 0; index < 10; index++) await tryLogIn('not the password', forged(index));
    expect((await tryLogIn(PASSWORD, forged(99))).status).toBe(429);
    // Only Linux has more than one loopback address.
    if (process.platform === 'linux')
      expect((await tryLogIn(PASSWORD, { localAddress: '127.0.0.2' })).status).toBe(200);

    const orphan = battle(red);
    await untilCount(OPEN_TICKETS, 1);
    await servers[(await waiting()).indexOf(1)].stop('SIGKILL');
    expect((await orphan).status).toBe(502);
    await untilCount('servers where lease_until > now()', 1);
    const survivors = await Promise.all([battle(red), battle(blue)]);
    expect(survivors.map(({ status }) => status)).toEqual([200, 200]);
    expect(await count('battles')).toBe(2);
  });

  it('repeats no PUT or DELETE whose answer was lost', async (test) => {
    const {
      servers,
      players: [{ name, token }],
    } = await twoServers(test, 1);
    const proxy = await startProxy(`${servers[0].url}/`);
    test.onTestFinished(() => proxy.close());
    const { call } = await startNginx(test, Array(2).fill(new URL(proxy.url)));

    async function withAnswerLost(method, path, body = undefined) {
      const held = proxy.holdAt(`${method} ${path} `);
      const answer = call(method, path, { token, body });
      await (await held).loseAnswer();
      return (await answer).status;
    }

    const change = { Password: PASSWORD, NewPassword: 'another password' };
    expect(await withAnswerLost('PUT', `/users/${name}/password`, change)).toBe(502);
    await logIn(servers[0].url, name, change.NewPassword);
    expect(await withAnswerLost('DELETE', '/sessions')).toBe(502);
    expect((await call('GET', '/stats', { token })).status).toBe(401);
  });

  it('gets past a stopped server with every method, and uses it again as soon as it is back', async (test) => {
    const {
      servers,
      start,
      players: [red, blue],
    } = await twoServers(test, 2);
    const { call } = await startNginx(test, servers);
    const { token } = red;

    for (const server of servers.toReversed()) {
      await server.stop();
      const answers = await times(2, () =>
        Promise.all([
          ...[red, blue].map(({ token }) => call('POST', '/battles', { token })),
          call('GET', '/stats', { token }),
          call('PUT', `/users/${red.name}`, { token, body: { Bio: 'still here' } }),
        ]),
      );
      expect(statusesOf(answers.flat())).toEqual([200]);
      await call('PUT', `/friends/${blue.name}`, { token });
      expect((await call('DELETE', `/friends/${blue.name}`, { token })).status).toBe(200);
      await start(server.port);
    }
  });

  it('gives up early on a frozen server, and still lets a battle request wait', async (test) => {
    const {
      servers,
      players: [{ name, token }],
    } = await twoServers(test, 1);
    const { call } = await startNginx(test, servers, (config) =>
      config.replace('read_timeout 15s', 'read_timeout 2s'),
    );
    const outwaiting = await Promise.all(
      ['/battles?wait=3', '/battles/?wait=3'].map((path) => call('POST', path, { token })),
    );
    expect(statusesOf(outwaiting)).toEqual([409]);

    servers[0].child.kill('SIGSTOP');
    const outcomes = async (method, path, body = undefined) =>
      statusesOf(
        await times(4, () => call(method, path, { token, body, signal: AbortSignal.timeout(PROMISED_MS) })),
      );
    expect(await outcomes('GET', '/battles')).toEqual([200]);
    expect(await outcomes('PUT', `/users/${name}`, { Bio: 'cold' })).toEqual([200, 504]);
    expect(await outcomes('POST', '/transactions/packages')).toEqual([404, 504]);
  });

  it('fails no request in a rolling restart under traffic, but for those that wait', async (test) => {
    const { servers, start, players, count, expectSound } = await twoServers(test, 5);
    const { call, reload } = await startNginx(test, servers);
    const [loner, ...busy] = players;
    const failures = [];
    let battleAnswers = 0;
    let isRunning = true;

    async function visit({ name, token }) {
      const answers = {
        read: await call('GET', '/stats', { token }),
        change: await call('PUT', `/users/${name}`, { token, body: { Bio: 'busy' } }),
        odds: await call('POST', '/odds', {
          token,
          body: { Decks: Array(2).fill(Array(4).fill({ Name: 'Ork', Damage: 1 })) },
        }),
        battle: await call('POST', '/battles?wait=1', { token }),
      };
      if (answers.battle.status === 200) battleAnswers++;
      for (const [what, { status, text }] of Object.entries(answers)) {
        const mayAskAgain = what === 'battle' && /"(no_opponent|shutting_down)"/.test(text);
        if (status !== 200 && !mayAskAgain) failures.push(`${what}: ${status} ${text}`);
      }
    }

    const visits = busy.map(() => 0);
    const traffic = times(busy.length, async (index) => {
      for (; isRunning; visits[index]++)
        await Promise.all([visit(busy[index]).catch((error) => failures.push(String(error))), sleep(100)]);
    });
    test.onTestFinished(() => {
      isRunning = false;
    });
    /** Ends once nothing is under way that was sent before it began. */
    function untilAllHaveVisited() {
      const before = [...visits];
      return eventually(() => expect(visits.every((done, index) => done > before[index])).toBe(true));
    }

    for (const server of servers) {
      // Sent past nginx, to be sure which server holds it.
      const waiting = client(server.url, loner.token).post('/battles?game=war');
      await untilAllHaveVisited();
      await reload((config) => config.replace(`:${server.port} `, `:${server.port} down `));
      await untilAllHaveVisited();
      expect(await server.stop()).toBe(0);
      expect((await waiting).body.code).toBe('shutting_down');
      await start(server.port);
      await reload();
    }
    await untilAllHaveVisited();
    isRunning = false;
    await traffic;

    expect(failures).toEqual([]);
    expect(battleAnswers).toBeGreaterThan(0);
    expect(await count('battles')).toBe(battleAnswers / 2);
    await expectSound();
  });
});
