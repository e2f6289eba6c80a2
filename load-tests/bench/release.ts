import { setTimeout as sleep } from 'node:timers/promises';
import { everyoneLoops } from '../support/battling.js';
import { RACE_MOVES } from '../support/race.js';
import { type Recorder, unexpected } from '../support/recorder.js';
import { type Row, table } from '../support/text.js';
import { battleRate, interleaved, ratio } from './compare.js';
import {
  ENTRANTS,
  type Entrant,
  LATEST,
  type Lab,
  RACING,
  released,
  type Site,
  SMALL,
  STORES,
  type StoreName,
  withSites,
} from './lab.js';
import { racesOn } from './peer.js';

const READER_PAUSE_MS = 100;

interface Options extends Lab {
  stores: StoreName[];
  players: number[];
  battles: number[];
}

/** The rate of one server under a load of this size. */
type Rate = (site: Site, size: number, seconds: number) => Promise<{ rate: number }>;

/** Battles a second beside the latest release, while someone reads the scoreboard. */
export async function release(lab: Options): Promise<string> {
  const rate: Rate = (site, players, seconds) =>
    battleRate(site, players, seconds, (recorder) => readScoreboard(site, recorder));
  const rows = await besideRelease(lab, ENTRANTS.mtcg, lab.players, rate);
  return table([['Store', 'Players', 'Battles a second', `Release ${LATEST.version}`, 'Ratio'], ...rows]);
}

/** Moves a second beside the latest release. */
export async function releaseMoves(lab: Options): Promise<string> {
  const rate: Rate = async (site, atOnce, seconds) => {
    const played = await racesOn(site)(atOnce, seconds);
    return { rate: (played.battles * RACE_MOVES) / played.seconds };
  };
  const rows = await besideRelease(lab, RACING, lab.battles, rate);
  return table([
    ['Store', 'Battles at once', 'Moves a second', `Release ${LATEST.version}`, 'Ratio'],
    ...rows,
  ]);
}

async function besideRelease(lab: Options, entrant: Entrant, sizes: number[], rate: Rate): Promise<Row[]> {
  const rows: Row[] = [];
  for (const store of lab.stores) {
    const ours = { ...entrant, embedded: store === 'embedded' };
    await withSites(
      lab,
      [ours, released(ours)].map((one) => [one, SMALL]),
      async (sites) => {
        // A small load warms the code that runs once a batch, and a large one the rest.
        for (const site of sites) for (const size of [2, 64]) await rate(site, size, 2);
        for (const size of sizes) {
          const [own, old] = await interleaved(lab, sites, (site) => rate(site, size, lab.seconds));
          rows.push([STORES[store], size, own.rate, old.rate, ratio(own.rate, old.rate)]);
        }
      },
    );
  }
  return rows;
}

/** The first player, who battles in every run, also keeps looking at their place. */
function readScoreboard(site: Site, recorder: Recorder): Promise<void> {
  return everyoneLoops(recorder, site.players(1), async (connection, { name, token }) => {
    await recorder.call('GET /scoreboard', connection, { path: '/scoreboard?around=me', token }, (answer) =>
      answer.status === 200 && answer.body.includes(`"${name}"`) ? 'ignore' : unexpected(answer),
    );
    await sleep(READER_PAUSE_MS);
  });
}
