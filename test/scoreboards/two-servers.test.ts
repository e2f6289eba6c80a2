import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import pg from 'pg';
import { expect, it, vi } from 'vitest';
import { seededRoll } from '../../src/games/random.js';
import { DAY_MS } from '../../src/games/ratings.js';
import { succeeds } from '../cli/outcomes.js';
import { battle, linkOf, ok, pagesOf, register, via } from '../support/client.js';
import { eventually, rig, times } from '../support/rig.js';
import { onPostgres, scratchFolder } from '../support/stores.js';
import { boardBySql, KINDS, trimNow } from './support.js';

const GAMES = ['war', 'mtcg'];
const ROUNDS = 4;

const shown = (rows) =>
  rows.map(({ Rank, Username, Name, Elo, Rating, Wins, Losses }) => [
    Rank,
    Username,
    Name,
    Elo,
    Rating,
    Wins,
    Losses,
  ]);

onPostgres('the scoreboards of two servers', () => {
  it.for(['5c0e'])('agree with plain SQL after every change, with the seed %s', async (seed, test) => {
    const { serve, sql, store } = await rig(test);
    const urls = (await times(2, () => serve())).map(({ url }) => url);
    const roll = seededRoll(seed);
    const pick = (items) => items[roll(items.length)];
    const take = (items) => items.splice(roll(items.length), 1)[0];
    const anywhere = (player) => via(pick(urls), player);

    const admin = await register(urls[0], 'admin');
    // Only the slow transactions change the sleeper, so nothing else waits for their locks.
    const sleeper = await register(urls[1], 'sleeper');
    let [active, banned] = [await times(7, (index) => register(urls[0], `first${index}`)), []];
    let registered = 0;

    const slow = new pg.Client({ connectionString: store.url, options: '-c search_path=mtcg' });
    await slow.connect();
    test.onTestFinished(() => slow.end());
    const realNow = Date.now;
    let daysLater = 0;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + daysLater * DAY_MS);
    test.onTestFinished(() => clock.mockRestore());

    const rowsSeen = { proven: 0, all: 0 };
    async function compareBoard(game, kind, cause) {
      const expected = await boardBySql(sql, game, kind);
      rowsSeen[kind.proven ? 'proven' : 'all'] += expected.length;
      const limit = 2 + roll(7);
      const path = `/scoreboard?game=${game}&by=${kind.by}&proven=${kind.proven}&limit=${limit}`;
      const what = `${path} after ${cause}`;
      const me = pick([...active, sleeper]);
      const own = expected.findIndex(({ Username }) => Username === me.name);
      const [pager, other] = roll(2) ? urls : urls.toReversed();
      expect(shown((await pagesOf(via(pager, me), path)).flat()), what).toEqual(shown(expected));
      if (own < 0) {
        const sheet = parse(await ok(via(other, me).get(`${path}&format=csv`)), {
          bom: true,
          columns: true,
        });
        return expect(shown(sheet), what).toEqual(shown(expected).map((row) => row.map(String)));
      }
      const first = Math.max(0, own - Math.floor(limit / 2));
      const around = await via(other, me).get(`${path}&around=me`);
      expect(shown(around.body), what).toEqual(shown(expected.slice(first, first + limit)));
      const previous = linkOf(around, 'prev');
      expect(Boolean(previous), what).toBe(first > 0);
      if (!previous) return;
      const before = expected.slice(Math.max(0, first - limit)).slice(0, limit);
      expect(shown(await ok(anywhere(me).get(previous))), what).toEqual(shown(before));
    }
    async function compareAll(cause) {
      for (const game of GAMES) for (const kind of KINDS) await compareBoard(game, kind, cause);
    }

    const changes = {
      async battles() {
        for (let left = 1 + roll(4); left > 0; left--) {
          const players = [...active];
          await battle(anywhere(take(players)), anywhere(take(players)), 'war');
        }
      },
      async registrations() {
        active.push(await register(pick(urls), `later${registered++}`));
      },
      async 'a new name'() {
        const player = pick(active);
        await ok(anywhere(player).put(`/users/${player.name}`, { Name: `Name ${roll(100)}` }));
      },
      async 'a ban'() {
        banned.push(take(active));
        await ok(anywhere(admin).put(`/bans/${banned.at(-1).name}`, {}));
      },
      async 'a lifted ban'() {
        if (banned.length === 0) return;
        active.push(take(banned));
        await ok(anywhere(admin).delete(`/bans/${active.at(-1).name}`));
      },
      async 'a deletion'() {
        await ok(anywhere(admin).delete(`/users/${take(active).name}`));
      },
      async 'long careers'() {
        for (const { name } of [pick(active), pick(active), pick(active)])
          await sql(
            `update standings set deviation = $2, played_at = to_timestamp($3::float8 / 1000) - interval '1 hour'
             where player_id = (select id from players where username = $1)`,
            [name, 50 + roll(60), Date.now() - roll(40) * DAY_MS],
          );
      },
      'days away'() {
        daysLater += 5 + roll(30);
      },
      async 'a transaction that commits after a later one'() {
        await slow.query('begin');
        await slow.query(
          `update standings set elo = elo + $1::int, rating = rating + $1::int
           where player_id = (select id from players where username = 'sleeper')`,
          [pick([-7, 3, 11])],
        );
        await changes.battles();
        await compareAll('a battle beside an open transaction');
        for (let trims = roll(3); trims > 0; trims--) await trimNow(sql);
        await slow.query('commit');
      },
      async 'battles that have left the log'() {
        await changes.battles();
        await trimNow(sql);
        await trimNow(sql);
      },
    };

    const backup = { file: join(scratchFolder(), 'backup') };
    await compareAll('the start');
    for (let round = 0; round < ROUNDS; round++) {
      for (const left = Object.entries(changes); left.length > 0; ) {
        const [cause, change] = take(left);
        await change();
        await compareAll(cause);
      }
      if (round === 0) {
        await succeeds(['backup', backup.file, ...store.flags]);
        Object.assign(backup, { active: [...active], banned: [...banned] });
      } else if (round === ROUNDS - 2) {
        await succeeds(['reset', '--yes', ...store.flags]);
        await succeeds(['restore', backup.file, ...store.flags]);
        ({ active, banned } = backup);
        await compareAll('a restore');
        // A server that has yet to hear of the restore would end the requests for battles when it does.
        await eventually(() => battle(via(urls[0], active[0]), via(urls[1], active[1]), 'war'));
      }
    }
    expect(rowsSeen.proven).toBeGreaterThan(100);
    expect(rowsSeen.all).toBeGreaterThan(rowsSeen.proven);
  });

  it('empty the log of changes by themselves while nobody reads, also beside a transaction that stays open', async (test) => {
    const { serve, sql, store, count, untilCount } = await rig(test);
    const [{ url }] = await times(2, () => serve());
    const open = new pg.Client({ connectionString: store.url });
    await open.connect();
    test.onTestFinished(() => open.end());
    await open.query('begin; select pg_current_xact_id()');
    await battle(await register(url), await register(url), 'war');
    expect(await count('standing_changes')).toBeGreaterThan(0);
    await sql(`update standing_trims set trimmed_at = now() - interval '1 hour'`);
    await untilCount('standing_changes', 0);
  });
});
