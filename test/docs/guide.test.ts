import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { freePort } from '../support/postgres.js';
import { launch, run } from '../support/processes.js';
import { scratchFolder } from '../support/stores.js';
import { blocksOf } from './markdown.js';
import { SHELL_PRELUDE } from './shell.js';

const PAGE = 'docs/games.md';

it.skipIf(process.platform === 'win32')('the guide leads from an empty folder to a battle', async () => {
  // The package check tries the installation.
  const [install, play, serve, battle] = blocksOf(PAGE, 'sh');
  expect(install).toContain('npm install');
  const cwd = scratchFolder();
  const port = await freePort();
  const options = { cwd, env: { MTCG_PORT: port, ADDRESS: `127.0.0.1:${port}` } };
  const shell = (block) => ['-ec', `${SHELL_PRELUDE}\n${block}`];
  writeFileSync(join(cwd, 'undercut.mjs'), blocksOf(PAGE, 'js')[0]);
  expect(await run('bash', shell(play), options)).toMatchObject({
    code: 0,
    stdout: blocksOf(PAGE, 'text')[0],
  });

  const server = launch('bash', shell(serve), { ...options, detached: true });
  onTestFinished(async () => void (process.kill(-server.child.pid, 'SIGINT') && (await server.ended)));
  await vi.waitFor(() => expect(server.output.stderr).toContain('listening'), { timeout: 80_000 });
  const { code, stdout, stderr } = await run('bash', shell(battle), options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/^Verified: .*\n$/) });
  expect(stdout).toMatch(/This was practice.*Battle id: (\S+)\n.*"Games":1.*Battle id: \1\n$/s);
});
