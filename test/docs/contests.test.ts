import { copyFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it, onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { freePort } from '../support/postgres.js';
import { launch, run } from '../support/processes.js';
import { newStore, scratchFolder } from '../support/stores.js';
import { rowsInWorkbook } from '../support/workbooks.js';
import { blocksOf } from './markdown.js';
import { SHELL_PRELUDE } from './shell.js';

const PAGE = 'docs/contests.md';
/** The fourth student sends nothing. */
const BOTS = { s001: 'random.js', s002: 'look-ahead.js', s003: 'random.js' };
const shell = (block) => ['-ec', `${SHELL_PRELUDE}\n${block}`];

it.skipIf(process.platform === 'win32')('an organiser gets from a class list to the grades', async () => {
  const [serve, logIn, register, open, send, watch, final, cup, results, putAway] = blocksOf(PAGE, 'sh');
  const port = await freePort();
  const { dataDir } = (await newStore('embedded')).storage;
  const env = { MTCG_PORT: port, MTCG_DATA_DIR: dataDir, ADDRESS: `127.0.0.1:${port}` };
  // Everyone has a folder and shells of their own, so no token passes between them.
  const desk = scratchFolder();
  copyFileSync(packageFile('.gitignore'), join(desk, '.gitignore'));
  async function step(block, cwd = desk, expected = '') {
    const { code, stdout, stderr } = await run('bash', shell(block), { cwd, env });
    expect({ code, stderr }, block).toEqual({ code: 0, stderr: expected });
    return stdout;
  }
  const typing = (name, password) => `{\n${logIn}} <<< $'${name}\\n${password}'`;
  const read = (file) => readFileSync(join(desk, file), 'utf8');
  const rowsIn = (file) => parse(read(file), { bom: true, columns: true });
  const rowsOfSheet = (file) => rowsInWorkbook({ bytes: readFileSync(join(desk, file)) });

  const server = launch('bash', shell(serve), { cwd: desk, env, detached: true });
  let stopping;
  const stop = () => (stopping ??= process.kill(-server.child.pid, 'SIGINT') && server.ended);
  onTestFinished(async () => void (await stop()));
  await vi.waitFor(() => expect(server.output.stderr).toContain('listening'), { timeout: 80_000 });

  await step(typing('admin', 'a wrong one'), desk, expect.stringContaining('401'));
  await step(register, desk, expect.stringContaining('401'));
  await step(typing('admin', /PASSWORD='(.*)'/.exec(serve)[1]));
  expect(statSync(join(desk, 'login.txt')).mode & 0o077).toBe(0);
  await step(register);
  // The passwords that the students use below must outlast a second sending.
  await step(register);
  await step(open);
  for (const { Username, Password } of rowsIn('passwords.csv').filter((row) => row.Username in BOTS)) {
    const home = scratchFolder();
    copyFileSync(packageFile(`examples/bots/${BOTS[Username]}`), join(home, 'bot.js'));
    await step(typing(Username, Password), home);
    expect(await step(send, home)).toMatch(/"Standing":\{"Rank":\d.*"Faults":\[\]/);
  }
  expect(await step(watch)).toMatch(/\n +1 +s002 +Grey Knight +\d+\.\d% .*"Bot":"\/\/ Plays any legal move/s);

  expect(await step(final)).toContain('"Status":"finished"');
  expect(await rowsOfSheet('ladder.xlsx')).toHaveLength(3);
  expect(await step(cup)).toMatch(/"Status":"finished",.*"Players":2,/);
  expect(await step(results, desk, expect.stringMatching(/^Verified: .*\n$/))).toMatch(
    /\n +1 +s002 +\d+\.\d% .* 2\.0 /,
  );
  const grades = await rowsOfSheet('results.xlsx');
  expect(Object.keys(grades[0]).join()).toContain(blocksOf(PAGE, 'text')[0].trim());
  expect(grades[0]).toMatchObject({ Rank: 1, Username: 's002', Name: 'Grey Knight', Points: 2 });
  expect(grades.map(({ Username }) => Username).sort()).toEqual(Object.keys(BOTS));
  expect(read('term.json')).not.toContain('export default');

  await stop();
  expect(await step(putAway)).toMatch(/^ok .*Wrote \d+ rows/s);
  expect(read('term.jsonl')).toContain(Buffer.from('Plays any legal move').toString('hex'));
  expect(await step('git init --quiet --initial-branch main && git status --porcelain')).toBe(
    '?? .gitignore\n',
  );
});
