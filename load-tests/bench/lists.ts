import { fileURLToPath } from 'node:url';
import { type Row, table } from '../support/text.js';
import { interleaved } from './compare.js';
import { entrantsOn, type Lab, type Site, type StoreName, withSites } from './lab.js';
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
    await withSites(lab, [[entrant, POPULATION]], async (sites) => {
      for (const path of lab.lists) {
        for (const site of sites) await readRate(site, path, 1);
        const medians = await interleaved(lab, sites, (site) => readRate(site, path, lab.seconds));
        rows.push(...medians.map(({ rate }, index) => [sites[index].name, `\`${path}\``, rate]));
      }
    });
  }
  return table(rows);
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
