import { deepEqual, equal } from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runSql } from '../../test/support/postgres.js';
import { commandIn, run } from '../support/commands.js';
import { CHECKOUT } from './builds.js';
import type { Samples } from './samples.js';

/** The release begins a Swiss with byes, and the checkout finishes it. Both must accept its record. */
export async function finishBegunTournament(
  samples: Samples,
  home: string,
  databaseUrl: string,
  scratch: string,
): Promise<void> {
  const store = ['--database-url', databaseUrl];
  await samples.withOldServer(store, async ({ url }) => {
    await samples.fillWithSamples(url);
    const { admin, ...players } = await samples.logInAll(url);
    await admin('POST', '/tournaments', {
      Id: 'begun',
      Name: 'Begun',
      Format: 'swiss',
      Game: 'war',
      Battles: 3,
      RoundSeconds: 3_600,
    });
    for (const player of Object.values<typeof admin>(players))
      await player('PUT', '/tournaments/begun/entry');
    await admin('POST', '/tournaments/begun/start');
    while ((await admin('GET', '/tournaments/begun?wait=0.1')).Round === 0);
  });
  await runSql(databaseUrl, `update tournaments set due_at = now() where public_id = 'begun'`);
  const record = await samples.withNewServer(store, async ({ url }) => {
    const anyone = samples.callerFor(url);
    equal((await anyone('GET', '/tournaments/begun?wait=60')).Status, 'finished');
    return anyone('GET', '/tournaments/begun/record');
  });
  const file = join(scratch, 'begun.json');
  writeFileSync(file, JSON.stringify(record));
  const [old, now] = [home, CHECKOUT].map((folder) =>
    run(scratch, process.execPath, commandIn(folder), 'replay', file),
  );
  deepEqual(now, old);
}
