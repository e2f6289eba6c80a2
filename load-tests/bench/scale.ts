import type { Player } from '../support/battling.js';
import { type Connection, connected } from '../support/connection.js';
import { figure, type Row, table } from '../support/text.js';
import { battleRate, interleaved, median, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, withSites } from './lab.js';

const TENTH = { players: 10_000, packages: 1, battles: 100_000 };
const FULL = { players: 100_000, packages: 1, battles: 1_000_000 };

const LISTS = [
  '/scoreboard',
  '/scoreboard?by=rating',
  '/scoreboard?game=war',
  '/tradings',
  '/transactions',
  '/battles',
];
const AROUND_ME = ['/scoreboard?around=me', '/scoreboard?around=me&by=rating'];
const NEXT = /\r\nlink: <([^>]+)>/i;

/** How the battle rate and the lists fare in a large store, against one a tenth of its size. */
export function scale(lab: Lab): Promise<string> {
  const sizes = [TENTH, FULL];
  return withSites(
    lab,
    sizes.map((size) => [ENTRANTS.mtcg, size]),
    async (sites) => {
      const pages = [];
      for (const site of sites) pages.push(await pageTimes(site));
      for (const site of sites) await battleRate(site, 1_000, 2);
      const medians = await interleaved(lab, sites, (site) => battleRate(site, 1_000, lab.seconds));
      const rates: Row[] = medians.map(({ rate }, index) => [
        `${figure(sizes[index].players)} players, ${figure(sizes[index].battles)} battles`,
        rate,
        ratio(rate, medians[0].rate),
      ]);
      const lists: Row[] = [...pages[1]].map(([path, times]) => [
        `\`${path}\``,
        times.length,
        median(times),
        ratio(median(times), median(pages[0].get(path))),
        Math.max(...times),
      ]);
      return `${table([['Store', 'Battles a second', 'Ratio'], ...rates])}\n\n${table([['List', 'Pages', 'Median ms', 'Against a tenth', 'Slowest ms'], ...lists])}`;
    },
  );
}

/** Every page of each list, as the veteran sees it, and `around=me` for 100 players. */
function pageTimes(site: Site): Promise<Map<string, number[]>> {
  const players = site.players(100);
  return connected(players[0].url, async (connection) => {
    const times = new Map<string, number[]>();
    for (const list of LISTS) {
      const ofList: number[] = [];
      for (let path: string | undefined = list; path; )
        path = await timePage(connection, path, players[0], ofList);
      times.set(list, ofList);
    }
    for (const path of AROUND_ME) {
      const ofPath: number[] = [];
      for (const player of players) await timePage(connection, path, player, ofPath);
      times.set(path, ofPath);
    }
    return times;
  });
}

/** Returns the path of the next page. */
async function timePage(connection: Connection, path: string, { token }: Player, times: number[]) {
  const startMs = performance.now();
  const { status, head } = await connection.send({ path, token });
  times.push(performance.now() - startMs);
  if (status !== 200) throw new Error(`GET ${path} gave ${status}.`);
  return NEXT.exec(head)?.[1];
}
