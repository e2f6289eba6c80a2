import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Session } from '../../dist/db/backends/backend.js';
import type { Storage } from '../../dist/db/open.js';
import { buildOf, CHECKOUT, importFrom, RELEASES } from '../../scripts/releases/builds.js';
import { commandIn } from '../../scripts/support/commands.js';
import { createDatabase, dropDatabase, runSql } from '../../test/support/postgres.js';
import type { Player } from '../support/battling.js';
import { BLOTTO, randomPlan } from '../support/blotto.js';
import { RACE } from '../support/race.js';
import { fill, nameOf, type Population, secureTokenOf } from './fill.js';
import { BASELINE, type Program, SERVE, startProgram } from './programs.js';

export const SMALL: Population = { players: 1_000, packages: 4, battles: 0 };

/** The flags that make our server pair and log as the baseline does. */
const LIKE_BASELINE = [...SERVE, '--match-patience', '0', '--log-level', 'warn', '--max-waiting', '50000'];

export interface Entrant {
  name: string;
  args: readonly string[];
  /** The folder of its package, if that is not this checkout. */
  home?: string;
  servers?: number;
  embedded?: boolean;
  /** How its players differ from the usual, if at all. */
  habits?: Partial<Player>;
}

export const ENTRANTS = {
  baseline: { name: 'baseline', args: BASELINE },
  lean: { name: 'baseline, fewest statements', args: [...BASELINE, '--lean'] },
  mtcg: { name: 'mtcg', args: LIKE_BASELINE },
  defaults: { name: 'mtcg, default flags', args: SERVE },
  secure: { name: 'mtcg, secure tokens', args: [...LIKE_BASELINE, '--tokens', 'secure'] },
  keys: { name: 'mtcg, with keys', args: LIKE_BASELINE, habits: { sendsKeys: true } },
  allowance: {
    name: 'mtcg, --rated-per-pair',
    args: [...LIKE_BASELINE, '--rated-per-pair', '1000000'],
  },
  blotto: {
    name: 'mtcg, Blotto',
    args: [...LIKE_BASELINE, '--plugin', BLOTTO],
    habits: { game: { name: 'blotto', entry: randomPlan } },
  },
  two: { name: 'mtcg, two servers', args: LIKE_BASELINE, servers: 2 },
  embedded: { name: 'mtcg, embedded store', args: LIKE_BASELINE, embedded: true },
} satisfies Record<string, Entrant>;

export const LATEST = RELEASES[RELEASES.length - 1];

/** The same flags for the latest release, which is built on first use. */
export function released(entrant: Entrant): Entrant {
  const home = buildOf(LATEST);
  return { ...entrant, name: LATEST.version, home, args: [commandIn(home), ...entrant.args.slice(1)] };
}

/** For the benchmarks of games with moves. */
export const RACING: Entrant = { name: 'mtcg', args: [...LIKE_BASELINE, '--plugin', RACE] };

export const STORES = { postgres: 'PostgreSQL', embedded: 'embedded' };
export type StoreName = keyof typeof STORES;

/** A server with default flags on each of the stores. */
export function entrantsOn(stores: readonly StoreName[]): Entrant[] {
  return stores.map((store) => ({ name: STORES[store], args: SERVE, embedded: store === 'embedded' }));
}

/** A running entrant, with a store of its own. */
export interface Site {
  name: string;
  programs: Program[];
  storage: Storage;
  /** `count` players, spread evenly over the store and over the servers. */
  players(count: number): Player[];
  /** Clears up after a run, so that PostgreSQL does not do it in the next entrant's time. */
  settle(): Promise<void>;
}

export interface Lab {
  postgresUrl: string;
  rounds: number;
  seconds: number;
}

/**
 * Starts each entrant on a fresh store, and runs `work`. Afterwards each store must pass the audit and
 * hold exactly the battles that its players were told of, so that fast cannot mean wrong.
 */
export async function withSites<T>(
  lab: Lab,
  [entry, ...others]: readonly (readonly [Entrant, Population])[],
  work: (sites: Site[]) => Promise<T>,
): Promise<T> {
  if (!entry) return work([]);
  const [entrant, population] = entry;
  const storage: Storage = entrant.embedded
    ? { dataDir: mkdtempSync(join(tmpdir(), 'mtcg-bench-')) }
    : { databaseUrl: await createDatabase(lab.postgresUrl) };
  const env =
    'dataDir' in storage ? { MTCG_DATA_DIR: storage.dataDir } : { DATABASE_URL: storage.databaseUrl };
  const programs: Program[] = [];
  const handedOut: Player[] = [];
  const stopAll = () => Promise.all(programs.map((program) => program.stop()));

  function players(count: number): Player[] {
    const made = Array.from({ length: count }, (_, index) => {
      const id = 1 + index * Math.floor(population.players / count);
      const token = entrant.args.includes('secure') ? secureTokenOf(id) : `${nameOf(id)}-mtcgToken`;
      return {
        name: nameOf(id),
        token,
        url: programs[index % programs.length].url,
        battles: 0,
        ...entrant.habits,
      };
    });
    handedOut.push(...made);
    return made;
  }

  async function settle(): Promise<void> {
    if ('databaseUrl' in storage) await runSql(storage.databaseUrl, 'vacuum');
  }

  try {
    await inStore(entrant, storage, (sql) => fill(sql, population));
    await settle();
    while (programs.length < (entrant.servers ?? 1)) programs.push(await startProgram(entrant.args, env));
    const site = { name: entrant.name, programs, storage, players, settle };
    const result = await withSites(lab, others, (sites) => work([site, ...sites]));
    await stopAll();
    const answered = handedOut.reduce((sum, { battles }) => sum + battles, 0) / 2;
    await inStore(entrant, storage, (sql) => verify(sql, entrant, population.battles + answered));
    return result;
  } finally {
    await stopAll();
    if ('dataDir' in storage) rmSync(storage.dataDir, { recursive: true });
    else await dropDatabase(lab.postgresUrl, storage.databaseUrl);
  }
}

async function inStore(
  { home = CHECKOUT }: Entrant,
  storage: Storage,
  work: (sql: Session) => Promise<void>,
): Promise<void> {
  const { openDatabase } = await importFrom(home, 'dist/db/open.js');
  const db = await openDatabase(storage);
  await db.maintenance('write', work).finally(() => db.backend.close());
}

async function verify(sql: Session, { name, home = CHECKOUT }: Entrant, battles: number): Promise<void> {
  const { audit } = await importFrom(home, 'dist/db/admin/audit.js');
  const [{ count }] = await sql.query<{ count: number }>(
    'select count(*) from battles where tournament_id is null and practice_seat is null',
  );
  if (count !== battles) throw new Error(`${name} stored ${count} battles, and should have ${battles}.`);
  const breach = (await audit(sql)).find(({ breaches }) => breaches > 0);
  if (breach) throw new Error(`${name} fails the audit: ${breach.examples[0]}`);
}
