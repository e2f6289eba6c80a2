import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { POWER, withPowerCalls } from '../../src/workers/dialects/rewrite-powers.js';
import { succeeds } from '../cli/outcomes.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battle, client, ok, register } from '../support/client.js';
import { useContractOf } from '../support/contract.js';
import { spawnServer } from '../support/processes.js';
import { replayed } from '../support/records.js';
import { newStore } from '../support/stores.js';
import { readJsonLines } from './releases.js';

const FOLDER = packageFile('test/fixtures/dialects');
const PLUGIN = ['--plugin', join(FOLDER, 'plugin.mjs')];
/** What release 2.0.0 answered, by the machine that it ran on. */
const MACHINES = readJsonLines(join(FOLDER, 'answers.jsonl'));

describe('a server in a French locale, with the battles of other machines', () => {
  let [server, anyone] = [];
  beforeAll(async () => {
    const { flags } = await newStore(QUICK_BACKEND);
    await succeeds(['restore', join(FOLDER, 'backup.jsonl'), ...flags]);
    server = await spawnServer([...flags, ...PLUGIN, '--public', '--workers', '1'], {
      env: { LC_ALL: 'fr_FR.UTF-8' },
    });
    await useContractOf(server, { isOwn: true });
    anyone = client(server.url);
  });
  afterAll(() => server?.stop());

  it('has four that differ to read', () => {
    expect(new Set(MACHINES.map(([, { battle }]) => JSON.stringify(battle.Rounds))).size).toBe(4);
  });

  it.each(MACHINES)('shows those of %s as their players saw them', async (_, made) => {
    for (const record of [made.battle, made.withMoves])
      expect(await ok(anyone.get(`/battles/${record.Id}?format=json`))).toEqual(record);
    const turn = `/battles/${made.withMoves.Id}/turn`;
    expect(
      [await ok(anyone.get(`${turn}?number=2`)), await ok(anyone.get(turn))].map(({ View }) => View),
    ).toEqual(made.views);
    expect(await ok(anyone.get(`/tournaments/${made.tournament.Id}/matches/1?format=json`))).toMatchObject([
      { Winner: made.tournament.Standings[0].Username },
    ]);
  });

  it('plays a new battle as Node 20 does in English', async () => {
    const { Rounds } = await battle(await register(server.url), await register(server.url), 'figures');
    expect(Rounds).toEqual(new Map(MACHINES).get('node20-en').battle.Rounds);
  });
});

describe('mtcg replay', () => {
  it.each(MACHINES)('accepts the records of %s', async (_, { battle, tournament }) => {
    for (const record of [battle, tournament])
      expect(await replayed(record, PLUGIN)).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('Verified'),
      });
  });

  it('rejects a record whose last digit no machine gives', async () => {
    const record = structuredClone(MACHINES[0][1].battle);
    record.Rounds[0].Powers[3] = 0.6561000000000002;
    expect(await replayed(record, PLUGIN)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Powers[3]'),
    });
  });
});

it.each([
  ['2 ** 3 ** 2', 512],
  ['(1 + 1)**(2)**2 * 2', 32],
  ['((2 ** 2)) ** 2 /* ** */ + "a ** b".length', 22],
  ['(() => { const of = { x: 2 }; of.x **= 1 + 2 ** 1; return(of.x)**2; })()', 64],
])('%s keeps its value when its powers become calls', (source, value) => {
  let calls = 0;
  const power = (base, exponent) => ++calls && base ** exponent;
  expect(new Function(POWER, `return ${withPowerCalls(source)}`)(power)).toBe(value);
  expect(calls).toBeGreaterThan(1);
});
