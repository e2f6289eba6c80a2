import { setTimeout as sleep } from 'node:timers/promises';
import { battle } from '../support/battling.js';
import { Connection } from '../support/connection.js';
import { Recorder } from '../support/recorder.js';
import { table } from '../support/text.js';
import { interleaved, median, ratio } from './compare.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';

const MEETINGS = 30;
const QUIET_MS = 50;

/** How long two lone players wait for their logs when they ask at the same moment, with default flags. */
export function crossing(lab: Lab): Promise<string> {
  const one = { ...ENTRANTS.defaults, name: 'on one server' };
  const two = { ...ENTRANTS.defaults, name: 'on two servers', servers: 2 };
  return withSites(
    lab,
    [one, two].map((entrant) => [entrant, SMALL]),
    async (sites) => {
      const medians = await interleaved(lab, sites, meetings);
      const rows = [
        ['Two lone players', 'Median ms to both logs', 'Ratio'],
        ...medians.map(({ ms }, index) => [sites[index].name, ms, ratio(ms, medians[0].ms)]),
      ];
      return table(rows);
    },
  );
}

export async function meetings(site: Site) {
  const seats = site.players(2).map((player) => ({ player, connection: new Connection(player.url) }));
  const checker = new Recorder(0);
  const times: number[] = [];
  for (let meeting = 0; meeting < MEETINGS; meeting++) {
    await sleep(QUIET_MS);
    const startMs = performance.now();
    await Promise.all(
      seats.map(({ player, connection }) => battle(checker, connection, player, { mayBeAlone: () => false })),
    );
    times.push(performance.now() - startMs);
  }
  for (const { connection } of seats) connection.close();
  if (checker.errors.size > 0) throw new Error(`${site.name}: ${[...checker.errors].join('; ')}`);
  return { ms: median(times) };
}
