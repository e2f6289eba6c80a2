import { cpus } from 'node:os';
import { mixedDay } from '../load/mixed-day.js';
import { table } from '../support/text.js';
import { interleaved, measured } from './compare.js';
import { entrantsOn, type Lab, type Site, type StoreName, withSites } from './lab.js';

/** As the load test sets them up. */
const POPULATION = { players: 64, packages: 1, battles: 0 };

/** The load test's mixed day. */
export async function mixed(lab: Lab & { stores: StoreName[] }): Promise<string> {
  const entries = entrantsOn(lab.stores).map((entrant) => [entrant, POPULATION] as const);
  return withSites(lab, entries, async (sites) => {
    for (const site of sites) await dayRate(site, 3);
    const medians = await interleaved(lab, sites, (site) => dayRate(site, lab.seconds));
    return table([
      ['Server', 'Answers a second', 'Of them battle logs', "Load generator's share of the CPU"],
      ...medians.map(({ rate, logs, share }, index) => [
        sites[index].name,
        rate,
        logs,
        `${Math.round(share * 100)}%`,
      ]),
    ]);
  });
}

async function dayRate(site: Site, seconds: number) {
  let share = 0;
  const operations = await measured(site, seconds, async (recorder) => {
    const [ownBefore, busyBeforeMs] = [process.cpuUsage(), busyMs()];
    await mixedDay(recorder, site.players(POPULATION.players));
    const { user, system } = process.cpuUsage(ownBefore);
    share = (user + system) / 1000 / (busyMs() - busyBeforeMs);
  });
  const rateOf = (prefix: string) =>
    operations.reduce(
      (sum, { operation, perSecond }) => sum + (operation.startsWith(prefix) ? perSecond : 0),
      0,
    );
  return { rate: rateOf(''), logs: rateOf('POST /battles'), share };
}

/** The time that all cores have worked for anyone. */
function busyMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);
}
