import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { MAX_WAIT_SECONDS } from '../../src/server/settings.js';
import { client, PASSWORD } from '../support/client.js';
import { freePort } from '../support/postgres.js';
import { launch } from '../support/processes.js';
import { enrol, eventually, PROMISED_MS, rig, times } from '../support/rig.js';
import { ADMIN_PASSWORD } from '../support/servers.js';
import { onPostgres, scratchFolder } from '../support/stores.js';

const EXAMPLE = readFileSync(new URL('../../examples/nginx.conf', import.meta.url), 'utf8');
const NGINX = ['nginx', '/usr/sbin/nginx'].find((program) => spawnSync(program, ['-v']).status === 0);
const hasOpenssl = spawnSync('openssl', ['version']).status === 0;

/** Runs the example, changed only in its ports and files. Returns a function that calls it over TLS. */
async function startNginx({ onTestFinished }, servers) {
  const folder = scratchFolder();
  const port = await freePort();
  const certificate = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1
    -subj /CN=localhost -keyout privkey.pem -out fullchain.pem`;
  execFileSync('openssl', certificate.split(/\s+/), { cwd: folder, stdio: 'pipe' });
  const scratchPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const config = EXAMPLE.replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace(/127\.0\.0\.1:1000([12]) /g, (_, number) => `127.0.0.1:${servers[number - 1].port} `)
    .replaceAll('/etc/ssl/mtcg', folder)
    .replace('http {', `http { access_log off; ${scratchPaths.join(' ')}`);
  writeFileSync(join(folder, 'nginx.conf'), config);
  const settings = 'daemon off; master_process off; pid nginx.pid; error_log stderr;';
  const { child, ended, output } = launch(NGINX, ['-p', folder, '-c', 'nginx.conf', '-g', settings]);
  onTestFinished(async () => void (child.kill() && (await ended)));

  const ca = readFileSync(join(folder, 'fullchain.pem'));
  async function call(method, path, { token = '', body, headers, ...options } = {}) {
    const tls = { host: '127.0.0.1', port, servername: 'localhost', ca, agent: false };
    const sent = { Authorization: `Bearer ${token}`, ...headers };
    const [response] = await once(
      request({ ...tls, method, path, headers: sent, ...options }).end(JSON.stringify(body)),
      'response',
    );
    return { status: response.statusCode, text: await text(response) };
  }
  await eventually(async () =>
    expect((await call('GET', '/health').catch(() => {}))?.status, output.stderr).toBe(200),
  );
  return call;
}

it('the nginx example outwaits the longest battle request', () => {
  const seconds = Number(/proxy_read_timeout (\d+)s/.exec(EXAMPLE)[1]);
  expect(seconds).toBeGreaterThan(MAX_WAIT_SECONDS + PROMISED_MS / 1000);
});

onPostgres('the nginx example, in front of two servers', () => {
  it('pairs over TLS, passes on aborts and addresses, and repeats no POST that reached a server', async (test) => {
    test.skip(!NGINX || !hasOpenssl, 'nginx or openssl is not installed');
    const { spawn, count, untilCount } = await rig(test);
    const env = { MTCG_ADMIN_PASSWORD: ADMIN_PASSWORD };
    const servers = await times(2, () => spawn(['--tokens', 'secure', '--trust-proxy'], { env }));
    const [, red, blue] = await enrol(servers[0].url, 2, { secure: true });
    const call = await startNginx(test, servers);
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

    const logIn = (Password, options) =>
      call('POST', '/sessions', { body: { Username: red.name, Password }, ...options });
    const forged = (index) => ({ headers: { 'X-Forwarded-For': `192.0.2.${index}` } });
    for (let index = 0; index < 10; index++) await logIn('not the password', forged(index));
    expect((await logIn(PASSWORD, forged(99))).status).toBe(429);
    // Only Linux has more than one loopback address.
    if (process.platform === 'linux')
      expect((await logIn(PASSWORD, { localAddress: '127.0.0.2' })).status).toBe(200);

    const orphan = battle(red);
    await untilCount('tickets where not closed', 1);
    await servers[(await waiting()).indexOf(1)].stop('SIGKILL');
    expect((await orphan).status).toBe(502);
    await untilCount('servers where lease_until > now()', 1);
    const survivors = await Promise.all([battle(red), battle(blue)]);
    expect(survivors.map(({ status }) => status)).toEqual([200, 200]);
    expect(await count('battles')).toBe(2);
  });
});
