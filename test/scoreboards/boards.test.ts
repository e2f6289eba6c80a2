import { expect, it, onTestFinished } from 'vitest';
import { Scoreboards } from '../../src/battles/scoreboards/scoreboards.js';
import { openDatabase } from '../../src/db/open.js';
import { createDatabase, runSql, startPostgres } from '../support/postgres.js';
import { eventually } from '../support/rig.js';
import { newStore, onBothBackends, onPostgres } from '../support/stores.js';
import { boardBySql, KINDS, trimNow } from './support.js';

const PLAYERS = 2_500;
const [BY_ELO] = KINDS;

/** A store with more players than one slice of a load takes. `afterLoading` runs after each slice. */
async function filledStore(storage, maxStandings = undefined) {
  const db = await openDatabase(storage);
  onTestFinished(() => db.backend.close());
  const sql = (text, values) => db.query(text, values);
  await sql(
    `with added as (
       insert into players (username, name_key, password_hash) select n, n, '' from generate_series(1, $1::int) n returning id)
     insert into standings (player_id, game, elo, rating, deviation, played_at)
     select id, name, id * 7 % 90, 1500 + id * 13 % 700 / 3.0, 60 + id % 99, now() from added, games`,
    [PLAYERS],
  );
  const store = { sql, slices: 0, afterLoading: async () => {} };
  async function query(text, values) {
    const rows = await sql(text, values);
    if (rows[0]?.standings) await store.afterLoading(++store.slices);
    return rows;
  }
  const boards = new Scoreboards({ query }, undefined, maxStandings);
  async function expectRight(game, kind = BY_ELO) {
    const { rows } = await boards.of(game).read(kind, (ranking) => ranking.page(undefined, PLAYERS));
    expect(rows.map(({ rank, playerId, standing }) => [rank, playerId, standing.elo]).join(' ')).toBe(
      (await boardBySql(sql, game, kind)).map(({ Rank, id, Elo }) => [Rank, id, Elo]).join(' '),
    );
  }
  return Object.assign(store, { boards, expectRight });
}

onBothBackends('a scoreboard in memory', (backend) => {
  it('takes in what changes while it loads, and loads again only after it has missed two trims', async () => {
    const store = await filledStore((await newStore(backend)).storage);
    const { sql, boards, expectRight } = store;
    const shuffle = () =>
      sql('update standings set elo = (elo * 31 + player_id) % 97 where player_id % 3 > 0');
    store.afterLoading = async (slices) => {
      await shuffle();
      await sql('delete from standings where player_id = $1', [slices]);
      await trimNow(sql);
    };
    for (const kind of KINDS) await expectRight('war', kind);
    expect(store.slices).toBe(3);

    for (let trims = 0; trims < 3; trims++) {
      await shuffle();
      await trimNow(sql);
      await boards.keepUp();
    }
    for (const kind of KINDS) await expectRight('war', kind);
    expect(store.slices).toBe(3);

    store.afterLoading = async () => {};
    await shuffle();
    await trimNow(sql);
    await trimNow(sql);
    expect(await sql('select from standing_changes')).toEqual([]);
    await expectRight('war');
    expect(store.slices).toBe(6);
  });

  it('gives way to those that were read later when they are too many', async () => {
    const store = await filledStore((await newStore(backend)).storage, 2 * PLAYERS);
    for (const game of ['war', 'mtcg', 'war', 'connect4']) await store.expectRight(game);
    await store.boards.keepUp();
    expect([store.boards.size, store.slices]).toEqual([2 * PLAYERS, 9]);
    await store.expectRight('war');
    expect(store.slices).toBe(9);
    await store.expectRight('mtcg');
    expect(store.slices).toBe(12);
  });
});

onPostgres('a scoreboard whose PostgreSQL has crashed', () => {
  it("misses no change that has an earlier transaction's id", async () => {
    // Nothing writes the log to the disk, so the crash forgets the transactions that were rolled back.
    const postgres = await startPostgres({ wal_writer_delay: '10s', autovacuum: 'off' });
    onTestFinished(() => postgres.remove());
    const databaseUrl = await createDatabase(postgres.url);
    const { sql, expectRight } = await filledStore({ databaseUrl });
    await expectRight('war');
    for (let count = 0; count < 20; count++)
      await sql('select 1 / (pg_current_xact_id() is null)::int').catch(() => {});
    await expectRight('war');

    const [{ pid }] = await sql('select pg_backend_pid() as pid');
    process.kill(pid, 'SIGKILL');
    const isBack = 'select from pg_stat_activity where pid = $1';
    await eventually(async () => expect(await runSql(databaseUrl, isBack, [pid])).toEqual([]));
    await eventually(() => sql('update standings set elo = 500 where player_id = 1'));
    await expectRight('war');
  });
});
