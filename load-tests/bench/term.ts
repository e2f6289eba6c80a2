// Every step of a class's term, for a small class and a large one.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CHECKOUT } from '../../scripts/releases/builds.js';
import { example } from '../../test/sandbox/support.js';
import { createDatabase, dropDatabase } from '../../test/support/postgres.js';
import type { Call } from '../support/connection.js';
import { table } from '../support/text.js';
import { secondsOfCommand } from './commands.js';
import { medianMs, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';
import { ADMIN, json, openForBots, registerAdmin, secondsToPlay } from './organiser.js';

const CLASSES = [30, 300];
const SETTINGS = {
  Ladder: true,
  Format: 'swiss',
  Rounds: 7,
  Battles: 2,
  BotClock: { Seconds: 1, Increment: 0.001 },
};
const BOTS = ['alpha-beta.py', 'look-ahead.js', 'alpha-beta.js'];

type Times = Record<string, number>;

export async function term(lab: Lab): Promise<string> {
  const results: Times[] = [];
  for (const size of CLASSES)
    results.push(await withSites(lab, [[ENTRANTS.mtcg, SMALL]], ([site]) => timesOfTerm(lab, site, size)));
  const [small, large] = results;
  return table([
    ['Ms', ...CLASSES.map((size) => `${size} students`), 'Ratio'],
    ...Object.keys(small).map((step) => [step, small[step], large[step], ratio(large[step], small[step])]),
  ]);
}

async function timesOfTerm(lab: Lab, site: Site, size: number): Promise<Times> {
  /** Through `fetch`, since long answers come in chunks. */
  async function send({ method, path, token = ADMIN, body }: Call): Promise<Buffer> {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(site.programs[0].url + path, { method, headers, body: body as Buffer });
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    return Buffer.from(await response.arrayBuffer());
  }
  const msOf = (call: Call, times = lab.rounds) => medianMs(times, () => send(call));
  const times: Times = {};

  await registerAdmin(site);
  const lines = Array.from({ length: size }, (_, index) => `s${index},Student ${index},${7000 + index}`);
  const list = { method: 'POST', body: Buffer.from(['Username,Name,ID', ...lines].join('\n')) };
  times['Previewing the class list'] = await msOf({ ...list, path: '/roster/preview?keep=ID' });
  times['Registering the class'] = await msOf({ ...list, path: '/roster?keep=ID' }, 1);

  const bots = Array.from({ length: size }, (_, index) => example(BOTS[index % BOTS.length]));
  const path = await openForBots(site, bots, SETTINGS);
  const [{ token }] = site.players(size).slice(-1);
  await json(site, { path: `${path}/entry?until=ranked&wait=600`, token });
  const bot = { method: 'PUT', token, body: Buffer.from(bots[0].bytes) };
  times['A try, while the ladder plays'] = await msOf({ ...bot, path: `${path}/try/bot.py` });
  times['A Swiss final of 7 rounds'] = 1000 * (await secondsToPlay(site, path));

  const [{ Number: match, BattleIds }] = await json(site, {
    path: `${path}/matches?player=${site.players(size)[0].name}`,
  });
  const output = { path: `/battles/${BattleIds[0]}/output`, token: site.players(size)[0].token };
  times["A bot's output"] = await msOf(output);
  times["A match's logs"] = await msOf({ path: `${path}/matches/${match}` });
  times['The grades as CSV'] = await msOf({ path: `${path}/grades?format=csv` });
  times['The grades as `.xlsx`'] = await msOf({ path: `${path}/grades?format=xlsx` });
  times['All sources'] = await msOf({ path: `${path}/sources` });
  times['The record'] = await msOf({ path: `${path}/record` });
  return { ...times, ...(await timesOfCommands(lab, site, await send({ path: `${path}/record` }))) };
}

async function timesOfCommands({ postgresUrl }: Lab, { storage }: Site, record: Buffer): Promise<Times> {
  const scratch = mkdtempSync(join(tmpdir(), 'mtcg-bench-'));
  const [recordFile, backupFile] = [join(scratch, 'record.json'), join(scratch, 'backup.jsonl')];
  const { databaseUrl } = storage as { databaseUrl: string };
  const emptyUrl = await createDatabase(postgresUrl);
  const msOf = (...args: string[]) => 1000 * secondsOfCommand(CHECKOUT, ...args);
  try {
    writeFileSync(recordFile, record);
    return {
      '`mtcg replay`': msOf('replay', recordFile),
      '`mtcg audit`': msOf('audit', '--database-url', databaseUrl),
      '`mtcg backup`': msOf('backup', backupFile, '--database-url', databaseUrl),
      '`mtcg restore`': msOf('restore', backupFile, '--database-url', emptyUrl),
    };
  } finally {
    rmSync(scratch, { recursive: true });
    await dropDatabase(postgresUrl, emptyUrl);
  }
}
