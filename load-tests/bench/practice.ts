import { example, inJavaScript, javascript } from '../../test/sandbox/support.js';
import { type Connection, connected } from '../support/connection.js';
import { type Row, table } from '../support/text.js';
import { ONE_THREAD } from './bots.js';
import { interleaved, median, ratio } from './compare.js';
import { type Lab, type Site, SMALL, withSites } from './lab.js';
import { during, json, openForBots, registerAdmin, secondsToPlay, sendBot } from './organiser.js';

/** A bot that began has made three moves by then, so it cannot have won. */
const ROUNDS = 2;

/** What a move against a bot costs as more battles are open, and what one greedy player costs a contest. */
export function practice(lab: Lab): Promise<string> {
  return withSites(lab, [[ONE_THREAD, SMALL]], async ([site]) => {
    await registerAdmin(site);
    const rows: Row[] = [['A move against', 'Ms, with 10 battles open', 'With 100', 'Ratio']];
    for (const file of ['random.js', 'random.py', 'alpha-beta.py']) {
      const ladder = await ladderOf(site, example(file), { BotClock: { Seconds: 1, Increment: 0.01 } });
      const [few, many] = await interleaved(lab, [10, 100], async (open) => ({
        ms: await moveMs(site, ladder, open),
      }));
      rows.push([file, few.ms, many.ms, ratio(many.ms, few.ms)]);
    }
    return `${table(rows)}\n\n${await besideAHog(lab, site)}`;
  });
}

export async function ladderOf(
  site: Site,
  source: ReturnType<typeof example>,
  settings = {},
): Promise<string> {
  const path = await openForBots(site, [source], { Ladder: true, ...settings });
  await json(site, { path: `${path}/entry?wait=600`, token: site.players(1)[0].token });
  return path;
}

function practise(connection: Connection, site: Site, ladder: string, token: string) {
  const query = `game=connect4&computer=now&ladder=${ladder.split('/').at(-1)}&opponent=${site.players(1)[0].name}`;
  return connection.json({ method: 'POST', path: `/battles?${query}`, token });
}

/** Each player has a battle, and they move in turn. Gives the median time from a move to the bot's answer. */
export function moveMs(site: Site, ladder: string, open: number): Promise<number> {
  return connected(site.programs[0].url, async (connection) => {
    const battles = [];
    for (const { token } of site.players(open)) {
      await practise(connection, site, ladder, token);
      const [{ Battle, Number: first }] = await connection.json({ path: '/turns?wait=600', token });
      battles.push({ path: `/battles/${Battle}`, first, token });
    }
    const times = [];
    for (let round = 0; round < ROUNDS; round++)
      for (const { path, first, token } of battles) {
        const [startMs, body] = [performance.now(), { Number: first + 2 * round, Move: 1 + round }];
        await connection.json({ method: 'POST', path: `${path}/moves?wait=600`, token, body });
        times.push(performance.now() - startMs);
      }
    for (const { path, token } of battles)
      await connection.json({ method: 'POST', path: `${path}/resign`, token });
    return median(times);
  });
}

async function besideAHog(lab: Lab, site: Site): Promise<string> {
  const thinker = inJavaScript('while (fuel() > 0); return moves[roll(moves.length)];');
  const open = () =>
    openForBots(site, Array(8).fill(thinker), { BotClock: { Seconds: 1, Increment: 0.005 } });
  const slowLoader = javascript('while (performance.now() < 1000);\nexport default ({ moves }) => moves[0];');
  const [ladder, inbox] = [await ladderOf(site, slowLoader), await openForBots(site, [], {})];
  const [{ token }] = site.players(1);
  async function practiseOnce(connection: Connection): Promise<void> {
    await practise(connection, site, ladder, token);
    const [{ Battle }] = await connection.json({ path: '/turns?wait=600', token });
    await connection.json({ method: 'POST', path: `/battles/${Battle}/resign`, token });
  }
  async function beside(hog?: () => Promise<unknown>) {
    const path = await open();
    return { seconds: await (hog ? during(site, path, hog) : secondsToPlay(site, path)) };
  }
  const practising = () => connected(site.programs[0].url, practiseOnce);
  const [alone, practised] = await interleaved(lab, [undefined, practising], beside);
  // This runs last and once, because the trials that it leaves behind would count against a later run.
  const uploaded = await beside(() =>
    Promise.all([1, 2, 3, 4].map(() => sendBot(site, inbox, token, slowLoader))),
  );
  const rows = Object.entries({
    Nobody: alone,
    'One who practises against a slow bot without a pause': practised,
    'One who uploads it four at a time': uploaded,
  }).map(([name, { seconds }]) => [name, seconds, ratio(seconds, alone.seconds)]);
  return table([['A tournament of thinking bots beside', 'Seconds', 'Ratio'], ...rows]);
}
