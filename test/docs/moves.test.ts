import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { MOVE_MEMBERS, PLAY_MEMBERS } from '../../src/games/plugins/members.js';
import { packageFile } from '../../src/lib/package-file.js';
import { turnSchema } from '../../src/server/routes/battles/turn.js';
import { freePort } from '../support/postgres.js';
import { launch, run } from '../support/processes.js';
import { scratchFolder } from '../support/stores.js';
import { blocksOf, codeIn, rowsOf } from './markdown.js';
import { SHELL_PRELUDE } from './shell.js';

const PAGE = 'docs/moves.md';
const shell = (block) => ['-ec', `${SHELL_PRELUDE}\n${block}`];
const namesIn = (head) =>
  rowsOf(PAGE, head).flatMap(([cell]) => codeIn(cell).map((code) => code.split('(')[0]));

it('the tables have every key of a Turn, and every member that only a game with moves has', () => {
  expect(namesIn('Key').sort()).toEqual(Object.keys(turnSchema.shape).sort());
  expect(namesIn('Member')).toEqual(
    Object.keys(MOVE_MEMBERS.shape).filter((key) => !(key in PLAY_MEMBERS.shape)),
  );
});

describe.skipIf(process.platform === 'win32')('the commands of the manual', () => {
  it('lead from an empty folder to a battle with moves', async () => {
    // The package check tries the installation.
    const [install, watch, play, serve, battle] = blocksOf(PAGE, 'sh');
    const [log, turn] = blocksOf(PAGE, 'text');
    expect(install).toContain('npm install');
    const cwd = scratchFolder();
    const port = await freePort();
    const options = { cwd, env: { MTCG_PORT: port, ADDRESS: `127.0.0.1:${port}` } };
    writeFileSync(join(cwd, 'tictactoe.mjs'), blocksOf(PAGE, 'js')[0]);
    const server = launch('bash', shell(serve), { ...options, detached: true });
    onTestFinished(async () => void (process.kill(-server.child.pid, 'SIGINT') && (await server.ended)));

    expect(await run('bash', shell(watch), options)).toMatchObject({ code: 0, stdout: log });
    expect(await run('bash', shell(`seq 9 | ${play}`), options)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n(\w+ wins|Draw)\.\n$/),
    });

    await vi.waitFor(() => expect(server.output.stderr).toContain('listening'), { timeout: 80_000 });
    const { code, stdout, stderr } = await run('bash', shell(battle), options);
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/^Verified: .*\n$/) });
    expect(stdout).toContain(turn);
    expect(stdout).toMatch(/ 1\. (\w+): 5\n +2\. (\w+): 1\n.*\2 wins: \1 resigned\./s);
  });

  it('give the tally that the page on bots shows', async () => {
    const block = blocksOf('docs/bots.md', 'sh').find((lines) => lines.includes('mtcg play'));
    const { code, stdout } = await run('bash', shell(block), { cwd: packageFile('') });
    expect(code).toBe(0);
    expect(stdout).toContain(blocksOf('docs/bots.md', 'text').find((text) => text.includes('Forfeited')));
  });
});
