import { everyoneLoops } from '../support/battling.js';
import { connected } from '../support/connection.js';
import { unexpected } from '../support/recorder.js';
import { table } from '../support/text.js';
import { interleaved, measured, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';

const CONNECTIONS = 64;

/** `GET /cards` with stacks of 20. Each request is another of the store's 1,000 players'. */
export function cards(lab: Lab): Promise<string> {
  const entrants = [ENTRANTS.baseline, ENTRANTS.mtcg, ENTRANTS.defaults, ENTRANTS.secure];
  return withSites(
    lab,
    entrants.map((entrant) => [entrant, SMALL]),
    async (sites) => {
      const stacks = await Promise.all(sites.map(firstStack));
      if (new Set(stacks).size > 1) throw new Error('The servers disagree on a stack.');
      const medians = await interleaved(lab, sites, (site) => readRate(site, lab.seconds));
      const rows = [
        ['Server', 'Reads a second', 'Ratio', 'p50 ms', 'p99 ms'],
        ...medians.map(({ perSecond, p50Ms, p99Ms }, index) => [
          sites[index].name,
          perSecond,
          ratio(perSecond, medians[0].perSecond),
          p50Ms,
          p99Ms,
        ]),
      ];
      return table(rows);
    },
  );
}

async function firstStack(site: Site): Promise<string> {
  const [{ url, token }] = site.players(1);
  return JSON.stringify(await connected(url, (connection) => connection.json({ path: '/cards', token })));
}

async function readRate(site: Site, seconds: number) {
  const everyone = site.players(SMALL.players);
  let turn = 0;
  const [{ perSecond, p50Ms, p99Ms }] = await measured(site, seconds, (recorder) =>
    everyoneLoops(recorder, everyone.slice(0, CONNECTIONS), (connection) => {
      const index = turn++ % everyone.length;
      const ownDeal = `"deal${index + 1}"`;
      return recorder.call(
        'GET /cards',
        connection,
        { path: '/cards', token: everyone[index].token },
        (answer) =>
          answer.status === 200 && answer.body.includes(ownDeal, answer.body.length - 64)
            ? undefined
            : unexpected(answer),
      );
    }),
  );
  return { perSecond, p50Ms, p99Ms };
}
