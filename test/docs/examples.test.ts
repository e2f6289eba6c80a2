import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { succeeds } from '../cli/outcomes.js';
import { freePort } from '../support/postgres.js';
import { launch, run } from '../support/processes.js';
import { newStore, scratchFolder } from '../support/stores.js';
import { blocksOf, codeIn, rowsOf, textOf } from './markdown.js';
import { SHELL_PRELUDE } from './shell.js';

const [serveLine, testLine] = blocksOf('README.md', 'sh').map((block) => block.trim());
// Left out here, since it would replace the modules under the running tests. The package check runs it.
const INSTALL = 'npm ci && ';

it("CI runs the README's test line", () => {
  expect(testLine).toBe(`${INSTALL}npm test`);
  expect(textOf('.ci/run')).toMatch(/^ +npm test -- --reporter.*^[^\n#]*step '[^']+' npm ci\b/ms);
});

it.skipIf(process.platform === 'win32')("the README's game plays as it shows", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'hands.mjs'), blocksOf('README.md', 'js')[0]);
  const line = blocksOf('README.md', 'sh').find((block) => block.includes('mtcg play hands'));
  const { code, stdout } = await run('bash', ['-c', `${SHELL_PRELUDE}\n${line}`], { cwd });
  expect({ code, stdout }).toEqual({ code: 0, stdout: blocksOf('README.md', 'text')[1] });
});

describe.skipIf(process.platform === 'win32')("on the server of the README's first line", () => {
  const cwd = scratchFolder();
  let server;
  let port;

  beforeAll(async () => {
    expect(serveLine.startsWith(INSTALL)).toBe(true);
    port = await freePort();
    const { dataDir } = (await newStore('embedded')).storage;
    const env = {
      MTCG_PORT: port,
      MTCG_METRICS_PORT: 0,
      MTCG_DATA_DIR: dataDir,
      npm_config_update_notifier: false,
    };
    // A process group of its own, so that a signal reaches the server behind npm, as Ctrl+C does.
    server = launch('bash', ['-c', serveLine.slice(INSTALL.length)], {
      cwd: packageFile(''),
      env,
      detached: true,
    });
    await vi.waitFor(() => expect(server.output.stderr).toContain('Metrics are on'), { timeout: 80_000 });
  });

  afterAll(async () => {
    process.kill(-server.child.pid, 'SIGINT');
    await server.ended;
  });

  async function runCurlsOf(page, expected = '') {
    const blocks = blocksOf(page, 'sh').filter((block) => block.includes('curl '));
    const script = [SHELL_PRELUDE, ...blocks.map((block) => `(${block}wait)`)].join('\n');
    const { code, stdout, stderr } = await run('bash', ['-c', script], {
      cwd,
      env: { ADDRESS: `127.0.0.1:${port}` },
    });
    expect({ code, stderr }).toEqual({ code: 0, stderr: expected });
    return stdout;
  }

  it("the README's bot plays as it shows, and beats the computer", async () => {
    const block = blocksOf('README.md', 'sh').find((lines) => lines.includes('cat > bot.js'));
    const { code, stdout } = await run('bash', ['-ec', `${SHELL_PRELUDE}\n${block}`], { cwd });
    expect({ code, stdout }).toEqual({ code: 0, stdout: blocksOf('README.md', 'text')[0] });
    expect(stdout).toContain('bot.js is stronger.');
  });

  it("the README's curls give a battle and a ladder with that bot, and the API page's go on from it", async () => {
    const first = await runCurlsOf('README.md');
    const [, id, sameId] = /Battle id: (\S+).*Battle id: (\S+)/s.exec(first);
    expect(sameId).toBe(id);
    expect(first).toMatch(
      /"Pending":false.*Arena \(connect4, ladder\): open, 2 entered.*\n +1 +(red|blue) +\d+\.\d% .* 2 +(1\.0|0\.5) /s,
    );

    const output = await runCurlsOf('docs/api.md');
    expect(output).toMatch(/red vs \(computer\).*This was practice.*"Kind":"purchase"/s);
    expect(output).toContain(await succeeds(['replay', 'battle.json'], { cwd }));
  });

  it('the two who share a room code meet', async () => {
    const [, id, sameId] = /Battle id: (\S+).*Battle id: (\S+)/s.exec(
      await runCurlsOf('docs/matchmaking.md'),
    );
    expect(sameId).toBe(id);
  });

  it('the league evening goes on from there, and its record replays to its table', async () => {
    const output = await runCurlsOf('docs/tournaments.md', expect.stringMatching(/^Verified: .*\n$/));
    const [title, , head] = blocksOf('docs/tournaments.md', 'text')[0].split('\n');
    const table = output.slice(output.indexOf(title) + title.length, output.lastIndexOf(title));
    expect(table).toContain(head);
    expect(output.endsWith(`Friday league${table}`)).toBe(true);
  });

  it('so does the ladder, whose next season takes its entries', async () => {
    const output = await runCurlsOf('docs/ladders.md');
    expect(output).toMatch(
      /Week 1 \(war, ladder\): open, 2 entered.*\(entry of blue\).*"Status":"finished"/s,
    );
    const next = () => fetch(`http://127.0.0.1:${port}/tournaments/week2`).then((answer) => answer.json());
    await vi.waitFor(async () => expect((await next()).Players).toBe(2), { timeout: 40_000 });
  });

  it('the class lists of the spreadsheets page become players', async () => {
    const output = await runCurlsOf('docs/spreadsheets.md');
    expect(output).toMatch(/s003,White Wizzard,\S+,created.*s001,Green Goblin,20,false/s);
  });

  it('the metrics are those of the operations page', async () => {
    const [, metricsPort] = /Metrics are on port (\d+)/.exec(server.output.stderr);
    const scrape = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
    const documented = rowsOf('docs/operations.md', 'Metric').flatMap(([name]) => codeIn(name));
    expect(documented.sort()).toEqual(scrape.match(/(?<=^# TYPE )mtcg_\w+/gm).sort());
  });
});
