import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { DATA_TABLES } from '../../src/db/admin/store.js';
import { packageFile } from '../../src/lib/package-file.js';
import { succeeds } from '../cli/outcomes.js';
import { serve } from '../support/servers.js';
import { newStore, onPostgres, scratchFolder } from '../support/stores.js';
import { readEverything } from './read-routes.js';
import { tablesIn } from './releases.js';
import {
  callerFor,
  fillWithSamples,
  logInAll,
  playOn,
  SAMPLE_PLUGINS,
  SAMPLE_SERVER,
} from './sample-data.js';

/** They may be empty once the samples are played. The test of the bots' queue carries them through a backup. */
const QUEUE_TABLES = ['bot_battles', 'bot_shares'];

async function serveSamples(store) {
  const server = await serve(store, {
    ...SAMPLE_SERVER,
    plugins: Object.values(SAMPLE_PLUGINS).map(packageFile),
  });
  onTestFinished(() => server.close());
  return server;
}

async function move(source, backend) {
  const file = join(scratchFolder(), 'backup.jsonl');
  const target = await newStore(backend);
  await succeeds(['backup', file, ...source.flags]);
  const filled = Object.entries(tablesIn(file)).filter(([, rows]) => rows.length > 0);
  expect(
    filled.map(([name]) => name).filter((table) => !QUEUE_TABLES.includes(table)),
    'the samples put rows in every table',
  ).toEqual(DATA_TABLES.filter((table) => !QUEUE_TABLES.includes(table)));
  await succeeds(['restore', file, ...target.flags]);
  return target;
}

const answersOf = async ({ url }) => readEverything(await logInAll(url));

onPostgres('backup and restore', () => {
  it('carry a store to PostgreSQL and back, with the same answers and room for more', async () => {
    const origin = await newStore('embedded');
    const first = await serveSamples(origin);
    await fillWithSamples(first.url);
    const Password = SAMPLE_SERVER.adminPassword;
    const token = await callerFor(first.url)('POST', '/sessions', { Username: 'admin', Password });
    // The longest row there can be, which spans many chunks of the file.
    await callerFor(first.url, token)('PUT', '/users/blue', { Image: 'é'.repeat(500_000) });
    const original = await answersOf(first);
    expect(original['red /cards']).toHaveLength(5);
    await first.close();

    const postgres = await move(origin, 'postgres');
    await expect(serve(postgres)).rejects.toThrow('has been served with secure tokens');
    const second = await serveSamples(postgres);
    expect(await answersOf(second)).toEqual(original);
    expect(JSON.stringify(await answersOf(second))).toContain('"Entry":{"First":"C","DD":"C","DC":"D",');
    await playOn(second.url, 'on-postgres');
    const grown = await answersOf(second);
    expect(grown).not.toEqual(original);

    // This backup is taken beside a running server.
    const home = await move(postgres, 'embedded');
    const third = await serveSamples(home);
    expect(await answersOf(third)).toEqual(grown);
    await playOn(third.url, 'back-home');
    await third.close();
    expect(await succeeds(['audit', ...home.flags])).not.toContain('BREACH');
  }, 240_000);
});
