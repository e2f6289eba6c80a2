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

it('mistakes exit with 1, and look as in the manual', async () => {
  const { origin } = await studentServer(['shows any profile', 'swaps no cards']);
  const { code, stdout } = await mtcg(['check', origin]);
  expect(code).toBe(1);
  const [failure, summary] = blocksOf('docs/check.md', 'text');
  expect(stdout.replaceAll(origin, 'http://localhost:10001')).toContain(failure);
  expect(stdout.slice(stdout.indexOf('Summary'))).toBe(summary);
});

it('the flags that a report suggests for renamed routes make the server pass', async () => {
  const { stdout } = await mtcg(['check', (await studentServer(['renames routes'])).origin]);
  expect(stdout).toContain(blocksOf('docs/check.md', 'text')[2].split('\n')[1]);
  const flags = /run the check with (--route .*)\./.exec(stdout)[1].split(' ');
  const output = await succeeds(['check', (await studentServer(['renames routes'])).origin, ...flags]);
  expect(output).toMatch(
    /, with \/decks for \/deck and \/scores for \/scoreboard\n.*GET \/decks\?format=plain/s,
  );
  expect(output).toContain('ok    8 players ask for a battle at once');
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
    [[host, '--route', '/decks'], 'as in deck=decks'],
    [[host, '--route', 'deck=//example.com'], 'as in deck=decks'],
    [[host, '--route', 'decks=deck'], 'The course has no route /decks.'],
    [[host, '--route', 'score=a', '--route', '/scoreboard=/b'], 'twice'],
  ];
  for (const [args, complaint] of mistakes)
    expect(await complaintOf(['check', ...args])).toContain(complaint);
  expect(calls).toBe(0);
});
