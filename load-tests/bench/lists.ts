import { fileURLToPath } from 'node:url';
import { connected } from '../support/connection.js';
import { type Row, table } from '../support/text.js';
import { interleaved } from './compare.js';
import { entrantsOn, type Lab, type Site, type StoreName, withSites } from './lab.js';
import { againstTwins, withTwins } from './released.js';
import { wrk } from './wrk.js';

export const LISTS = [
  '/stats',
  '/scoreboard',
  '/scoreboard?around=me',
  '/battles',
  '/transactions',
  '/tradings',
];

/** Enough battles that every player's history fills a page. */
const POPULATION = { players: 1_000, packages: 4, battles: 80_000 };
const CONNECTIONS = 32;
const SCRIPT = fileURLToPath(new URL('tokens.lua', import.meta.url));

/** Whole pages of each list, under wrk. Each request is another player's, so only public pages are ever equal. */
export async function lists(lab: Lab & { stores: StoreName[]; lists: string[] }): Promise<string> {
  const rows: Row[] = [['Server', 'Route', 'Answers a second']];
  for (const entrant of entrantsOn(lab.stores)) {
    const entries = withTwins(lab, [entrant]).map((twin) => [twin, POPULATION] as const);
    await withSites(lab, entries, async (sites) => {
      for (const path of lab.lists) {
        if (new Set(await Promise.all(sites.map((site) => sampleOf(site, path)))).size > 1)
          throw new Error(`The servers disagree on ${path}.`);
        for (const site of sites) await readRate(site, path, 1);
        const medians = await interleaved(lab, sites, (site) => readRate(site, path, lab.seconds));
        rows.push(...medians.map(({ rate }, index) => [sites[index].name, `\`${path}\``, rate]));
      }
    });
  }
  return table(againstTwins(lab, 'Answers a second', rows));
}

function readRate(site: Site, path: string, seconds: number) {
  const players = site.players(POPULATION.players);
  return wrk(
    CONNECTIONS,
    seconds,
    '-s',
    SCRIPT,
    players[0].url + path,
    '--',
    ...players.map(({ token }) => token),
  );
}

/** One player's answer, without the keys that the release lacks and the time at which the store was filled. */
async function sampleOf(site: Site, path: string): Promise<string> {
  const [, { url, token }] = site.players(2);
  const answer = await connected(url, (connection) => connection.json({ path, token }));
  return JSON.stringify(answer, (key, value) =>
    ['Provisional', 'Rated', 'At'].includes(key) ? undefined : value,
  );
}
