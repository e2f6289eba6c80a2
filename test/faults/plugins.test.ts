import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { complaintOf } from '../cli/outcomes.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, ok, outcome, outcomeOf, playerWithDeck, register } from '../support/client.js';
import { GREMLINS, gamePlugin, gremlinPlugin, pluginFile } from '../support/plugins.js';
import { mtcg } from '../support/processes.js';
import { enrol, eventually, expectBattle, rig } from '../support/rig.js';
import { newStore } from '../support/stores.js';

const boosting = (factor) =>
  gremlinPlugin(`return { code: 'mischief', text: 'Mischief', factor: ${factor} };`);

it.concurrent('a stored battle is never shown as another when its plugin is changed or gone', async (test) => {
  const { serve, spawn } = await rig(test, QUICK_BACKEND);
  // The start cannot tell that a file has changed which the plugin reads by itself.
  const factorFile = pluginFile('100');
  const plugin = gremlinPlugin(`return { code: 'mischief', text: 'Mischief', factor };`, {
    atLoad: `import fs from 'node:fs'; const factor = Number(fs.readFileSync(${JSON.stringify(factorFile)}));`,
  });
  const first = await serve({ plugins: [plugin] });
  const [admin, rival] = await enrol(first.url, 1);
  const owner = await playerWithDeck(admin, GREMLINS);
  const path = `/battles/${await expectBattle(owner, rival)}`;
  const { Rounds, ...result } = await ok(owner.get(`${path}?format=json`));
  expect(Rounds).not.toHaveLength(0);
  await first.close();

  async function expectUnavailable({ url }, reason) {
    const caller = client(url, owner.token);
    const Unavailable = expect.stringMatching(reason);
    expect(await ok(caller.get(`${path}?format=json`))).toEqual({ ...result, Rounds: null, Unavailable });
    expect(await ok(caller.get(path))).toMatch(reason);
  }
  await expect(serve({ plugins: [boosting(0)] })).rejects.toThrow('gremlins has changed');
  writeFileSync(factorFile, '0');
  const changed = await serve({ plugins: [plugin] });
  await expectUnavailable(changed, /no longer give the stored outcome.*gremlins 1\.0\.0/);
  await changed.close();

  const renamed = readFileSync(boosting(100), 'utf8').replace('1.0.0', '1.1.0').replace('Mischief', 'Fun');
  const newer = await serve({ plugins: [pluginFile(renamed)] });
  await expectUnavailable(newer, /needs the plugin gremlins 1\.0\.0; version 1\.1\.0 is loaded/);
  await newer.close();

  const without = await spawn();
  await expectUnavailable(without, /needs the plugin gremlins 1\.0\.0/);
  await eventually(() => expect(without.output.stdout).toMatch(/need a --plugin.*gremlin/));
  expect(outcomeOf(await client(without.url, owner.token).post('/battles'))).toBe('409 species_not_loaded');
});

it.concurrent.for([
  ['is not JavaScript', () => pluginFile('export default {'), /Unexpected/],
  ['throws', () => pluginFile("throw new Error('no cards today')"), /no cards today/],
  ['ends its thread', () => pluginFile('process.exit(3)'), /exited/],
  ['never finishes loading', () => pluginFile('for (;;);'), /more than 10 s/],
  ['clashes with a built-in species', () => gremlinPlugin('', { species: 'dragon' }), /dragon/],
])('a plugin that %s stops the start with one line', async ([, write, reason]) => {
  const file = write();
  const { flags } = await newStore(QUICK_BACKEND);
  const { code, stderr } = await mtcg(['serve', ...flags, '--port', '0', '--workers', '1', '--plugin', file]);
  expect(code).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(file)]);
  expect(stderr).toMatch(reason);
});

const practise = (player, Entry = 1) =>
  player.post('/battles?format=json', { game: 'trial', computer: 'now', Entry });

it.concurrent('a species that calls Math.random fails its battle and its odds', async (test) => {
  const { serve } = await rig(test, QUICK_BACKEND);
  const { url } = await serve({ plugins: [gremlinPlugin('Math.random()')] });
  const [admin, rival] = await enrol(url, 1);
  const owner = await playerWithDeck(admin, GREMLINS);
  const odds = owner.post('/odds', { Decks: Array(2).fill(Array(4).fill({ Name: 'Gremlin', Damage: 1 })) });
  for (const { body } of await Promise.all([owner.post('/battles'), rival.post('/battles'), odds]))
    expect(body).toMatchObject({ code: 'play_failed', detail: expect.stringContaining('Math.random()') });
});

it.concurrent.for([
  ['rules.mjs', "import winner from './rules.mjs'", 'export default '],
  ['rules.cjs', "import winner from './rules.cjs'", 'module.exports = '],
  [
    'rules.json',
    "import { createRequire } from 'node:module'; const winner = createRequire(import.meta.url)('./rules.json')",
    '',
  ],
])('a new thread does not play with an edited %s', async ([name, importing, exporting], test) => {
  const file = gamePlugin({
    trial:
      'computerEntry: () => 1, play: ({ entries }) => entries[0] === 0 ? process.exit(1) : { winner, rounds: [] }',
  });
  writeFileSync(file, `${importing};\n${readFileSync(file, 'utf8')}`);
  const setWinner = (seat) => writeFileSync(join(dirname(file), name), exporting + seat);
  setWinner(0);
  const { serve } = await rig(test, QUICK_BACKEND);
  const red = await register((await serve({ plugins: [file] })).url);
  setWinner(1);
  expect(await outcome(practise(red, 0))).toBe('503 play_failed');
  await eventually(async () => expect((await ok(red.get('/health'))).PluginsDown).toEqual(['trial']));
  expect(await outcome(practise(red))).toBe('503 play_failed');
  setWinner(0);
  await eventually(async () => expect((await ok(practise(red))).Winner).toBe(red.name));
});

it.skipIf(process.platform === 'win32')(
  'a battle is tried again if the server was paused during it',
  async (test) => {
    const file = gamePlugin({
      trial: `computerEntry: () => 1, play() {
      if (!fs.existsSync(mark)) { fs.writeFileSync(mark, ''); process.kill(process.pid, 'SIGSTOP'); for (;;); }
      return { winner: 0, rounds: [] };
    }`,
    });
    const mark = `${file}.paused`;
    writeFileSync(
      file,
      `import fs from 'node:fs'; const mark = ${JSON.stringify(mark)};\n${readFileSync(file, 'utf8')}`,
    );
    const { spawn } = await rig(test, QUICK_BACKEND);
    const server = await spawn(['--plugin', file]);
    const answering = outcome(practise(await register(server.url)));
    await eventually(() => expect(existsSync(mark)).toBe(true));
    await sleep(1_000);
    server.child.kill('SIGCONT');
    expect(await answering).toBe('200');
  },
);

it.concurrent('mtcg replay fails on a plugin that loops, and on an entry that the game refuses', async (test) => {
  const { serve } = await rig(test, QUICK_BACKEND);
  const sound = gamePlugin({ trial: 'entry: { type: "integer" }, computerEntry: () => 1' });
  const red = await register((await serve({ plugins: [sound] })).url);
  const { text } = await practise(red, 77);
  const replaying = (record, plugin) => complaintOf(['replay', pluginFile(record), '--plugin', plugin]);
  expect(await replaying(text, gamePlugin({ trial: 'play() { for (;;); }' }))).toContain('timed out');
  expect(await replaying(text.replace('"Entry":77', '"Entry":"77"'), sound)).toContain(
    'Entry must be integer',
  );
});
