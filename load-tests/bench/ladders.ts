import { readFileSync } from 'node:fs';
import { randomPlan } from '../support/blotto.js';
import { type Call, connected } from '../support/connection.js';
import { type Row, table } from '../support/text.js';
import { interleaved, median, ratio } from './compare.js';
import { ENTRANTS, entrantsOn, type Lab, type Site, type StoreName, withSites } from './lab.js';

const [SMALL, LARGE] = [100, 1_000];
const POPULATION = { players: LARGE, packages: 1, battles: 0 };
const [ENTRIES_A_ROUND, PAGE_READS] = [10, 30];
const ADMIN = 'admin-mtcgToken';

interface Ladder {
  path: string;
  tokens: string[];
}

/** Blotto ladders of two sizes: how long a new entry waits for its rank, and what reading them costs. */
export async function ladders(lab: Lab & { stores: StoreName[]; plans?: string }): Promise<string> {
  const nextPlan = lab.plans ? plansIn(lab.plans) : randomPlan;
  const tables: string[] = [];
  for (const usual of entrantsOn(lab.stores)) {
    const entrant = { ...usual, args: ENTRANTS.blotto.args };
    tables.push(
      await withSites(lab, [[entrant, POPULATION]], async ([site]) =>
        table(await rowsOf(lab, site, nextPlan)),
      ),
    );
  }
  return tables.join('\n\n');
}

/** Gives the lines of ten numbers in turn, again and again. */
function plansIn(file: string): () => number[] {
  const lines = readFileSync(file, 'utf8').match(/^\d+(,\d+){9}(?=\r?$)/gm);
  if (!lines) throw new Error(`${file} has no line of ten numbers between commas.`);
  let next = 0;
  return () => lines[next++ % lines.length].split(',').map(Number);
}

async function rowsOf(lab: Lab, site: Site, nextPlan: () => number[]): Promise<Row[]> {
  const body = { Username: 'admin', Password: 'for the benchmark' };
  await timed(site, [{ method: 'POST', path: '/users', body }]);
  const sizes = [await filledLadder(site, LARGE, nextPlan), await filledLadder(site, SMALL, nextPlan)];
  const read = (pageOf: (ladder: Ladder) => string) => (ladder: Ladder) =>
    medianMs(PAGE_READS, () => timed(site, [{ path: `${ladder.path}/${pageOf(ladder)}` }]));
  let sent = 0;
  const measures = {
    'from sending an entry to its rank': ({ path, tokens }: Ladder) =>
      medianMs(ENTRIES_A_ROUND, () => timeToRank(site, path, tokens[sent++ % tokens.length], nextPlan())),
    'for a page of standings': read(() => 'standings'),
    'for the last page of matches': read(
      ({ tokens: { length } }) => `matches?cursor=${(length * (length - 1)) / 2 - 100}`,
    ),
    "for a page of one player's matches": read(() => 'matches?player=player1'),
  };
  const rows: Row[] = [[`Ladder, ${site.name}`, `${LARGE} players`, `${SMALL} players`, 'Ratio']];
  for (const [what, measure] of Object.entries(measures)) {
    const [large, small] = await interleaved(lab, sizes, measure);
    rows.push([`Ms ${what}`, large.ms, small.ms, ratio(large.ms, small.ms)]);
  }
  return rows;
}

/** One player after another, each once the last is ranked. */
export async function filledLadder(site: Site, count: number, nextPlan: () => number[]): Promise<Ladder> {
  const body = { Id: `of${count}`, Name: 'Benchmark', Format: 'swiss', Game: 'blotto', Ladder: true };
  await timed(site, [{ method: 'POST', path: '/tournaments', token: ADMIN, body }]);
  const [path, tokens] = [`/tournaments/${body.Id}`, site.players(count).map(({ token }) => token)];
  for (const token of tokens) await timeToRank(site, path, token, nextPlan());
  await site.settle();
  return { path, tokens };
}

export async function timeToRank(site: Site, path: string, token: string, Entry: number[]) {
  const result = await timed(site, [
    { method: 'PUT', path: `${path}/entry`, token, body: { Entry } },
    { path: `${path}/entry?wait=60`, token },
  ]);
  if (result.last.Pending || !result.last.Standing) throw new Error('An entry has got no rank.');
  return result;
}

function timed({ programs }: Site, calls: Call[]) {
  return connected(programs[0].url, async (connection) => {
    const startMs = performance.now();
    const answers = [];
    for (const call of calls) answers.push(await connection.json(call));
    return { ms: performance.now() - startMs, last: answers.at(-1) };
  });
}

async function medianMs(count: number, measure: () => Promise<{ ms: number }>) {
  const times: number[] = [];
  while (times.length < count) times.push((await measure()).ms);
  return { ms: median(times) };
}
