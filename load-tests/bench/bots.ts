import { readFileSync } from 'node:fs';
import { connect4 } from '../../dist/games/connect4.js';
import { seededRoll } from '../../dist/games/random.js';
import { packageFile } from '../../dist/lib/package-file.js';
import { CHANGES_ARGUMENTS, UNRULY } from '../../test/bots/unruly.js';
import { type Row, table } from '../support/text.js';
import { battleRate, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';
import { ADMIN, json, p99During, registerAdmin, secondsToPlay } from './organiser.js';

const FIELD = 30;
const MATCHES = (FIELD * (FIELD - 1)) / 2;
const UNRULY_BATTLES = 2_000;

const exampleBot = (name: string) => readFileSync(packageFile(`examples/bots/${name}.js`), 'utf8');

/** Each with its bots, who repeat until there are 30, and its battles in a match. */
const FIELDS: Record<string, [string[], number]> = {
  random: [['random'], 4],
  'random and look-ahead': [['random', 'look-ahead'], 2],
  'the same, and one alpha-beta': [['alpha-beta', ...Array(15).fill(['random', 'look-ahead']).flat()], 1],
};

/** Round robins of example bots on one thread, beside the same bots without a sandbox or a store. */
export function bots(lab: Lab): Promise<string> {
  return withSites(lab, [[ENTRANTS.mtcg, SMALL]], async ([site]) => {
    await registerAdmin(site);
    const usual = await battleRate(site, 2, lab.seconds);
    await secondsToPlay(site, await open(site, Array(FIELD).fill(exampleBot('random')), 1));
    const rows: Row[] = [
      [`${FIELD} bots`, 'Battles a second', 'Bare in Node', 'Ratio', "The queue's p99 ms", 'Its usual'],
    ];
    for (const [title, [names, battles]] of Object.entries(FIELDS)) {
      const sources = Array.from({ length: FIELD }, (_, index) => exampleBot(names[index % names.length]));
      const rate = (MATCHES * battles) / (await secondsToPlay(site, await open(site, sources, battles)));
      // Outside the sandbox there is no fuel for a search to stop by.
      const bare = names.includes('alpha-beta') ? undefined : await bareRate(sources, battles);
      const p99Ms = await p99During(site, await open(site, sources, battles));
      rows.push([title, rate, bare ?? '', bare ? ratio(rate, bare) : '', p99Ms, usual.p99Ms]);
    }
    return table(rows);
  });
}

/** The server's memory and the queue's p99, through many battles that bots lose by misbehaving. */
export function unruly(lab: Lab): Promise<string> {
  return withSites(lab, [[ENTRANTS.mtcg, SMALL]], async ([site]) => {
    await registerAdmin(site);
    const all = [...Object.values(UNRULY), { source: CHANGES_ARGUMENTS }] as {
      source: string;
      slow?: boolean;
    }[];
    const sourcesOf = (isSlow: boolean) =>
      all.filter(({ slow = false }) => slow === isSlow).map(({ source }) => source);
    const usual = await battleRate(site, 2, lab.seconds);
    const rows: Row[] = [['Forfeits so far', 'Resident MB', "The queue's p99 ms", 'Its usual']];
    for (let forfeits = 0; forfeits < UNRULY_BATTLES; ) {
      let p99Ms = 0;
      for (const isSlow of [false, true]) {
        const path = await open(site, [exampleBot('random'), ...sourcesOf(isSlow)], 1);
        p99Ms = Math.max(p99Ms, await p99During(site, path));
        const { Played, Standings } = await json(site, { path: `${path}/record` });
        if (Standings[0].Losses > 0 || Played.some(({ Reason }: { Reason: string }) => Reason !== 'forfeit'))
          throw new Error(`Not every unruly bot forfeited in ${path}.`);
        forfeits += Played.length;
      }
      rows.push([forfeits, (await site.programs[0].memory()).rss / 1e6, p99Ms, usual.p99Ms]);
    }
    return table(rows);
  });
}

async function open(site: Site, sources: readonly string[], Battles: number): Promise<string> {
  const body = { Name: 'Benchmark', Format: 'round-robin', Game: 'connect4', Battles };
  const path = `/tournaments/${(await json(site, { method: 'POST', path: '/tournaments', token: ADMIN, body })).Id}`;
  for (const [index, { token }] of site.players(sources.length).entries())
    await json(site, { method: 'PUT', path: `${path}/bot`, token, body: Buffer.from(sources[index]) });
  return path;
}

async function bareRate(sources: readonly string[], battles: number): Promise<number> {
  const modules = await Promise.all(
    sources.map((source) => import(`data:text/javascript,${encodeURIComponent(source)}`)),
  );
  const pairs = modules.flatMap((one, index) => modules.slice(0, index).map((other) => [one, other]));
  const roll = seededRoll('1');
  const startMs = performance.now();
  for (const pair of Array(battles).fill(pairs).flat()) {
    for (let position = connect4.start([{}, {}], '1'); position.toMove !== null; ) {
      const seat = position.toMove;
      const { view, moves } = connect4.sight(position, seat);
      const move = pair[seat].default({ view: JSON.parse(view), moves: JSON.parse(moves), seat, roll });
      const step = connect4.apply(position, JSON.stringify(move), '1');
      if ('refusal' in step) throw new Error(step.refusal);
      position = step.position;
    }
  }
  return (pairs.length * battles) / ((performance.now() - startMs) / 1000);
}
