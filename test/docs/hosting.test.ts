import { expect, it, onTestFinished, vi } from 'vitest';
import { freePort } from '../support/postgres.js';
import { launch, run } from '../support/processes.js';
import { hasPostgres, newStore, scratchFolder } from '../support/stores.js';
import { blocksOf } from './markdown.js';
import { SHELL_PRELUDE } from './shell.js';

const shell = (block) => ['-ec', `${SHELL_PRELUDE}\n${block}`];

it.skipIf(!hasPostgres || process.platform === 'win32')(
  'an operator starts a server, looks after a player, and takes a backup while it runs',
  async () => {
    // The test's own database stands in for the one that the first block makes.
    const [, serve, register, ban, backUp] = blocksOf('docs/hosting.md', 'sh');
    const { databaseUrl } = (await newStore('postgres')).storage;
    const port = await freePort();
    const env = { MTCG_PORT: port, ADDRESS: `127.0.0.1:${port}`, DATABASE_URL: databaseUrl };
    const options = { cwd: scratchFolder(), env };
    const server = launch('bash', shell(serve.replace(/^export DATABASE_URL=.*/, '')), {
      ...options,
      detached: true,
    });
    onTestFinished(async () => void (process.kill(-server.child.pid, 'SIGINT') && (await server.ended)));
    await vi.waitFor(() => expect(server.output.stderr).toContain('listening'), { timeout: 80_000 });

    expect(await run('bash', shell(register + ban), options)).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringMatching(/"Balance":10.*"Banned":true.*"Banned":false/s),
    });
    expect(await run('bash', shell(backUp), options)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Wrote (\d+) rows from PostgreSQL .* \1 rows/s),
    });
  },
);
