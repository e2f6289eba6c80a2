// What the queue of bots' battles gives: a second server's share, live players who are left alone, and no loss of speed.
import { setTimeout as sleep } from 'node:timers/promises';
import { example } from '../../test/sandbox/support.js';
import { metric } from '../../test/support/metrics.js';
import { randomPlan } from '../support/blotto.js';
import { meet, play, withClients } from '../support/moving.js';
import { RACE_MOVES } from '../support/race.js';
import { type Row, table } from '../support/text.js';
import { ONE_THREAD } from './bots.js';
import { battleRate, interleaved, median, ratio } from './compare.js';
import { ENTRANTS, type Lab, RACING, released, type Site, SMALL, withSites } from './lab.js';
import { filledLadder, timeToRank } from './ladders.js';
import { ADMIN, json, openForBots, registerAdmin, secondsToPlay } from './organiser.js';
import { ladderOf, moveMs } from './practice.js';
import { openBlotto } from './tournaments.js';

const SEARCHING = ['alpha-beta.js', 'alpha-beta.py'].map(example);
const FINALISTS = [...SEARCHING, ...SEARCHING, ...SEARCHING];
const SHORT_SEARCH = { BotClock: { Seconds: 1, Increment: 0.02 } };
const BLOTTO_PLAYERS = 430;
const TIMES = 20;
const PAUSE_MS = 100;

export async function contests(lab: Lab): Promise<string> {
  return [await onTwoServers(lab), await besideBots(lab), await besideTheRelease(lab)]
    .map(table)
    .join('\n\n');
}

function onTwoServers(lab: Lab): Promise<Row[]> {
  return withSites(
    lab,
    [
      [ONE_THREAD, SMALL],
      [{ ...ONE_THREAD, args: [...ONE_THREAD.args, '--metrics-port', '0'], servers: 2 }, SMALL],
    ],
    async (sites) => {
      for (const site of sites) await registerAdmin(site);
      const shares = await sharesOfALadder(sites[1]);
      const [alone, together] = await interleaved(lab, sites, async (site) => ({
        seconds: await secondsToPlay(
          site,
          await openForBots(site, FINALISTS, { ...SHORT_SEARCH, Battles: 2 }),
        ),
      }));
      return [
        ['Searching bots', 'First server, or one alone', 'Second server, or both', 'Ratio'],
        ["A ladder's battles", ...shares, ratio(shares[1], shares[0])],
        ['Seconds for a final', alone.seconds, together.seconds, ratio(alone.seconds, together.seconds)],
      ];
    },
  );
}

/** All bots are sent to the first server. */
async function sharesOfALadder(site: Site): Promise<number[]> {
  const path = await openForBots(site, FINALISTS, { ...SHORT_SEARCH, Battles: 4, Ladder: true });
  for (const { token } of site.players(FINALISTS.length))
    await json(site, { path: `${path}/entry?wait=600`, token });
  return Promise.all(
    site.programs.map((program) => metric(program, `mtcg_batch_size_sum{kind="bots' results"}`)),
  );
}

/** The server has its default number of bot threads, which is one for each core. */
function besideBots(lab: Lab): Promise<Row[]> {
  return withSites(lab, [[RACING, SMALL]], async ([site]) => {
    await registerAdmin(site);
    const rival = await ladderOf(site, example('random.py'));
    const measure = async () => ({
      "A person's move": await thoughtMoveMs(site),
      "The queue's p99": (await battleRate(site, 2, lab.seconds)).p99Ms,
      "A program's move, without a pause": await raceMoveMs(site),
      'A move against a bot, with its answer': await moveMs(site, rival, TIMES),
    });
    const [usual, busy] = await interleaved(lab, [false, true], async (hasBots) => {
      if (!hasBots) return measure();
      const path = await openForBots(site, FINALISTS, { Battles: 99 });
      await json(site, { method: 'POST', path: `${path}/start`, token: ADMIN });
      const figures = await measure();
      await json(site, { method: 'DELETE', path, token: ADMIN });
      return figures;
    });
    return [
      ['Ms', 'Usually', 'While bots keep every core', 'Ratio'],
      ...(Object.keys(usual) as (keyof typeof usual)[]).map((what) => [
        what,
        usual[what],
        busy[what],
        ratio(busy[what], usual[what]),
      ]),
    ];
  });
}

/** The mean of a battle in which each move follows a short pause. */
function thoughtMoveMs(site: Site): Promise<number> {
  return withClients(site.players(2), async (clients) => {
    const turns = await Promise.all(clients.map((client) => meet(client, 'race')));
    let [turn, totalMs] = [turns[0], 0];
    while (!turn.Result) {
      await sleep(PAUSE_MS);
      const { player, connection } = clients[turns.findIndex(({ Seat }) => Seat === turn.ToMove)];
      const [startMs, body] = [performance.now(), { Number: turn.Number, Move: 1 }];
      turn = await connection.json({
        method: 'POST',
        path: `/battles/${turn.Battle}/moves`,
        token: player.token,
        body,
      });
      totalMs += performance.now() - startMs;
    }
    return totalMs / RACE_MOVES;
  });
}

/** The mean, so that every delay counts. */
function raceMoveMs(site: Site): Promise<number> {
  return withClients(site.players(2), async (clients) => {
    const startMs = performance.now();
    for (let race = 0; race < TIMES; race++)
      await Promise.all(clients.map(async (client) => play(client, await meet(client, 'race'))));
    return (performance.now() - startMs) / (TIMES * RACE_MOVES);
  });
}

function besideTheRelease(lab: Lab): Promise<Row[]> {
  const release = released(ENTRANTS.blotto);
  return withSites(
    lab,
    [
      [ENTRANTS.blotto, SMALL],
      [release, SMALL],
    ],
    async (sites) => {
      const subjects = [];
      for (const site of sites) {
        await registerAdmin(site);
        subjects.push({ site, ...(await filledLadder(site, BLOTTO_PLAYERS, randomPlan)) });
      }
      const [own, old] = await interleaved(lab, subjects, async ({ site, path, tokens }) => {
        const times = [];
        for (const token of tokens.slice(0, TIMES))
          times.push((await timeToRank(site, path, token, randomPlan())).ms);
        const seconds = await secondsToPlay(site, await openBlotto(site, 'round-robin', BLOTTO_PLAYERS));
        return { rankMs: median(times), seconds };
      });
      return [
        [`Blotto, ${BLOTTO_PLAYERS} players`, 'mtcg', release.name, 'Ratio'],
        ['Ms from sending an entry to its rank', own.rankMs, old.rankMs, ratio(own.rankMs, old.rankMs)],
        ['Seconds for a round robin', own.seconds, old.seconds, ratio(own.seconds, old.seconds)],
      ];
    },
  );
}
