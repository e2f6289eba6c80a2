import { expect, it, onTestFinished } from 'vitest';
import { SAMPLE_BACKUP } from '../store/releases.js';
import { ok, register } from '../support/client.js';
import { serve } from '../support/servers.js';
import { newStore, onBothBackends } from '../support/stores.js';
import { succeeds } from './outcomes.js';

onBothBackends('reset --yes', (backend) => {
  it('leaves no player, package or deal, and allows classic tokens again', async () => {
    const store = await newStore(backend);
    await succeeds(['restore', SAMPLE_BACKUP, ...store.flags]);
    expect(await succeeds(['reset', '--yes', ...store.flags])).toMatch(/^Emptied the store in /);

    const server = await serve(store);
    onTestFinished(() => server.close());
    const red = await register(server.url, 'red');
    expect(await ok(red.get('/scoreboard'))).toMatchObject([{ Username: 'red', Games: 0 }]);
    expect(await ok(red.get('/shop'))).toMatchObject({ Packages: 0 });
    expect(await ok(red.get('/tradings'))).toEqual([]);
  });
});

it('restore --ephemeral says that it has kept nothing', async () => {
  expect(await succeeds(['restore', SAMPLE_BACKUP, '--ephemeral'])).toMatch(
    /^Restored \d+ rows .* Nothing was kept\.\n$/,
  );
});
