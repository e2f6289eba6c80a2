import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createDatabase, dropDatabase, runSql } from '../../test/support/postgres.js';
import { run } from '../../test/support/processes.js';
import { inPairs, meet, play, withClients } from '../support/moving.js';
import { RACE_MOVES } from '../support/race.js';
import { type Row, table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import { type Lab, RACING, type Site, SMALL, withSites } from './lab.js';
import { startProgram } from './programs.js';

const FOLDER = fileURLToPath(new URL('peer/', import.meta.url));
/** A run that takes longer evens out its own noise, and is made once. */
const LONG_RUN_SECONDS = 20;
const LAST_WRITES_MS = 30_000;

const NOTE = `Whole battles of ${RACE_MOVES} moves, by the same rules, from their start to their end.
mtcg commits every move before anyone sees it, and keeps clocks and ratings.
boardgame.io in memory stores nothing: a restart loses every battle.
On PostgreSQL it shows a move first and writes it afterwards.`;

interface Options extends Lab {
  battles: number[];
}

/** Keeps `atOnce` battles going, starts no more after `seconds`, and plays them all to their end. */
type Contender = (atOnce: number, seconds: number) => Promise<{ battles: number; seconds: number }>;

/** Moves a second, beside boardgame.io. */
export async function peer(lab: Options): Promise<string> {
  await install();
  return withSites(lab, [[RACING, SMALL]], ([site]) =>
    withPeer(undefined, (inMemory) =>
      withPeer(lab.postgresUrl, (stored) => compare(lab, [racesOn(site), inMemory, stored])),
    ),
  );
}

async function compare(lab: Options, contenders: Contender[]): Promise<string> {
  // One battle warms the code that runs once a batch, and many the rest.
  for (const contender of contenders) for (const atOnce of [1, 8]) await contender(atOnce, 2);
  const rows: Row[] = [
    [
      'Battles at once',
      'mtcg, moves a second',
      'boardgame.io in memory',
      'mtcg to it',
      'boardgame.io on PostgreSQL',
      'mtcg to it',
    ],
  ];
  for (const atOnce of lab.battles) {
    const longRuns = new Map<Contender, { rate: number }>();
    async function measure(contender: Contender) {
      const { battles, seconds } = await contender(atOnce, lab.seconds);
      const figures = { rate: (battles * RACE_MOVES) / seconds };
      if (seconds > lab.seconds + LONG_RUN_SECONDS) longRuns.set(contender, figures);
      return figures;
    }
    const [own, ...others] = await interleaved(
      lab,
      contenders,
      async (one) => longRuns.get(one) ?? measure(one),
    );
    rows.push([atOnce, own.rate, ...others.flatMap(({ rate }) => [rate, ratio(own.rate, rate)])]);
  }
  return `${table(rows)}\n\n${NOTE}`;
}

/** The peer is no dependency of mtcg's, so it is fetched when it is first needed. */
async function install(): Promise<void> {
  if (existsSync(`${FOLDER}node_modules/.package-lock.json`)) return;
  const { code, stderr } = await run('npm', ['ci', '--ignore-scripts', '--no-audit'], { cwd: FOLDER });
  if (code !== 0) throw new Error(`npm ci failed in ${FOLDER}: ${stderr}`);
}

export function racesOn(site: Site): Contender {
  return async (atOnce, seconds) => {
    const result = await withClients(site.players(2 * atOnce), async (clients) => {
      const startMs = performance.now();
      const elapsed = () => (performance.now() - startMs) / 1000;
      const battles = await inPairs(
        clients,
        () => elapsed() < seconds,
        async (client) => {
          const last = await play(client, await meet(client, 'race'));
          if (last.Number !== RACE_MOVES + 1 || last.Result?.Reason !== 'rules')
            throw new Error(`A battle ended as ${JSON.stringify(last)}`);
        },
      );
      return { battles, seconds: elapsed() };
    });
    await site.settle();
    return result;
  };
}

async function withPeer<T>(
  postgresUrl: string | undefined,
  work: (contender: Contender) => Promise<T>,
): Promise<T> {
  const { playBattles } = await import('./peer/client.js');
  const databaseUrl = postgresUrl && (await createDatabase(postgresUrl));
  const program = await startProgram([`${FOLDER}server.js`], {
    NODE_ENV: 'production',
    DATABASE_URL: databaseUrl,
  });
  let played = 0;
  try {
    return await work(async (atOnce, seconds) => {
      const result = await playBattles(program.url, atOnce, seconds);
      played += result.battles;
      if (databaseUrl) await awaitStored(databaseUrl, played);
      return result;
    });
  } finally {
    await program.stop();
    if (databaseUrl) await dropDatabase(postgresUrl, databaseUrl);
  }
}

/** Its last writes come after its last answers, and must not fall into the next contender's time. */
async function awaitStored(databaseUrl: string, battles: number): Promise<void> {
  const counting = `select count(*)::int from public."Games" where (state -> 'G' ->> 'made')::int = $1`;
  for (const endMs = Date.now() + LAST_WRITES_MS; ; await sleep(50)) {
    const [{ count }] = await runSql(databaseUrl, counting, [RACE_MOVES]);
    if (count === battles) return void (await runSql(databaseUrl, 'vacuum'));
    if (Date.now() > endMs)
      throw new Error(`boardgame.io stored ${count} whole battles, and should have ${battles}.`);
  }
}
