import { deepEqual, equal, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { runSql } from '../../test/support/postgres.js';
import { check } from '../support/checks.js';
import type { Server } from '../support/commands.js';
import { assertSameAnswers, audit, type Samples } from './samples.js';

const PASSWORD = 'a password to share';
const CARDS = ['Vampire', 'FireSpell', 'WaterGoblin', 'Knight', 'Dragon'];
const PINO_ERROR = 50;

interface Player {
  name: string;
  token: string;
  /** The battles that this player has been answered. */
  told: { Game: string; Winner: string | null }[];
}

type Ask = [server: Server, player: Player, query?: string];

/** An upgrade, half done: the release still runs, and a server of the checkout starts on its store. */
export async function checkSideBySide(samples: Samples, databaseUrl: string): Promise<void> {
  const { callerFor, readEverything } = samples;
  const store = ['--database-url', databaseUrl];
  const everyone: Player[] = [];

  /** Two new friends, each with a deck. One has sold the other a card. */
  async function enrolTwo({ url }: Server): Promise<Player[]> {
    const { admin } = await samples.logInAll(url);
    for (let count = 0; count < 2; count++) {
      const name = `player${everyone.length}`;
      const account = { Username: name, Password: PASSWORD };
      await callerFor(url)('POST', '/users', account);
      const token = await callerFor(url)('POST', '/sessions', account);
      const call = callerFor(url, token);
      await admin(
        'POST',
        '/packages',
        CARDS.map((Name) => ({ Name, Damage: 20 + everyone.length })),
      );
      const [spare, ...deck] = (await call('POST', '/transactions/packages')).map(({ Id }) => Id);
      await call('PUT', '/deck', deck);
      await call('POST', '/tradings', { Id: `from-${name}`, CardToTrade: spare, Price: 2 });
      everyone.push({ name, token, told: [] });
    }
    const [one, other] = everyone.slice(-2);
    await callerFor(url, one.token)('POST', `/tradings/from-${other.name}`, { Price: 2 });
    await callerFor(url, one.token)('PUT', `/friends/${other.name}`);
    await callerFor(url, other.token)('PUT', `/friends/${one.name}`);
    return [one, other];
  }

  /** Sends the requests at once. Each battle must reach two of them, and no other may be stored. Gives the count. */
  async function battlesOf(...asks: Ask[]): Promise<number> {
    const stored = async () => (await runSql(databaseUrl, 'select id from battles')).map(({ id }) => id);
    const before = await stored();
    const records = (await Promise.all(asks.map((request) => ask(...request)))).filter(Boolean);
    const added = (await stored()).filter((id) => !before.includes(id));
    deepEqual(records.map(({ Id }) => Id).sort(), [...added, ...added].sort());
    return added.length;
  }

  const readOn = ({ url }: Server) =>
    readEverything(Object.fromEntries(everyone.map(({ name, token }) => [name, callerFor(url, token)])));

  async function playsAmongItsOwn(server: Server): Promise<Player[]> {
    const [one, other] = await enrolTwo(server);
    const [card] = await callerFor(server.url, one.token)('GET', '/deck');
    for (const [mine, theirs] of [
      [`boost=${card.Id}`, ''],
      ['game=war', 'game=war'],
      [`opponent=${other.name}`, `opponent=${one.name}`],
    ])
      equal(await battlesOf([server, one, mine], [server, other, theirs]), 1, mine);
    return [one, other];
  }

  async function statsAddUp({ url }: Server): Promise<void> {
    for (const { name, token, told } of everyone) {
      for (const game of ['mtcg', 'war']) {
        const winners = told.filter(({ Game }) => Game === game).map(({ Winner }) => Winner);
        const [wins, draws] = [name, null].map((who) => winners.filter((winner) => winner === who).length);
        const losses = winners.length - wins - draws;
        const { Wins, Losses, Draws, Elo } = await callerFor(url, token)('GET', `/stats?game=${game}`);
        deepEqual([name, Wins, Losses, Draws, Elo], [name, wins, losses, draws, 100 + 3 * wins - 5 * losses]);
      }
    }
  }

  async function checkBoth(old: Server, current: Server, [red, blue]: Player[]): Promise<void> {
    for (const [name, here, there] of [
      ['old', old, current],
      ['new', current, old],
    ] as const) {
      await check(`the ${name} one registers, sells, trades and plays`, () => playsAmongItsOwn(here));
      const [green, gold] = everyone.slice(-2);
      await check(`the ${name} one plays while a request waits on the other`, async () => {
        const { waiting } = await park(there, red, 'game=war');
        equal(await battlesOf([here, green], [here, gold]), 1);
        await assertMeet(waiting, ask(there, blue, 'game=war'));
      });
      await check(`a pair on the ${name} one and a rival on the other make one battle`, async () =>
        equal(await battlesOf([there, red, 'wait=2'], [here, green, 'wait=2'], [here, gold, 'wait=2']), 1),
      );
      await check(`a lone player on the ${name} one meets a later one on the other, or neither plays`, () =>
        battlesOf([here, red, 'wait=2'], [there, blue, 'wait=1']),
      );
    }
    await check('the same two players battle on both at once', async () => {
      const round = [old, current].flatMap((server) => [red, blue].map((player): Ask => [server, player]));
      for (let turn = 0; turn < 5; turn++) equal(await battlesOf(...round, ...round), 4);
    });
    await check('each reads what the other wrote', async () =>
      assertSameAnswers(await readOn(current), await readOn(old)),
    );
    await check('the stats add up on both', () => Promise.all([old, current].map(statsAddUp)));
  }

  const servers = await check('both serve to the end', () =>
    samples.withOldServer(store, async (old) => {
      // So its connections hold statements that were prepared before the migration.
      await samples.fillWithSamples(old.url);
      const [red, blue] = await playsAmongItsOwn(old);
      const before = await readOn(old);
      const { waiting } = await park(old, red, 'wait=600');
      return samples.withNewServer(store, async (current) => {
        await check('the old one answers as before', async () =>
          assertSameAnswers(await readOn(old), before),
        );
        await check('a request that waited through the migration gets its battle', () =>
          assertMeet(waiting, ask(old, blue)),
        );
        await checkBoth(old, current, [red, blue]);
        return [old, current];
      });
    }),
  );
  if (servers) await check('neither logged an error', () => deepEqual(servers.flatMap(errorsOf), []));
  await check('the store passes the audit', () => audit(store));
}

/** The battle's record, or `undefined` if nobody came. Any other answer is a failure. */
async function ask({ url }: Server, { token, told }: Player, query = '') {
  const headers = { Authorization: `Bearer ${token}`, Accept: 'application/json' };
  const response = await fetch(`${url}/battles?${query}`, { method: 'POST', headers });
  const body = await response.json();
  if (response.status === 409 && body.code === 'no_opponent') return undefined;
  equal(response.status, 200, `POST /battles?${query}: ${JSON.stringify(body)}`);
  told.push(body);
  return body;
}

async function assertMeet(first: ReturnType<typeof ask>, second: ReturnType<typeof ask>): Promise<void> {
  // The second is awaited first, since the first may wait for minutes.
  const record = await second;
  ok(record, 'They did not meet.');
  deepEqual(await first, record);
}

/** Asks for a battle, and returns once the server holds the request. */
async function park(server: Server, player: Player, query: string) {
  const waiting = ask(server, player, query);
  // A failure counts where the answer is awaited. Until then it must not end the process.
  waiting.catch(() => {});
  const signal = AbortSignal.timeout(20_000);
  while ((await (await fetch(`${server.url}/health`, { signal })).json()).Waiting === 0) await sleep(10);
  return { waiting };
}

function errorsOf({ output }: Server): string[] {
  const lines = output.stdout.split('\n').slice(0, -1);
  return lines.filter((line) => JSON.parse(line).level >= PINO_ERROR);
}
