import { copyFileSync, cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { expect, it, onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { freePort } from '../support/postgres.js';
import { launch, run } from '../support/processes.js';
import { newStore, scratchFolder } from '../support/stores.js';
import { rowsInWorkbook } from '../support/workbooks.js';
import { blocksOf, textOf } from './markdown.js';
import { SHELL_PRELUDE } from './shell.js';

const PAGE = 'docs/contests.md';
const HANDOUT = 'docs/students.md';
/** The teacher sends the third student's bot, and the fourth has none. */
const BOTS = { s001: textOf('examples/bots/random.py'), s002: blocksOf(HANDOUT, 'python')[0] };
const shell = (block) => ['-ec', `${SHELL_PRELUDE}\n${block}`];

it.skipIf(process.platform === 'win32')('an organiser gets from a class list to the grades', async () => {
  const [serve, logIn, register, open, watch, late, final, cup, results, putAway] = blocksOf(PAGE, 'sh');
  const [studentsLogIn, attempt, send, goBack] = blocksOf(HANDOUT, 'sh');
  expect(studentsLogIn).toBe(logIn);
  const port = await freePort();
  const { dataDir } = (await newStore('embedded')).storage;
  const env = { MTCG_PORT: port, MTCG_DATA_DIR: dataDir, ADDRESS: `127.0.0.1:${port}` };
  // Everyone has a folder and shells of their own, so no token passes between them.
  const desk = scratchFolder();
  copyFileSync(packageFile('.gitignore'), join(desk, '.gitignore'));
  cpSync(packageFile('examples/bots'), join(desk, 'examples/bots'), { recursive: true });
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
    writeFileSync(join(home, 'bot.py'), BOTS[Username]);
    await step(typing(Username, Password), home);
    expect((await step(attempt, home)).match(/"Fault":null/g)).toHaveLength(4);
    expect(await step(send, home)).toMatch(/"Status":"active".*"Standing":\{"Rank":\d.*"Faults":\[\]/);
    expect(await step(goBack, home)).toContain('"File":"bot.py"');
    await step(send.split('\n')[1], home);
  }
  expect(await step(watch)).toMatch(
    /\n +\d +s002 +Grey Knight +\d+\.\d% .*"By":"s001".*# Plays any legal move/s,
  );
  await step(late);
  expect(Object.keys(unzipSync(readFileSync(join(desk, 'sources.zip'))))).toEqual([
    's001/bot.first.py',
    's002/bot.first.py',
    's003/late.py',
  ]);

  expect(await step(final)).toContain('"Status":"finished"');
  expect(await step(cup)).toMatch(/"Status":"finished",.*"Players":2,/);
  expect(await step(results, desk, expect.stringMatching(/^Verified: .*\n$/))).toMatch(
    /v pass\n +1 +s00\d +\d+\.\d% /,
  );
  const grades = await rowsOfSheet('grades.xlsx');
  expect(Object.keys(grades[0]).join()).toBe(blocksOf(PAGE, 'text')[0].trim());
  expect(grades[0]).toMatchObject({ Rank: 1, pass: expect.any(Number) });
  expect(grades.slice(3)).toMatchObject([{ Username: 's004', Name: 'Red Dragon', ID: '7704', Rank: null }]);
  expect(read('term.json')).not.toContain('def move');

  await stop();
  expect(await step(putAway)).toMatch(/^ok .*Wrote \d+ rows/s);
  expect(read('term.jsonl')).toContain(Buffer.from('Plays any legal move').toString('hex'));
  expect(await step('git init --quiet --initial-branch main && git status --porcelain')).toBe(
    '?? .gitignore\n?? examples/\n',
  );
});
