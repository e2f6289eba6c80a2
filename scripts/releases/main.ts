// Tries the checkout against a build of each release: its migrations, its stores, and the latest one's manual.
import { ok } from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase, startPostgres } from '../../test/support/postgres.js';
import { check, reportTally } from '../support/checks.js';
import { finishContestsOfBots, goOnAgainstBot } from './bots.js';
import { buildOf, CHECKOUT, RELEASES, type Release } from './builds.js';
import { checkManual } from './manual.js';
import { samplesOf } from './samples.js';
import { checkStore } from './stores.js';
import { finishBegunTournament } from './tournament.js';

const MIGRATIONS = 'src/db/migrations';

function migrationsAreUnchanged(home: string): void {
  const [released, current] = [home, CHECKOUT].map((folder) => readdirSync(join(folder, MIGRATIONS)).sort());
  for (const [index, name] of released.entries()) {
    ok(current[index] === name, `Migration ${index + 1} was ${name}, and is now ${current[index]}.`);
    const [was, is] = [home, CHECKOUT].map((folder) => readFileSync(join(folder, MIGRATIONS, name)));
    ok(was.equals(is), `${name} was edited. Put the change in a new migration.`);
  }
}

async function checkRelease(release: Release, scratch: string, postgresUrl: string): Promise<void> {
  console.log(`Release ${release.version}`);
  const home = await check('builds', () => buildOf(release));
  if (!home) return;
  await check('its migrations are unchanged', () => migrationsAreUnchanged(home));

  const samples = await samplesOf(home);
  console.log('Its embedded folder');
  await checkStore(samples, ['--data-dir', mkdtempSync(join(scratch, 'store-'))]);
  console.log('Its PostgreSQL store');
  await checkStore(samples, ['--database-url', await createDatabase(postgresUrl)]);
  // The first release had no tournaments.
  if (release === RELEASES[0]) return;
  const url = await createDatabase(postgresUrl);
  await check('finishes a tournament that it began, by its rules', () =>
    finishBegunTournament(samples, home, url, scratch),
  );
  if (release !== RELEASES.at(-1)) return;
  const botsUrl = await createDatabase(postgresUrl);
  await check('goes on with a battle against a bot', () => goOnAgainstBot(samples, home, botsUrl, scratch));
  const contestsUrl = await createDatabase(postgresUrl);
  await check('finishes its contests of bots', () => finishContestsOfBots(samples, contestsUrl, scratch));
  console.log('Its manual');
  await checkManual(home, mkdtempSync(join(scratch, 'manual-')));
}

const postgres = await startPostgres({ fsync: 'off' });
const scratch = mkdtempSync(join(tmpdir(), 'mtcg-releases-'));
try {
  for (const release of RELEASES) await checkRelease(release, scratch, postgres.url);
} finally {
  await postgres.remove();
  rmSync(scratch, { recursive: true, force: true });
}
reportTally('releases');
