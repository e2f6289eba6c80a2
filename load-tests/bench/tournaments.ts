import { setTimeout as sleep } from 'node:timers/promises';
import { randomPlan } from '../support/blotto.js';
import { connected } from '../support/connection.js';
import { type Row, table } from '../support/text.js';
import { battleRate, interleaved, median, ratio } from './compare.js';
import { ENTRANTS, entrantsOn, type Lab, type Site, type StoreName, withSites } from './lab.js';
import { ADMIN, during, json, p99During, registerAdmin, secondsToPlay } from './organiser.js';

const POPULATION = { players: 4_096, packages: 1, battles: 0 };
const [SMALL, MEDIUM, LARGE] = [110, 430, 1_349];
const PAGE_READS = 30;
const ENTERING_AT_ONCE = 4;

/** Blotto tournaments beside the queue of the same server: their speed, their cost to others, memory and pages. */
export async function tournaments(lab: Lab & { stores: StoreName[] }): Promise<string> {
  const tables: string[] = [];
  for (const usual of entrantsOn(lab.stores)) {
    const entrant = { ...usual, args: ENTRANTS.blotto.args };
    tables.push(
      await withSites(lab, [[entrant, POPULATION]], async ([site]) => table(await rowsOf(lab, site))),
    );
  }
  return tables.join('\n\n');
}

async function rowsOf(lab: Lab, site: Site): Promise<Row[]> {
  await registerAdmin(site);
  await battleRate(site, 64, lab.seconds);
  const [crowd, two] = await interleaved(lab, [1_000, 2], (players) =>
    battleRate(site, players, lab.seconds),
  );

  const small = await openBlotto(site, 'round-robin', SMALL);
  await secondsToPlay(site, small);
  const large = await openBlotto(site, 'round-robin', LARGE);
  const rate = (LARGE * (LARGE - 1)) / 2 / (await secondsToPlay(site, large));
  const p99Ms = await p99During(site, await openBlotto(site, 'round-robin', LARGE));
  const heapMb = [await peakHeapDuring(site, MEDIUM), await peakHeapDuring(site, LARGE)];
  const swissSeconds = await secondsToPlay(site, await openBlotto(site, 'swiss', POPULATION.players));

  const compared = (what: string, value: number, base: number): Row => [
    what,
    value,
    base,
    ratio(value, base),
  ];
  const pages = {
    'a page of standings': () => 'standings',
    'the last page of matches': (players: number) => `matches?cursor=${(players * (players - 1)) / 2 - 100}`,
    "a page of one player's matches": () => 'matches?player=player1',
  };
  const pageRows: Row[] = [];
  for (const [what, pageOf] of Object.entries(pages)) {
    const [inLarge, inSmall] = await interleaved(
      lab,
      [`${large}/${pageOf(LARGE)}`, `${small}/${pageOf(SMALL)}`],
      (path) => pageTime(site, path),
    );
    pageRows.push(compared(`Ms for ${what}, beside ${SMALL} players`, inLarge.ms, inSmall.ms));
  }
  return [
    [`Round robin of ${LARGE}, ${site.name}`, 'Measured', 'Beside', 'Ratio'],
    compared('Battles a second, beside the queue at 1,000 players', rate, crowd.rate),
    compared('p99 ms of two queue players, beside their usual', p99Ms, two.p99Ms),
    compared('Most MB on the main heap, beside a tenth of the matches', heapMb[1].heap, heapMb[0].heap),
    compared('Most MB resident, the same', heapMb[1].resident, heapMb[0].resident),
    ...pageRows,
    [`Seconds for a Swiss of ${POPULATION.players}`, swissSeconds, '', ''],
  ];
}

/** Returns its path, once its players have entered. */
export async function openBlotto(site: Site, Format: string, count: number): Promise<string> {
  const body = { Name: 'Benchmark', Format, Game: 'blotto' };
  const path = `/tournaments/${(await json(site, { method: 'POST', path: '/tournaments', token: ADMIN, body })).Id}`;
  const players = site.players(count);
  const enter = () =>
    connected(site.programs[0].url, async (connection) => {
      for (let player = players.pop(); player; player = players.pop()) {
        await connection.json({
          method: 'PUT',
          path: `${path}/entry`,
          token: player.token,
          body: { Entry: randomPlan() },
        });
      }
    });
  await Promise.all(Array.from({ length: ENTERING_AT_ONCE }, enter));
  return path;
}

/** Each sample follows a garbage collection. */
async function peakHeapDuring(site: Site, players: number) {
  const peak = { heap: 0, resident: 0 };
  await during(site, await openBlotto(site, 'round-robin', players), async () => {
    await sleep(250);
    const { heapUsed, arrayBuffers, rss } = await site.programs[0].memory();
    peak.heap = Math.max(peak.heap, (heapUsed + arrayBuffers) / 1e6);
    peak.resident = Math.max(peak.resident, rss / 1e6);
  });
  return peak;
}

function pageTime({ programs }: Site, path: string) {
  return connected(programs[0].url, async (connection) => {
    const times: number[] = [];
    while (times.length < PAGE_READS) {
      const startMs = performance.now();
      if ((await connection.json({ path })).length !== 100) throw new Error(`${path} is not a full page.`);
      times.push(performance.now() - startMs);
    }
    return { ms: median(times) };
  });
}
