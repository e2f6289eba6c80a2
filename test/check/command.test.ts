import { expect, it } from 'vitest';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { blocksOf } from '../docs/markdown.js';
import { freePort } from '../support/postgres.js';
import { mtcg } from '../support/processes.js';
import { rawServer, studentServer } from './student-server.js';

it('a sound server exits with 0, goes through no proxy, and is not empty the second time', async () => {
  const { host } = await studentServer();
  let proxied = 0;
  const { href } = await rawServer(() => proxied++);
  const env = { http_proxy: href, HTTP_PROXY: href, NODE_USE_ENV_PROXY: '1', no_proxy: '', NO_PROXY: '' };
  const output = await succeeds(['check', '--load', host, '--load-seconds=0.1', '--edition=2022'], { env });
  expect(output).toContain('GET /score shows');
  expect(output.match(/: [\d,.]+ a second, p50 [\d,.]+ ms, p99 [\d,.]+ ms/g)).toHaveLength(2);
  expect(proxied).toBe(0);
  expect(await mtcg(['check', host])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: The server is not empty/),
  });
});

it('a mistake exits with 1, and looks as in the manual', async () => {
  const { origin } = await studentServer(['shows any profile']);
  const { code, stdout } = await mtcg(['check', origin]);
  expect(code).toBe(1);
  expect(stdout.replaceAll(origin, 'http://localhost:10001')).toContain(blocksOf('docs/check.md', 'text')[0]);
});

it('a port where nothing listens gets one line', async () => {
  const { code, stderr } = await mtcg(['check', `127.0.0.1:${await freePort()}`]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: Nothing answers at http:\S+: the connection was refused\. .*\n$/);
});

it('mistaken arguments are refused before any call', async () => {
  let calls = 0;
  const { host } = await rawServer(() => calls++);
  const mistakes = [
    [[`https://${host}`], 'plain HTTP'],
    [[`${host}/users`], 'a host and a port'],
    [[host, '--edition', '2019'], '2020a, 2020b, 2022, 2023, 2024'],
    [[host, '--load-seconds', '5'], 'needs --load'],
  ];
  for (const [args, complaint] of mistakes)
    expect(await complaintOf(['check', ...args])).toContain(complaint);
  expect(calls).toBe(0);
});
