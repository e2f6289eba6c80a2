import { type Call, type Connection, connected } from '../support/connection.js';
import { figure, type Row, table } from '../support/text.js';
import { battleRate, interleaved, median, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, STORES, type StoreName, withSites } from './lab.js';

const SIZES = [10_000, 100_000];
const READERS = 100;
const AROUND_ME = '/scoreboard?around=me';

/** What a scoreboard costs to load and to keep, and what a rank costs right after battles, for two numbers of players. */
export async function scoreboards(lab: Lab & { stores: StoreName[] }): Promise<string> {
  const rows: Row[] = [
    [
      'Store',
      'Players',
      'First read ms',
      'Slowest other answer ms',
      'Heap MB',
      'With both orders',
      'Around me ms',
      'Ratio',
    ],
  ];
  for (const store of lab.stores) {
    const entrant = { ...ENTRANTS.mtcg, embedded: store === 'embedded' };
    await withSites(
      lab,
      SIZES.map((players) => [entrant, { players, packages: 1, battles: players }]),
      async (sites) => {
        const loads = [];
        for (const site of sites) loads.push(await load(site));
        const medians = await interleaved(lab, sites, (site) => ranksAfterBattles(site, lab.seconds));
        for (const [index, { ms }] of medians.entries())
          rows.push([STORES[store], figure(SIZES[index]), ...loads[index], ms, ratio(ms, medians[0].ms)]);
      },
    );
  }
  return table(rows);
}

/** Reads a board for the first time, while another client asks for stats without a pause. */
async function load(site: Site): Promise<number[]> {
  const [{ url, token }] = site.players(1);
  const heapMb = async () => (await site.programs[0].memory()).heapUsed / 1e6;
  const timeOnce = (path: string) => connected(url, (connection) => timed(connection, { path, token }));
  await timeOnce('/stats');
  const beforeMb = await heapMb();

  let [isLoading, slowestMs] = [true, 0];
  const [firstMs] = await Promise.all([
    timeOnce(AROUND_ME).finally(() => {
      isLoading = false;
    }),
    connected(url, async (connection) => {
      while (isLoading) slowestMs = Math.max(slowestMs, await timed(connection, { path: '/stats', token }));
    }),
  ]);
  const loadedMb = await heapMb();
  await timeOnce(`${AROUND_ME}&by=rating`);
  return [firstMs, slowestMs, loadedMb - beforeMb, (await heapMb()) - beforeMb];
}

/** No vacuum comes between the battles and the reads. */
async function ranksAfterBattles(site: Site, seconds: number) {
  await battleRate({ ...site, settle: async () => {} }, 1_000, seconds);
  const players = site.players(READERS);
  const times: number[] = [];
  await connected(players[0].url, async (connection) => {
    for (const { token } of players) times.push(await timed(connection, { path: AROUND_ME, token }));
  });
  await site.settle();
  return { ms: median(times) };
}

async function timed(connection: Connection, call: Call): Promise<number> {
  const startMs = performance.now();
  await connection.json(call);
  return performance.now() - startMs;
}
