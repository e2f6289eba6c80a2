import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createDatabase, dropDatabase } from '../../test/support/postgres.js';
import { type Row, table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import type { Lab } from './lab.js';
import { SERVE, startProgram } from './programs.js';

/** For the compiler's threads to finish, and give their memory back. */
const SETTLING_MS = 3_000;

/** How long a server with default flags takes to listen, and what it then keeps resident. */
export async function starts(lab: Lab): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'mtcg-bench-'));
  const databaseUrl = await createDatabase(lab.postgresUrl);
  let folder = '';
  const stores: Record<string, () => string[]> = {
    'a new folder': () => {
      folder = mkdtempSync(join(scratch, 'data-'));
      return ['--data-dir', folder];
    },
    'that folder again': () => ['--data-dir', folder],
    '--ephemeral': () => ['--ephemeral'],
    PostgreSQL: () => ['--database-url', databaseUrl],
  };
  try {
    const medians = await interleaved(lab, Object.values(stores), (flags) => start(flags()));
    const rows: Row[] = Object.keys(stores).map((name, index) => {
      const { seconds, megabytes } = medians[index];
      return [name, seconds, megabytes, ratio(megabytes, medians[1].megabytes)];
    });
    return table([['Store', 'Seconds to listen', 'Resident MB', 'Ratio'], ...rows]);
  } finally {
    rmSync(scratch, { recursive: true });
    await dropDatabase(lab.postgresUrl, databaseUrl);
  }
}

async function start(flags: string[]) {
  const startMs = performance.now();
  const program = await startProgram([...SERVE, ...flags]);
  const seconds = (performance.now() - startMs) / 1000;
  try {
    await sleep(SETTLING_MS);
    return { seconds, megabytes: (await program.memory()).rss / 1e6 };
  } finally {
    await program.stop();
  }
}
