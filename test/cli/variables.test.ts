import { delimiter, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readSwitches } from '../../src/cli/options.js';
import { storageOf, storeCommand } from '../../src/cli/storage.js';
import { packageFile } from '../../src/lib/package-file.js';
import { ok, outcomeOf, register } from '../support/client.js';
import { spawnServer } from '../support/processes.js';
import { hasPostgres, newStore } from '../support/stores.js';
import { succeeds } from './outcomes.js';

describe('the store', () => {
  const unset = { MTCG_DATA_DIR: undefined, MTCG_EPHEMERAL: undefined, MTCG_DATABASE_URL: undefined };

  it.each([
    [[], { DATABASE_URL: '' }, { dataDir: './mtcg-data' }],
    [[], {}, { databaseUrl: 'general' }],
    [[], { MTCG_DATABASE_URL: 'own' }, { databaseUrl: 'own' }],
    [[], { MTCG_DATA_DIR: 'own' }, { dataDir: 'own' }],
    [[], { MTCG_EPHEMERAL: 'false', MTCG_DATA_DIR: 'own' }, { dataDir: 'own' }],
    [['--ephemeral'], { MTCG_DATABASE_URL: 'own' }, { ephemeral: true }],
    [['--data-dir', 'flag'], { MTCG_DATA_DIR: 'own', MTCG_EPHEMERAL: '1' }, { dataDir: 'flag' }],
  ])('of %j with DATABASE_URL and %o is %o', (flags, env, storage) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const [name, value] of Object.entries({ ...unset, DATABASE_URL: 'general', ...env })) {
      vi.stubEnv(name, value);
    }
    const command = storeCommand('any').parse(flags, { from: 'user' });
    readSwitches(command);
    expect(storageOf(command)).toEqual(storage);
  });
});

it('any switch is off if its variable says false', async () => {
  const args = ['play', 'connect4', 'computer', 'computer', '--battles', '2'];
  expect(await succeeds(args, { env: { MTCG_JSON: 'false' } })).toMatch(/^connect4: 2 battles/);
});

it('a server takes its settings from variables, unless a flag says otherwise', async () => {
  const { flags } = await newStore(hasPostgres ? 'postgres' : 'embedded');
  const env = {
    MTCG_WAIT: '0.02',
    MTCG_LOG_LEVEL: 'silent',
    MTCG_RESTOCK: 'false',
    MTCG_WORKERS: '',
    MTCG_CORS_ORIGIN: 'https://one.example,https://two.example/',
    MTCG_PLUGIN: join(packageFile('examples'), 'plugin') + delimiter,
  };
  const server = await spawnServer([...flags, '--log-level', 'info'], { env });
  onTestFinished(() => server.stop());

  const red = await register(server.url);
  expect((await red.post('/battles?game=war')).body.detail).toContain('within 0.02 s');
  expect(outcomeOf(await red.post('/transactions/packages'))).toBe('404 shop_empty');
  expect(await ok(red.get('/species'))).toContainEqual(expect.objectContaining({ Species: 'vampire' }));
  const { headers } = await red.get('/shop', { headers: { Origin: 'https://two.example' } });
  expect(headers.get('access-control-allow-origin')).toBe('https://two.example');
  await vi.waitFor(() => expect(server.output.stdout).toContain('"msg":"GET /shop"'), { timeout: 30_000 });
});
