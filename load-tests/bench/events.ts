import { setTimeout as sleep } from 'node:timers/promises';
import { Connection, connected } from '../support/connection.js';
import { table } from '../support/text.js';
import { interleaved, median, ratio } from './compare.js';
import { meetings } from './crossing.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';

const POLLS = 10_000;
const WAVE = 500;
const EVENTS = 30;
const QUIET_MS = 50;
const ADMIN = 'admin-mtcgToken';

/** How long an event takes from its cause on one server to a poll on another, beside a battle that crosses. */
export function events(lab: Lab): Promise<string> {
  return withSites(lab, [[{ ...ENTRANTS.defaults, servers: 2 }, SMALL]], async ([site]) => {
    const body = { Username: 'admin', Password: 'for the benchmark' };
    await connected(site.programs[0].url, (connection) =>
      connection.json({ method: 'POST', path: '/users', body }),
    );
    const before = await site.programs[1].memory();
    const polls = await parkPolls(site);
    try {
      const after = await site.programs[1].memory();
      const [battle, event] = await interleaved(lab, [meetings, eventTimes], (measure) => measure(site));
      const rows = [
        [`With ${POLLS} polls parked`, 'Median ms', 'Ratio'],
        ['a battle across two servers', battle.ms, ratio(battle.ms, battle.ms)],
        ['an event across two servers', event.ms, ratio(event.ms, battle.ms)],
      ];
      if (polls.some(({ hasEnded }) => hasEnded)) throw new Error('A poll ended that had no event.');
      return `${table(rows)}\nHeap bytes for a parked poll: ${Math.round((after.heapUsed - before.heapUsed) / POLLS)}`;
    } finally {
      for (const { connection } of polls) connection.close();
    }
  });
}

/** All on the second server, of every player but the first. */
async function parkPolls(site: Site) {
  const [, ...players] = site.players(SMALL.players);
  const polls: { connection: Connection; hasEnded: boolean }[] = [];
  while (polls.length < POLLS) {
    const wave = Array.from({ length: WAVE }, () => ({
      connection: new Connection(site.programs[1].url),
      hasEnded: false,
    }));
    await Promise.all(wave.map(({ connection }) => connection.send({ path: '/' })));
    for (const poll of wave) {
      const { token } = players[polls.push(poll) % players.length];
      const end = () => Object.assign(poll, { hasEnded: true });
      poll.connection.send({ path: '/events?wait=600', token }).then(end, end);
    }
    await sleep(WAVE);
  }
  return polls;
}

async function eventTimes(site: Site) {
  const [{ name, token }] = site.players(1);
  const [giver, reader] = site.programs.map(({ url }) => new Connection(url));
  const times: number[] = [];
  let after = (await reader.json({ path: '/events?limit=1000', token })).at(-1)?.Id ?? 0;
  while (times.length < EVENTS) {
    const poll = reader.json({ path: `/events?after=${after}&wait=10`, token });
    await sleep(QUIET_MS);
    const startMs = performance.now();
    const body = { Username: name, Amount: 1 };
    const [[event]] = await Promise.all([
      poll,
      giver.json({ method: 'POST', path: '/transactions/coins', token: ADMIN, body }),
    ]);
    times.push(performance.now() - startMs);
    if (event?.Id !== ++after) throw new Error(`Event ${after} did not come.`);
  }
  for (const connection of [giver, reader]) connection.close();
  return { ms: median(times) };
}
