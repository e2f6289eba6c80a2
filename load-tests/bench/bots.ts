import { connect4 } from '../../dist/games/connect4.js';
import { seededRoll } from '../../dist/games/random.js';
import type { Source } from '../../dist/sandbox/languages.js';
import { SHORT_CLOCK, UNRULY } from '../../test/bots/unruly.js';
import { compiled, example } from '../../test/sandbox/support.js';
import { type Row, table } from '../support/text.js';
import { battleRate, interleaved, ratio } from './compare.js';
import { ENTRANTS, type Lab, released, SMALL, withSites } from './lab.js';
import { json, openForBots, p99During, registerAdmin, secondsToPlay } from './organiser.js';

const FIELD = 30;
const MATCHES = (FIELD * (FIELD - 1)) / 2;
const UNRULY_BATTLES = 1_000;
export const ONE_THREAD = { ...ENTRANTS.mtcg, args: [...ENTRANTS.mtcg.args, '--bot-threads', '1'] };

const RANDOM_IN_CPP = `#include <cstdio>
#include <cstring>
#include <unistd.h>
int main() {
  static char turn[4096];
  unsigned chance;
  std::fgets(turn, sizeof turn, stdin);
  getentropy(&chance, sizeof chance);
  const char *moves = std::strstr(turn, "\\"moves\\":[") + 9;
  std::printf("%c\\n", moves[2 * (chance % ((std::strchr(moves, ']') - moves + 1) / 2))]);
}`;

/** Round robins of 30 bots on one thread, beside the latest release, and beside the same bots with no sandbox or store. */
export function bots(lab: Lab): Promise<string> {
  const [random, lookAhead] = [example('random.js'), example('look-ahead.js')];
  /** Each with its bots, who repeat until there are 30, and its battles in a match. */
  const fields: Record<string, [Source[], number]> = {
    'JavaScript, random': [[random], 4],
    'Python, random': [[example('random.py')], 2],
    'C++, random': [[compiled(RANDOM_IN_CPP)], 2],
    'JavaScript, with look-ahead': [[random, lookAhead], 2],
    'The same, and one alpha-beta': [
      [example('alpha-beta.js'), ...Array(15).fill([random, lookAhead]).flat()],
      1,
    ],
  };
  // With two workers, the release has one thread for bots.
  const release = released({ ...ENTRANTS.mtcg, args: [...ENTRANTS.mtcg.args, '--workers', '2'] });
  return withSites(
    lab,
    [
      [ONE_THREAD, SMALL],
      [release, SMALL],
    ],
    async (sites) => {
      for (const site of sites) await registerAdmin(site);
      const [own] = sites;
      const usual = await battleRate(own, 2, lab.seconds);
      const rows: Row[] = [
        [
          'Bots',
          'Battles a second',
          release.name,
          'Ratio',
          'Bare in Node',
          "The queue's p99 ms",
          'Its usual',
          'Resident MB',
        ],
      ];
      for (const [title, [kinds, Battles]] of Object.entries(fields)) {
        const sources = Array.from({ length: FIELD }, (_, index) => kinds[index % kinds.length]);
        const isJavaScript = kinds[0].language === 'javascript';
        const [{ rate }, old] = await interleaved(lab, isJavaScript ? sites : [own], async (site) => ({
          rate:
            (MATCHES * Battles) / (await secondsToPlay(site, await openForBots(site, sources, { Battles }))),
        }));
        // Outside the sandbox there is no fuel for a search to stop by.
        const bare = isJavaScript && Battles > 1 ? await bareRate(sources, Battles) : '';
        const p99Ms = await p99During(own, await openForBots(own, sources, { Battles }));
        const { rss } = await own.programs[0].memory();
        rows.push([
          title,
          rate,
          old?.rate ?? '',
          old ? ratio(rate, old.rate) : '',
          bare,
          p99Ms,
          usual.p99Ms,
          rss / 1e6,
        ]);
      }
      return table(rows);
    },
  );
}

/** The server's memory and the queue's p99, through many battles that bots in all languages lose by misbehaving. */
export function unruly(lab: Lab): Promise<string> {
  return withSites(lab, [[ONE_THREAD, SMALL]], async ([site]) => {
    await registerAdmin(site);
    const usual = await battleRate(site, 2, lab.seconds);
    // A module with a foreign import is refused before it can play.
    const sources = UNRULY.filter(({ fault }) => !fault.source.startsWith('imports')).map(
      ({ source }) => source,
    );
    const settings = { Format: 'swiss', Rounds: 5, Battles: 2, BotClock: { Seconds: SHORT_CLOCK.seconds } };
    const rows: Row[] = [['Forfeits so far', 'Resident MB', "The queue's p99 ms", 'Its usual']];
    for (let forfeits = 0; forfeits < UNRULY_BATTLES; ) {
      const path = await openForBots(site, sources, settings);
      const p99Ms = await p99During(site, path);
      const { Played } = await json(site, { path: `${path}/record` });
      if (Played.some(({ Reason }: { Reason: string }) => Reason !== 'forfeit'))
        throw new Error(`Not every unruly bot forfeited in ${path}.`);
      forfeits += Played.length;
      rows.push([forfeits, (await site.programs[0].memory()).rss / 1e6, p99Ms, usual.p99Ms]);
    }
    return table(rows);
  });
}

async function bareRate(sources: readonly Source[], battles: number): Promise<number> {
  const modules = await Promise.all(
    sources.map(
      ({ bytes }) => import(`data:text/javascript;base64,${Buffer.from(bytes).toString('base64')}`),
    ),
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
