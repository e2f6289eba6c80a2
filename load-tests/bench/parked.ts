import { Connection } from '../support/connection.js';
import { parkInWaves } from '../support/parking.js';
import { table } from '../support/text.js';
import { battleRate, interleaved, ratio } from './compare.js';
import { ENTRANTS, type Entrant, type Lab, SMALL, withSites } from './lab.js';

const PARKED = 15_000;

/** What one parked request adds to a server, after a garbage collection. Each round has fresh processes. */
export async function parked(lab: Lab): Promise<string> {
  const entrants = [ENTRANTS.baseline, ENTRANTS.mtcg];
  const medians = await interleaved(lab, entrants, (entrant) => bytesEach(lab, entrant));
  const rows = [
    ['Server', 'Resident bytes', 'Ratio', 'Of them on the heap', 'Ratio'],
    ...medians.map(({ rss, heap }, index) => [
      entrants[index].name,
      rss,
      ratio(rss, medians[0].rss),
      heap,
      ratio(heap, medians[0].heap),
    ]),
  ];
  return table(rows);
}

function bytesEach(lab: Lab, entrant: Entrant) {
  return withSites(lab, [[entrant, SMALL]], async ([site]) => {
    const [program] = site.programs;
    const [{ url, token }] = site.players(1);
    // Only a light warm-up: a heap that load has grown would hold the requests in pages it already has.
    await battleRate(site, 2, 0.1);
    const before = await program.memory();
    const connections: Connection[] = [];
    try {
      await parkInWaves(url, PARKED, () => {
        const connection = new Connection(url);
        connections.push(connection);
        // It ends when the connection is closed below.
        connection.send({ method: 'POST', path: '/battles?wait=600', token }).catch(() => {});
      });
      const after = await program.memory();
      return { rss: (after.rss - before.rss) / PARKED, heap: (after.heapUsed - before.heapUsed) / PARKED };
    } finally {
      for (const connection of connections) connection.close();
    }
  });
}
