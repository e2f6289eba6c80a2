import { expect, it } from 'vitest';
import { holdingBack } from '../economy/gate.js';
import { client, ok, outcome, register } from '../support/client.js';
import { gamePlugin } from '../support/plugins.js';
import { rig, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd, TALL } from '../support/tournaments.js';
import { namesIn, until, untilIdle } from './ladders.js';

const plugins = [gamePlugin({ tall: TALL })];
const idOf = (path) => path.split('/').at(-1);
const open = (admin, settings, players = [], entries = []) =>
  openWith(admin, { Game: 'tall', ...settings }, players, (index) => ({ Entry: entries[index] }));
const entriesOf = async (watcher, path) =>
  (await ok(watcher.get(`${path}/record`))).Entries.map(({ Entry }) => Entry);

onBothBackends('a tournament with From', (backend) => {
  const site = useServer(backend, { plugins });
  const cast = (count) => times(count, () => register(site.url));

  it('takes the best of a finished one at once, seeded so, without those who are out or banned', async () => {
    const { admin } = site;
    const players = await cast(6);
    const league = await open(admin, {}, players, [1, 6, 3, 5, 2, 4]);
    await runToEnd(admin, league);
    await ok(admin.put(`/bans/${players[3].name}`));
    const cup = await open(admin, { Format: 'knockout', From: idOf(league).toUpperCase(), Top: 3 });
    expect(await ok(admin.get(cup))).toMatchObject({ From: idOf(league), Top: 3, Players: 3 });
    expect(await outcome(admin.put(cup, { Top: 4 }))).toBe('400 invalid_field');
    expect(await outcome(players[0].put(`${cup}/entry`, { Entry: 9 }))).toBe('409 tournament_closed');
    await ok(admin.put(cup, { ...(await ok(admin.get(cup))), Battles: 2 }));
    await runToEnd(admin, cup);
    expect(await entriesOf(admin, cup)).toEqual([6, 4, 3]);
  });

  it('says how it broke a tie for its last place, and lets one of the best come back', async () => {
    const { admin } = site;
    const players = [];
    while (players.length < 5) players.push(await register(site.url));
    const league = await open(admin, {}, players, [2, 2, 9, 2, 1]);
    await runToEnd(admin, league);
    const cup = await open(admin, { Format: 'knockout', From: idOf(league), Top: 3 });
    expect((await ok(admin.get(cup))).TieBreak).toBe(
      `3 players share rank 2 in ${idOf(league)}. Top has room for the 2 with the best Seeding there.`,
    );
    await ok(players[2].delete(`${cup}/entry`));
    expect(await outcome(players[3].put(`${cup}/entry`, { Entry: 9 }))).toBe('409 tournament_closed');
    await ok(players[2].put(`${cup}/entry`, { Entry: 8 }));
    await runToEnd(admin, cup);
    expect(await entriesOf(admin, cup)).toEqual([8, 2, 2]);
  });

  it("waits for one that has not finished, and keeps a player's own entry if they are among the best", async () => {
    const { admin } = site;
    const players = await cast(4);
    const league = await open(admin, {}, players.slice(0, 3), [1, 2, 3]);
    const cup = await open(admin, { From: idOf(league), Top: 2 }, [players[3], players[1]], [50, 20]);
    expect(await outcome(admin.post(`${cup}/start`))).toBe('409 tournament_unfinished');
    await runToEnd(admin, league);
    await runToEnd(admin, cup);
    expect(await entriesOf(admin, cup)).toEqual([3, 20]);
  });

  it('passes over a season that is cancelled in advance', async () => {
    const { admin } = site;
    const players = await cast(3);
    const first = await open(admin, { Ladder: true }, players, [1, 2, 3]);
    const second = await open(admin, { Ladder: true, From: idOf(first) }, [players[0]], [7]);
    const third = await open(admin, { Ladder: true, From: idOf(second) });
    await ok(admin.delete(second));
    await until(admin, third, ({ From }) => From === idOf(first));
    await runToEnd(admin, first);
    await until(admin, third, ({ Players, Pending }) => Players === 3 && Pending === 0);
    expect((await ok(admin.get(`${third}/standings`))).map(({ Score }) => Score)).toEqual([7, 3, 2]);
  });

  it('takes the best of a cancelled ladder', async () => {
    const { admin } = site;
    const players = await cast(3);
    const ladder = await open(admin, { Ladder: true }, players, [2, 1, 3]);
    await untilIdle(admin, ladder);
    await ok(admin.delete(ladder));
    const cup = await open(admin, { From: idOf(ladder), Top: 2 });
    expect(namesIn(await ok(admin.get(`${cup}/standings`)))).toEqual([players[2].name, players[0].name]);
  });

  it('can get, change and lose its source while it waits, but only an earlier one of its game', async () => {
    const { admin } = site;
    const [war, earlier, cup, later] = [
      await open(admin, { Game: 'war' }),
      await open(admin, {}),
      await open(admin, {}),
      await open(admin, {}),
    ];
    for (const [body, detail] of [
      [{ From: 'nowhere' }, 'none has the id nowhere'],
      [{ From: idOf(war) }, 'is in war'],
      [{ From: idOf(later) }, 'made before this one'],
      [{ From: idOf(cup) }, 'made before this one'],
      [{ Top: 2 }, 'Top needs From'],
    ])
      expect((await admin.put(cup, body)).body).toMatchObject({
        code: 'invalid_field',
        detail: expect.stringContaining(detail),
      });
    expect(await ok(admin.put(cup, { From: idOf(earlier), Top: 2 }))).toMatchObject({ Top: 2 });
    expect(await ok(admin.put(cup, { From: null }))).toMatchObject({ From: null, Top: null });
    expect(await outcome(admin.post(`${cup}/start`))).toBe('409 too_few_players');
  });
});

onPostgres('seasons', () => {
  it.concurrent.for([
    ['one at a time', false],
    ['when every server was down at all the changes', true],
  ])('follow each other by themselves, %s', async ([, isDown], test) => {
    const { serve, sql, expectSound } = await rig(test);
    const server = await serve({ plugins });
    const admin = await register(server.url, 'admin');
    const players = await times(4, () => register(server.url));
    const season = (week, ...entering) =>
      open(
        admin,
        {
          Id: `week${week}`,
          Ladder: true,
          StartsAt: `2040-01-0${week}T00:00Z`,
          From: week > 1 ? `week${week - 1}` : null,
        },
        ...entering,
      );
    const paths = [
      await season(1, players.slice(0, 3), [1, 2, 3]),
      await season(2, [players[3]], [4]),
      await season(3, [players[0]], [9]),
    ];
    const letTimePass = (days) =>
      sql(
        `update tournaments set starts_at = starts_at - past, due_at = case when due_at = starts_at then due_at - past else due_at end
         from (select min(starts_at) + $1 * interval '1 day' - now() as past from tournaments where status = 'open') passed`,
        [days],
      );

    if (isDown) {
      await server.close();
      await letTimePass(3);
    }
    const watcher = client(isDown ? (await serve({ plugins })).url : server.url);
    const seeded = [];
    for (const path of paths) {
      if (!isDown) await letTimePass(0);
      expect((await ok(watcher.get(`${path}?wait=60`))).Status).toBe('finished');
      seeded.push(await entriesOf(watcher, path));
    }
    expect(seeded).toEqual([
      [3, 2, 1],
      [4, 3, 2, 1],
      [9, 4, 3, 2],
    ]);
    await expectSound();
  });

  it.concurrent('take over no player whose ban comes at the same moment', async (test) => {
    const { serve, store, expectSound } = await rig(test);
    const { url } = await serve({ plugins });
    const admin = await register(url, 'admin');
    const players = await times(3, () => register(url));
    const league = await open(admin, {}, players, [1, 2, 3]);
    await runToEnd(admin, league);
    const requests = await holdingBack(store.url, ['deals'], async (untilBlocked) => {
      const banning = ok(admin.put(`/bans/${players[0].name}`));
      await untilBlocked(1);
      const opening = open(admin, { From: idOf(league) });
      await untilBlocked(2);
      return [opening, banning];
    });
    const [next] = await Promise.all(requests);
    expect((await ok(admin.get(next))).Players).toBe(2);
    await expectSound();
  });
});
