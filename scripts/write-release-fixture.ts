// Writes test/fixtures/released/VERSION: a backup, battle records and answers that every later release must honour.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../src/index.js';
import { packageFile } from '../src/lib/package-file.js';
import { VERSION } from '../src/lib/version.js';
import { readEverything } from '../test/store/read-routes.js';
import { fillWithSamples, logInAll, SAMPLE_PLUGINS, SAMPLE_SERVER } from '../test/store/sample-data.js';

const folder = packageFile(`test/fixtures/released/${VERSION}`);
if (existsSync(folder)) {
  console.error(`${folder} exists. Raise the version, or remove the folder if that one was never released.`);
  process.exit(1);
}
mkdirSync(join(folder, 'battles'), { recursive: true });
// Copies, since the examples may move on to versions that these battles were not played with.
const plugins = Object.entries(SAMPLE_PLUGINS).map(([name, example]) => {
  copyFileSync(packageFile(example), join(folder, name));
  return join(folder, name);
});

const dataDir = mkdtempSync(join(tmpdir(), 'mtcg-fixture-'));
process.on('exit', () => rmSync(dataDir, { recursive: true, force: true }));
const server = await startServer({
  ...SAMPLE_SERVER,
  port: 0,
  storage: { dataDir },
  plugins,
  logLevel: 'silent',
});
try {
  for (const [name, record] of Object.entries(await fillWithSamples(server.url))) {
    writeFileSync(join(folder, 'battles', `${name}.json`), `${JSON.stringify(record)}\n`);
  }
  const callers = await logInAll(server.url);
  const answers = Object.entries(await readEverything(callers)).filter(isLasting);
  const lines = answers.map((answer) => `${JSON.stringify(answer, withoutDeviation)}\n`);
  writeFileSync(join(folder, 'answers.jsonl'), lines.join(''));
  // The server stops before it has played this bot's trial, so the backup holds battles that are still queued.
  await callers.admin('POST', '/tournaments', {
    Id: 'queued',
    Name: 'A sample',
    Format: 'swiss',
    Game: 'connect4',
  });
  const bot = readFileSync(packageFile('examples/bots/random.py'));
  await callers.admin('PUT', '/tournaments/queued/bot/bot.py?player=pupil', bot);
} finally {
  await server.close();
}
const backup = ['backup', join(folder, 'backup.jsonl'), '--data-dir', dataDir];
execFileSync(process.execPath, [packageFile('dist/cli/main.js'), ...backup], { stdio: 'inherit' });

/** Leaves out the species, which may grow, and single battles, whose records are saved beside the answers. */
function isLasting([request]: [string, unknown]): boolean {
  return !/ \/(species|battles\/|tournaments\/.*\/matches\/)/.test(request);
}

/** It grows with every idle day. */
function withoutDeviation(key: string, value: unknown): unknown {
  return key === 'RatingDeviation' ? undefined : value;
}
