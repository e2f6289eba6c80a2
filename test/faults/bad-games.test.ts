import { beforeAll, describe, expect, it } from 'vitest';
import { complaintOf } from '../cli/outcomes.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battleWith, ok, outcome, register, tally } from '../support/client.js';
import { BLOTTO, EVEN_PLAN, gamePlugin, pluginFile } from '../support/plugins.js';
import { times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { openWith } from '../support/tournaments.js';

const returning = (result) => `play: () => (${result})`;

/** Each game's members, and the cause that its players are told. */
const BAD_GAMES = {
  throws: [
    'play() { throw new Error("out of ideas\\nand more") }',
    /out of ideas \(in play, plugin\.mjs:1:\d+\)$/,
  ],
  shouts: ['play() { throw new Error("a".repeat(1e6)) }', /: a{500}\.\.\. \(/],
  loops: ['play() { for (;;); }', /timed out after 250 ms/],
  exits: ['play() { process.exit(1) }', /exited/],
  gambles: [
    returning('{ winner: Math.round(Math.random()), rounds: [] }'),
    /Math\.random\(\) cannot be replayed/,
  ],
  hides: ['play: ((random) => () => random())(Math.random)', /Math\.random\(\) cannot be replayed/],
  watches: [
    'play: () => Date.now()',
    /Date\.now\(\) cannot be replayed\. Use no clock \(in play, plugin\.mjs/,
  ],
  stamps: ['log: () => String(new Date())', /new Date\(\) cannot be replayed/],
  times: ['play: () => performance.now()', /performance\.now\(\) cannot be replayed/],
  ticks: ['play: () => process.hrtime.bigint()', /hrtime\.bigint\(\) cannot be replayed/],
  tallies: [
    'n: 0, play() { return { winner: 0, rounds: [{ Count: this.n++ }] } }',
    /played twice, its rounds changed/,
  ],
  wavers: [
    'n: 0, play() { return { winner: this.n++ % 2, rounds: [] } }',
    /played twice, its winner changed/,
  ],
  meddles: ['play({ entries }) { entries[0].list.push(1) }', /not extensible/],
  misrolls: ['play: ({ roll }) => roll(0.5)', /roll\(\) takes a whole number/],
  rambles: [returning('{ winner: 0, rounds: [{ Text: "x".repeat(3e6) }] }'), /may have 262144 characters/],
  chatters: ['log: () => "x".repeat(3e6)', /the log of chatters may have 262144 characters/],
  mumbles: ['log: () => 7', /must return a string/],
  dawdles: ['async play() { throw new Error("later") }', /must not be async/],
  forgets: ['play() {}', /must return \{ winner, rounds \}/],
  misnames: [returning('{ winner: 2, rounds: [] }'), /winner of 0, 1 or null/],
  counts: [returning('{ winner: 0, rounds: [1] }'), /list of plain objects/],
  miscounts: [returning('{ winner: 0, rounds: [{ Score: [0 / 0] }] }'), /have NaN or Infinity/],
  dates: [returning('{ winner: 0, rounds: [new Date(0)] }'), /list of plain objects/],
};

const EARLY_FAULTS = {
  broods: 'check() { for (;;); }',
  nods: 'check: () => true',
  cheats: 'entry: { type: "integer" }, computerEntry: () => "many"',
};

const SCHEMAS = {
  tenths: 'entry: { $id: "entry", multipleOf: 0.1 }',
  nested: 'entry: { type: "array", items: { $ref: "#" } }',
  anchored: 'entry: { items: { $ref: "#n" }, $defs: { n: { $anchor: "n", type: "integer" } } }',
  distinct: 'entry: { uniqueItems: true }',
};

const members = Object.fromEntries(Object.entries(BAD_GAMES).map(([name, [source]]) => [name, source]));
const plugin = gamePlugin({
  ...members,
  ...EARLY_FAULTS,
  ...SCHEMAS,
  sways: `${members.wavers}, computerEntry: () => 1`,
});

describe('on a server', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [plugin, BLOTTO] });
  let red;
  let blue;
  beforeAll(async () => {
    [red, blue] = await times(2, () => register(site.url));
  });
  const ask = (game) =>
    Promise.all([red, blue].map((player) => player.post('/battles', { game, Entry: { list: [] } })));
  const playBlotto = () => battleWith('blotto', [red, EVEN_PLAN], [blue, EVEN_PLAN]);

  it.for(Object.entries(BAD_GAMES))(
    'a game that %s fails its own battle, and no other',
    async ([game, [, cause]]) => {
      const [answers, good] = await Promise.all([ask(game), playBlotto()]);
      for (const { body } of answers)
        expect(body).toMatchObject({ code: 'play_failed', detail: expect.stringMatching(cause) });
      expect(tally([...good, ...(await playBlotto())])).toEqual({ 200: 4 });
      expect(await ok(red.get(`/stats?game=${game}`))).toMatchObject({ Games: 0 });
    },
  );

  it('an impure game fails practice, and gets no entry into a tournament', async () => {
    expect(await outcome(red.post('/battles', { game: 'sways', computer: 'now', Entry: 1 }))).toBe(
      '503 play_failed',
    );
    const path = await openWith(site.admin, { Game: 'wavers' }, []);
    expect((await red.put(`${path}/entry`, { Entry: 1 })).body.detail).toContain('not pure');
  });

  it.each([
    ['tenths', 0.3, 0.35],
    ['nested', [[], [[]]], [[1]]],
    ['anchored', [1, 2], ['1']],
    ['distinct', [{ toString: 1 }, { toString: 2, valueOf: 1 }], [{ valueOf: 1 }, { valueOf: 1 }]],
  ])('the schema of %s takes %j, and refuses %j', async (game, good, bad) => {
    const asking = (Entry) => outcome(red.post('/battles', { game, Entry, wait: 0 }));
    expect([await asking(good), await asking(bad)]).toEqual(['409 no_opponent', '400 invalid_entry']);
  });

  it("a game that keeps looping leaves the plugins' one thread to the others in between", async () => {
    let hasEnded = false;
    const looping = times(20, () => ask('loops')).finally(() => (hasEnded = true));
    for (const _ of [1, 2, 3]) expect(tally(await playBlotto())).toEqual({ 200: 2 });
    expect(hasEnded).toBe(false);
    await looping;
  });

  it.for([
    ['broods', /timed out/],
    ['nods', /must return a sentence or nothing/],
    ['cheats', /computerEntry\(\) of cheats gave an unfit entry: Entry must be integer/],
  ])('a game that %s before the battle fails that request', async ([game, cause]) => {
    const answering = red.post('/battles', { game, Entry: 1, computer: game === 'cheats' ? 'now' : null });
    expect(await outcome(answering)).toBe('503 play_failed');
    expect((await answering).body.detail).toMatch(cause);
  });
});

describe.concurrent('mtcg play', () => {
  const play = (game, file) =>
    complaintOf(['play', game, '{"list": []}', '{"list": []}', '--seed', '7', '--plugin', file]);

  it.for(['throws', 'loops', 'gambles', 'meddles', 'rambles', 'stamps'])(
    'fails a game that %s',
    async (game) => {
      expect((await play(game, plugin)).trim()).toMatch(BAD_GAMES[game][1]);
    },
  );

  it.for([
    [
      'keeps count',
      'play() { globalThis.n = (globalThis.n ?? 0) + 1; return { winner: 0, rounds: [{ n }] } }',
      'rounds',
    ],
    ['counts its logs', 'log: () => String((globalThis.n = (globalThis.n ?? 0) + 1))', 'log'],
  ])('fails a game that %s', async ([, source, part]) => {
    expect(await play('impure', gamePlugin({ impure: source }))).toContain(
      `not pure: played twice, its ${part} changed`,
    );
  });

  it.for([
    ['a name in capitals', () => gamePlugin({ Chess: '' }), `the game Chess's "name" must be`],
    ['no play', () => gamePlugin({ chess: 'play: undefined' }), `the game chess's "play" must be a function`],
    [
      'a misspelt schema',
      () => gamePlugin({ chess: 'entry: { maximun: 3 }' }),
      'not a valid JSON Schema: strict mode: unknown keyword: "maximun"',
    ],
    ['a list for a schema', () => gamePlugin({ chess: 'entry: ["a"]' }), '"entry" must be a JSON Schema'],
    [
      "a built-in game's name",
      () => gamePlugin({ war: '' }),
      'the game name "war" is taken by a built-in game',
    ],
    [
      "another plugin's game",
      () => gamePlugin({ blotto: '' }),
      'the game name "blotto" is taken by the plugin "blotto"',
    ],
    [
      'a name and version that are loaded',
      () => gamePlugin({ chess: '' }, { name: 'blotto', version: '1.0.0' }),
      'with the same version',
    ],
    ['chance at its top level', () => gamePlugin({ chess: 'salt: Math.random()' }), 'cannot be replayed'],
    ['a slip of syntax', () => gamePlugin({ chess: ';' }), 'node --check'],
    ['no games', () => gamePlugin({}), 'one or more objects'],
    [
      'nothing',
      () => pluginFile("export default { name: 'a', version: '1' }"),
      'neither "species" nor "games"',
    ],
  ])('refuses a plugin with %s in one line', async ([, write, reason]) => {
    const file = write();
    const line = await complaintOf(['play', 'war', '--plugin', BLOTTO, '--plugin', file]);
    expect(line).toContain(`Cannot load the plugin ${file}: `);
    expect(line).toContain(reason);
  });
});
