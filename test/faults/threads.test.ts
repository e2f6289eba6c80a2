import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { ok, outcomeOf, playerWithDeck, STRONG, via } from '../support/client.js';
import { GREMLINS, gremlinPlugin, pluginFile } from '../support/plugins.js';
import { enrol, eventually, expectBattle, expectStats, inTime, rig, times } from '../support/rig.js';
import { onPostgres, scratchFolder } from '../support/stores.js';

const HARMLESS = GREMLINS.map(() => 'Gremlin:1');
/** Only the strong gremlins misbehave, so that harmless ones can share their batch. */
const misbehaving = (act, options = {}) => gremlinPlugin(`if (this.damage > 1) { ${act} }`, options);
const MISCHIEF = {
  throws: "throw new Error('mischief')",
  loops: 'for (;;);',
  'ends its thread': 'process.exit(1)',
};

async function friends(admin, cards = undefined) {
  const pair = [await playerWithDeck(admin, cards), await playerWithDeck(admin)];
  for (const [one, other] of [pair, pair.toReversed()]) await ok(one.put(`/friends/${other.name}`));
  const fight = () => times(2, (side) => pair[side].post(`/battles?opponent=${pair[1 - side].name}`));
  return { pair, fight };
}

const outcomesOf = async (fighting) => (await fighting).flat().map(outcomeOf);

onPostgres('a thread dies or loops mid-battle', () => {
  it.for(Object.keys(MISCHIEF))(
    'a plugin %s: both get a prompt 503, nothing counts, other battles go on',
    async (mischief, test) => {
      const { serve } = await rig(test);
      const { url } = await serve({ workers: 2, plugins: [misbehaving(MISCHIEF[mischief])] });
      const [admin] = await enrol(url, 0);
      const [culprits, neighbours, builtIn] = [
        await friends(admin, GREMLINS),
        await friends(admin, HARMLESS),
        await friends(admin),
      ];
      for (let round = 0; round < 2; round++) {
        const [failed, ...others] = await Promise.all([
          inTime(outcomesOf(culprits.fight())),
          outcomesOf(times(5, neighbours.fight)),
          outcomesOf(times(5, builtIn.fight)),
        ]);
        expect(failed).toEqual(Array(2).fill('503 play_failed'));
        expect(others.flat()).toEqual(Array(20).fill('200'));
      }
      for (const player of culprits.pair) await expectStats(player, 0);
      await expectStats(neighbours.pair[0], 10);
    },
  );

  it.concurrent('the time that a new thread takes to load does not count against a battle', async (test) => {
    const { serve } = await rig(test);
    const atLoad = 'await new Promise((loaded) => setTimeout(loaded, 2500));';
    const { url } = await serve({ plugins: [misbehaving('process.exit(1)', { atLoad })] });
    const [admin, red, blue] = await enrol(url, 2);
    const culprits = await friends(admin, GREMLINS);
    expect(await outcomesOf(culprits.fight())).toEqual(Array(2).fill('503 play_failed'));
    await expectBattle(red, blue);
  });

  it.concurrent('players on two servers both get the 503', async (test) => {
    const { serve, count } = await rig(test);
    const plugins = [misbehaving(MISCHIEF.throws)];
    const [one, other] = await times(2, () => serve({ plugins }));
    const [admin, rival] = await enrol(one.url, 1);
    const culprit = via(other.url, await playerWithDeck(admin, GREMLINS));
    const answers = inTime(Promise.all([culprit.post('/battles'), rival.post('/battles')]));
    expect(await outcomesOf(answers)).toEqual(Array(2).fill('503 play_failed'));
    expect(await count('battles')).toBe(0);
  });

  it.concurrent('odds with a looping plugin get a 503, and the next odds are served', async (test) => {
    const { serve } = await rig(test);
    const [admin] = await enrol((await serve({ plugins: [misbehaving(MISCHIEF.loops)] })).url, 0);
    const odds = (Damage) =>
      admin.post('/odds', { Decks: Array(2).fill(Array(4).fill({ Name: 'Gremlin', Damage })) });
    expect(outcomeOf(await inTime(odds(30)))).toBe('503 play_failed');
    await ok(odds(1));
  });
});

const IMPS = GREMLINS.map(() => 'Imp:1');
const imps = () =>
  pluginFile(readFileSync(gremlinPlugin('', { species: 'imp' }), 'utf8').replace('gremlins', 'imps'));

onPostgres('a thread is replaced', () => {
  it.concurrent.for([
    ['broken', ({ file }) => writeFileSync(file, 'export default {')],
    ['deleted', ({ file }) => rmSync(file)],
    ['rebalanced', ({ file, source }) => writeFileSync(file, source.replace('damage > 1', 'damage > 99'))],
    ['left with a broken import', ({ helper }) => writeFileSync(helper, "throw new Error('no help')")],
  ])('after a plugin was %s: only its battles are refused, until it is mended', async ([, spoil], test) => {
    const helper = pluginFile('');
    const file = misbehaving('process.exit(1)', { atLoad: `import '${pathToFileURL(helper)}';` });
    const source = readFileSync(file, 'utf8');
    const server = await (await rig(test)).spawn(['--plugin', file, '--plugin', imps()]);
    const [admin] = await enrol(server.url, 0);
    const pairs = [];
    for (const cards of [GREMLINS, HARMLESS, IMPS, undefined]) pairs.push(await friends(admin, cards));
    const [culprits, harmless, ...others] = pairs;
    const odds = (Name) => admin.post('/odds', { Decks: Array(2).fill(Array(4).fill({ Name, Damage: 1 })) });

    spoil({ file, source, helper });
    expect(await outcomesOf(harmless.fight())).toEqual(['200', '200']);
    expect(await outcomesOf(culprits.fight())).toEqual(Array(2).fill('503 play_failed'));
    expect(await outcomesOf(harmless.fight())).toEqual(Array(2).fill('503 play_failed'));
    for (const { fight } of others) expect(await outcomesOf(fight())).toEqual(['200', '200']);
    expect([outcomeOf(await odds('Gremlin')), outcomeOf(await odds('Ork'))]).toEqual([
      '503 play_failed',
      '200',
    ]);
    await eventually(() => expect(server.output.stdout).toContain(`Cannot load the plugin ${file}`));
    expect((await ok(admin.get('/health'))).PluginsDown).toEqual(['gremlins']);

    writeFileSync(file, source);
    writeFileSync(helper, '');
    await eventually(() => expect(server.output.stdout).toContain('all battles can be played again'));
    expect(await ok(admin.get('/health'))).not.toHaveProperty('PluginsDown');
    expect(await outcomesOf(harmless.fight())).toEqual(['200', '200']);
  });

  it.skipIf(process.platform === 'win32')(
    'and none can be started: the server is unhealthy, until one can',
    async (test) => {
      const broken = join(scratchFolder(), 'broken');
      // While that file exists, each new thread is ended as it starts. The signal ends the running one.
      const saboteur = `import { existsSync } from 'node:fs';
      let last;
      process.on('SIGUSR2', () => last.terminate()).on('worker', (thread) => {
        last = thread;
        if (existsSync(${JSON.stringify(broken)})) thread.terminate();
      });`;
      const nodeFlags = ['--import', `data:text/javascript,${encodeURIComponent(saboteur)}`];
      const server = await (await rig(test)).spawn([], { nodeFlags });
      const [admin] = await enrol(server.url, 0);
      const { fight } = await friends(admin);
      writeFileSync(broken, '');
      server.child.kill('SIGUSR2');
      await eventually(async () => expect(outcomeOf(await admin.get('/health'))).toBe('503 play_failed'));
      expect(await outcomesOf(fight())).toEqual(Array(2).fill('503 play_failed'));
      rmSync(broken);
      await eventually(() => ok(admin.get('/health')));
      expect(await outcomesOf(fight())).toEqual(['200', '200']);
    },
  );

  it.for([
    ['a Map', 'kept.set(kept.size, Array(250_000).fill(0.5))'],
    ['buffers', 'kept.set(kept.size, Buffer.alloc(2e6))'],
  ])('when a plugin keeps filling %s, and no battle fails', async ([, grow], test) => {
    // Once a battle at most, as each one summons a new card.
    const plugin = gremlinPlugin(`if (!seen.has(this)) { seen.add(this); ${grow} }`, {
      atLoad: 'const [kept, seen] = [new Map(), new WeakSet()];',
    });
    const nodeFlags = ['--max-old-space-size=256'];
    const server = await (await rig(test)).spawn(['--plugin', plugin, '--log-level', 'warn'], { nodeFlags });
    const [admin] = await enrol(server.url, 0);
    const { fight } = await friends(admin, ['Gremlin:30', ...STRONG.slice(1)]);
    while (server.output.stdout.split('heap keeps growing').length <= 2) {
      expect(await outcomesOf(times(20, fight))).toEqual(Array(40).fill('200'));
    }
    expect(await server.stop()).toBe(0);
  });
});
