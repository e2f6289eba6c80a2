import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { freePort } from '../support/postgres.js';
import { launch } from '../support/processes.js';
import { eventually } from '../support/rig.js';
import { scratchFolder } from '../support/stores.js';

export const EXAMPLE = readFileSync(new URL('../../examples/nginx.conf', import.meta.url), 'utf8');

const NGINX = ['nginx', '/usr/sbin/nginx'].find((program) => spawnSync(program, ['-v']).status === 0);
export const hasNginx = NGINX !== undefined && spawnSync('openssl', ['version']).status === 0;

const CERTIFICATE = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1
  -subj /CN=localhost -keyout privkey.pem -out fullchain.pem`;
const SCRATCH_PATHS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
  (name) => `${name}_temp_path ${name};`,
);
const unchanged = (config) => config;

/** Runs the example with one worker, on ports and files of its own, and as `edit` changes it. `call` uses TLS. */
export async function startNginx({ onTestFinished }, servers, edit = unchanged) {
  const folder = scratchFolder();
  execFileSync('openssl', CERTIFICATE.split(/\s+/), { cwd: folder, stdio: 'pipe' });
  const port = await freePort();
  const loopbackPorts = [await freePort(), ...servers.map((server) => server.port)];
  const config = EXAMPLE.replace(/(?<=127\.0\.0\.1:)1000([012])/g, (_, index) => loopbackPorts[index])
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('worker_processes auto', 'worker_processes 1')
    .replaceAll('/etc/ssl/mtcg', folder)
    .replace('http {', `http { access_log off; ${SCRATCH_PATHS.join(' ')}`);
  writeFileSync(join(folder, 'nginx.conf'), edit(config));
  const settings = 'daemon off; pid nginx.pid; error_log stderr notice;';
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

  /** As `nginx -s reload`. Ends once the old worker takes no more connections. */
  async function reload(editAnew = unchanged) {
    writeFileSync(join(folder, 'nginx.conf'), editAnew(config));
    output.stderr = '';
    child.kill('SIGHUP');
    await eventually(() => expect(output.stderr).toContain('gracefully shutting down'));
  }

  await eventually(async () =>
    expect((await call('GET', '/health').catch(() => {}))?.status, output.stderr).toBe(200),
  );
  return { url: `https://127.0.0.1:${port}`, call, reload };
}
