import { type Call, type Connection, connected } from '../support/connection.js';
import { figure, type Row, table } from '../support/text.js';
import { battleRate, interleaved, median, ratio } from './compare.js';
import type { Population } from './fill.js';
import { ENTRANTS, type Entrant, type Lab, type Site, withSites } from './lab.js';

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
const NEXT = /\r\nlink: <([^>]+)>; rel="next"/i;

interface Read {
  call: Call;
  ms: number;
  next: string | undefined;
}

/** How the battle rate and the lists fare in a large store, against one a tenth of its size. */
export function scale(lab: Lab): Promise<string> {
  const entries = [TENTH, FULL].map((size): [Entrant, Population] => [
    { ...ENTRANTS.mtcg, name: `${figure(size.players)} players, ${figure(size.battles)} battles` },
    size,
  ]);
  return withSites(lab, entries, async (sites) => {
    const pages = [];
    for (const site of sites) {
      // The lists are read right after battles, with no vacuum between.
      await battleRate({ ...site, settle: async () => {} }, 1_000, 2);
      pages.push(await pageTimes(site));
      await site.settle();
    }
    const medians = await interleaved(lab, sites, (site) => battleRate(site, 1_000, lab.seconds));
    const rates: Row[] = medians.map(({ rate }, index) => [
      sites[index].name,
      rate,
      ratio(rate, medians[0].rate),
    ]);
    const [tenth, full] = pages;
    const lists = [...full].map(
      ([path, { count, medianMs, slowestMs, slowestOnceMs }]): Row => [
        `\`${path}\``,
        count,
        medianMs,
        ratio(medianMs, tenth.get(path).medianMs),
        slowestMs,
        slowestOnceMs,
      ],
    );
    const listsHead = [
      'List',
      'Pages',
      'Median ms',
      'Against a tenth',
      'Slowest page ms',
      'Slowest single read ms',
    ];
    return [
      [['Store', 'Battles a second', 'Ratio'], ...rates],
      [listsHead, ...lists],
    ]
      .map(table)
      .join('\n\n');
  });
}

/** Every page of each list, as the veteran sees it. */
function pageTimes(site: Site) {
  const [{ url, token }] = site.players(1);
  return connected(url, async (connection) => {
    const lists = new Map<string, Awaited<ReturnType<typeof summarise>>>();
    for (const list of LISTS) {
      const reads: Read[] = [];
      for (let path: string | undefined = list; path; path = reads.at(-1)?.next) {
        reads.push(await read(connection, { path, token }));
      }
      lists.set(list, await summarise(connection, reads));
    }
    return lists;
  });
}

async function read(connection: Connection, call: Call): Promise<Read> {
  const startMs = performance.now();
  const { status, head } = await connection.send(call);
  if (status !== 200) throw new Error(`GET ${call.path} gave ${status}.`);
  return { call, ms: performance.now() - startMs, next: NEXT.exec(head)?.[1] };
}

/** Reads the ten slowest pages five times more, which tells a slow page from a hiccup of the machine. */
async function summarise(connection: Connection, reads: readonly Read[]) {
  const slowest = reads.toSorted((one, other) => other.ms - one.ms).slice(0, 10);
  let slowestMs = 0;
  for (const { call } of slowest) {
    const times: number[] = [];
    while (times.length < 5) times.push((await read(connection, call)).ms);
    slowestMs = Math.max(slowestMs, median(times));
  }
  return {
    count: reads.length,
    medianMs: median(reads.map(({ ms }) => ms)),
    slowestMs,
    slowestOnceMs: slowest[0].ms,
  };
}
