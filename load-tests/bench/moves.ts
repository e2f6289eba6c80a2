import { setTimeout as sleep } from 'node:timers/promises';
import { GAME_NOW } from '../../dist/db/queries/game-clock.js';
import { runSql } from '../../test/support/postgres.js';
import type { Player } from '../support/battling.js';
import { connected } from '../support/connection.js';
import { type Client, inPairs, meet, play, withClients } from '../support/moving.js';
import type { Turn } from '../support/race.js';
import { figure, type Row, table } from '../support/text.js';
import { interleaved, ratio } from './compare.js';
import { type Lab, RACING, type Site, SMALL, withSites } from './lab.js';

const ACTIVE = 32;
const CROWD = 10_000;
const CROWD_PLAYERS = 200;
/** The long battles have had this many moves before any is timed. */
const LONG = 1_500;
const TIMED_MOVES = 480;
const WATCHERS = 50;
/** Between setting the clocks and their running out, for the watchers to park. */
const NOTICE_MS = 3_000;
const GIVE_UP_MS = 180_000;

/** What a move costs in a long battle and in a crowd, what an idle battle holds, and how soon many clocks are settled. */
export function moves(lab: Lab): Promise<string> {
  return withSites(
    lab,
    [
      [RACING, SMALL],
      [RACING, SMALL],
    ],
    async ([quiet, crowded]) => {
      const crowd = crowded.players(CROWD_PLAYERS);
      const held: Row[] = [['Idle battles', 'Heap MB', 'Bytes for each further one', 'Timers']];
      let heapBefore = 0;
      async function noteHeld(battles: number) {
        const [program] = crowded.programs;
        const { heapUsed } = await program.memory();
        held.push([
          battles,
          heapUsed / 1e6,
          battles ? (heapUsed - heapBefore) / CROWD : '',
          await program.timers(),
        ]);
        heapBefore = heapUsed;
      }

      await noteHeld(0);
      await startIdle(crowd);
      await noteHeld(CROWD);
      const rates = await moveRates(lab, [quiet, crowded]);
      for (const battles of [2 * CROWD, 3 * CROWD]) {
        await startIdle(crowd);
        await noteHeld(battles);
      }
      const endings: Row[] = [
        [
          'Clocks that run out together',
          'Half settled after s',
          'All after s',
          'Last waiting player told after s',
        ],
      ];
      for (const count of [CROWD / 100, CROWD / 10, CROWD])
        endings.push([count, ...(await runOut(crowded, crowd, count))]);
      return [rates, held, endings].map(table).join('\n\n');
    },
  );
}

function startIdle(players: Player[]) {
  return withClients(players, (clients) =>
    inPairs(
      clients,
      (started) => started < CROWD,
      (client) => meet(client, 'race'),
    ),
  );
}

/** `ACTIVE` battles, which can be played on a stretch at a time. Each stretch gives its moves a second. */
async function marathons(site: Site) {
  const players = site.players(2 * ACTIVE);
  let turns = await withClients(players, (clients) =>
    Promise.all(clients.map((client) => meet(client, 'marathon'))),
  );
  let until = 1;
  return (length: number) =>
    withClients(players, async (clients: Client[]) => {
      until += length;
      const startMs = performance.now();
      turns = await Promise.all(clients.map((client, index) => play(client, turns[index], until)));
      if (turns.some((turn) => turn.Number !== until))
        throw new Error(`A battle did not get to move ${until}.`);
      return { rate: (ACTIVE * length * 1000) / (performance.now() - startMs) };
    });
}

async function moveRates(lab: Lab, sites: Site[]): Promise<Row[]> {
  const subjects = [];
  for (const [index, site] of sites.entries()) {
    const [young, long] = [await marathons(site), await marathons(site)];
    await long(LONG);
    await site.settle();
    for (const [from, playOn] of [
      [0, young],
      [LONG, long],
    ] as const)
      subjects.push({
        playOn,
        labels: [`${figure(from + 1)} to ${figure(from + TIMED_MOVES)}`, index * CROWD],
      });
  }
  const medians = await interleaved(lab, subjects, ({ playOn }) =>
    playOn(Math.floor(TIMED_MOVES / lab.rounds)),
  );
  return [
    [`Moves of ${ACTIVE} battles`, 'Idle battles', 'Moves a second', 'Ratio'],
    ...medians.map(({ rate }, index) => [...subjects[index].labels, rate, ratio(rate, medians[0].rate)]),
  ];
}

/** Sets `count` idle battles to run out at one moment, and times them from then. Some have a player who waits for the end. */
async function runOut({ storage }: Site, players: Player[], count: number): Promise<number[]> {
  const { databaseUrl } = storage as { databaseUrl: string };
  const battles: { id: string; watcher: string; due_at: Date }[] = await runSql(
    databaseUrl,
    `update running_battles set clocks[1] = $2::float8, turn_at = ${GAME_NOW}, due_at = now() + $2::float8 * interval '1 millisecond'
     where id in (select id from running_battles where game = 'race' order by random() limit $1)
     returning id, due_at, (select username from players where id = second_id) as watcher`,
    [count, NOTICE_MS],
  );
  const secondsLate = () => (Date.now() - battles[0].due_at.getTime()) / 1000;

  async function watch({ id, watcher }: (typeof battles)[number]): Promise<number> {
    const { url, token } = players.find(({ name }) => name === watcher) as Player;
    const call = { path: `/battles/${id}/turn?after=1&wait=${GIVE_UP_MS / 1000}`, token };
    const { Result }: Turn = await connected(url, (connection) => connection.json(call));
    if (Result?.Reason !== 'time') throw new Error(`Battle ${id} did not end on time.`);
    return secondsLate();
  }

  async function settled(): Promise<number[]> {
    const times: number[] = [];
    for (const share of [0.5, 1]) {
      const unsettled = 'select count(*)::int from running_battles where clocks[1] <= $1';
      while ((await runSql(databaseUrl, unsettled, [NOTICE_MS]))[0].count > count * (1 - share)) {
        if (secondsLate() > GIVE_UP_MS / 1000) throw new Error('Some clocks were never settled.');
        await sleep(100);
      }
      times.push(secondsLate());
    }
    return times;
  }

  const watched = battles.filter((_, index) => (index + 1) % (count / WATCHERS) === 0);
  const [times, told] = await Promise.all([settled(), Promise.all(watched.map(watch))]);
  return [...times, Math.max(...told)];
}
