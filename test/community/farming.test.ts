import { expect, it } from 'vitest';
import { replay } from '../../src/battles/replay.js';
import { GameVersions } from '../../src/games/game-versions.js';
import { textOf } from '../docs/markdown.js';
import {
  battle,
  befriend,
  linkOf,
  ok,
  pagesOf,
  playerWithDeck,
  register,
  STRONG,
  via,
  WEAK,
} from '../support/client.js';
import { rig, times } from '../support/rig.js';
import { onOneAndTwoServers } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';

const ALLOWANCE = Number(/--rated-per-pair (\d+)/.exec(textOf('docs/operations.md'))[1]);

onOneAndTwoServers(
  "the recipe's --rated-per-pair",
  { ratedPerPair: ALLOWANCE, matchPatience: 0 },
  (here, there) => {
    it('counts only the allowance of 1,000 wins against a second account, however many come at once', async () => {
      const [farmer, second] = [
        await playerWithDeck(here.admin, STRONG),
        await playerWithDeck(here.admin, WEAK),
      ];
      await befriend(farmer, second);
      const challenge = (player, rival) => ok(player.post(`/battles?opponent=${rival.name}&rated=false`));
      await Promise.all([challenge(farmer, second), challenge(second, farmer)]);

      const logs = [];
      await times(20, async (lane) => {
        const [one, other] = [farmer, second].map((player, side) =>
          via([here, there][(lane >> side) % 2].url, player),
        );
        for (let round = 0; round < 50; round++)
          logs.push((await Promise.all([ok(one.post('/battles')), ok(other.post('/battles'))]))[0]);
      });
      expect(logs.filter((log) => log.includes(`${farmer.name} wins`))).toHaveLength(1_000);
      expect(logs.filter((log) => !log.includes('Not rated.'))).toHaveLength(ALLOWANCE);
      expect(await ok(farmer.get('/stats'))).toMatchObject({
        Elo: 100 + 3 * ALLOWANCE,
        Games: ALLOWANCE,
        Provisional: true,
      });
      expect(await ok(farmer.get('/scoreboard?proven=true'))).toEqual([]);

      const unrated = await battle(farmer, second);
      expect([unrated.Rated, replay(unrated, new GameVersions()).mismatch]).toEqual([false, undefined]);
      expect((await battle(farmer, second, 'war')).Rated).toBe(true);
      expect((await battle(farmer, await playerWithDeck(here.admin))).Rated).toBe(true);
    });
  },
);

onPostgres('the ladder', () => {
  it('has a new allowance on the next day, and passes the audit', async (test) => {
    const { serve, sql, expectSound } = await rig(test);
    const { url } = await serve({ ratedPerPair: 1 });
    const pair = await times(2, () => register(url));
    const isRated = async () => (await battle(...pair, 'war')).Rated;
    expect([await isRated(), await isRated()]).toEqual([true, false]);
    await sql(
      String.raw`update attempts set key = regexp_replace(key, '\d+$', (substring(key from '\d+$')::int - 1)::text)`,
    );
    expect([await isRated(), await isRated()]).toEqual([true, false]);
    await expectSound();
  });

  it('ranks the proven among themselves, until time away makes them provisional again', async (test) => {
    const { serve, sql } = await rig(test);
    const { url } = await serve();
    const cases = { unsure: [110, 0], sure: [109.9, 0], rested: [50, 88], rusty: [50, 89] };
    for (const [index, [name, [deviation, days]]] of Object.entries(cases).entries()) {
      await register(url, name);
      await sql(
        `update standings set elo = $2, deviation = $3, played_at = now() - $4 * interval '24 hours' - interval '1 hour'
         where player_id = (select id from players where username = $1)`,
        [name, 200 - index, deviation, days],
      );
    }
    const reader = await register(url);
    const all = await ok(reader.get('/scoreboard'));
    expect(all.map(({ Provisional }) => Provisional)).toEqual([true, false, false, true, true]);
    expect((await pagesOf(reader, '/scoreboard?proven=true&limit=1')).flat()).toEqual([
      { ...all[1], Rank: 1 },
      { ...all[2], Rank: 2 },
    ]);
  });

  it.for(['elo', 'rating'])('by %s leads back through its pages, to the top', async (by, test) => {
    const { url } = await (await rig(test)).serve();
    const players = await times(7, () => register(url));
    await battle(players[0], players[1], 'war');
    const [reader] = players;
    const path = `/scoreboard?game=war&by=${by}&limit=2`;
    const answers = [await reader.get(path)];
    while (linkOf(answers.at(-1), 'next')) answers.push(await reader.get(linkOf(answers.at(-1), 'next')));
    expect([answers.length, linkOf(answers[0], 'prev')]).toEqual([4, undefined]);
    for (const [index, answer] of answers.slice(1).entries())
      expect(await ok(reader.get(linkOf(answer, 'prev')))).toEqual(answers[index].body);

    const rows = answers.flatMap(({ body }) => body);
    const around = await players.find(({ name }) => name === rows[4].Username).get(`${path}&around=me`);
    expect(await ok(reader.get(linkOf(around, 'prev')))).toEqual(rows.slice(1, 3));
  });
});
