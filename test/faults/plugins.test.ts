import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { client, ok, outcomeOf, playerWithDeck } from '../support/client.js';
import { GREMLINS, gremlinPlugin, pluginFile } from '../support/plugins.js';
import { mtcg } from '../support/processes.js';
import { enrol, eventually, expectBattle, rig } from '../support/rig.js';

const boosting = (factor) =>
  gremlinPlugin(`return { code: 'mischief', text: 'Mischief', factor: ${factor} };`);

it.concurrent('a stored battle is never shown as another when its plugin is changed or gone', async (test) => {
  const { serve, spawn } = await rig(test, 'embedded');
  const first = await serve({ plugins: [boosting(100)] });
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
  const changed = await serve({ plugins: [boosting(0)] });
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
  const { code, stderr } = await mtcg([
    'serve',
    '--ephemeral',
    '--port',
    '0',
    '--workers',
    '1',
    '--plugin',
    file,
  ]);
  expect(code).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(file)]);
  expect(stderr).toMatch(reason);
});
