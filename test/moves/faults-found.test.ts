import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { CHANNELS } from '../../src/db/backends/backend.js';
import { openDatabase } from '../../src/db/open.js';
import { storeMoves } from '../../src/db/queries/moves.js';
import { MAX_IN_NOTICE, readNotice } from '../../src/db/queries/running.js';
import { meetOn, playAll } from '../support/moves.js';
import { mtcg } from '../support/processes.js';
import { eventually, rig } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

onPostgres('running battles', () => {
  it('are audited by their moves, and do not count as draws', async (test) => {
    const { serve, store } = await rig(test);
    const site = await serve();
    await playAll(await meetOn(site, site), [4, 4]);
    const { code, stdout } = await mtcg(['audit', ...store.flags]);
    expect(code, stdout).toBe(0);
    expect(stdout).toContain('Running battles have their rows and moves');
  });

  it('are not all read for one move, by a plan that was made when there was only one', async (test) => {
    const { serve, store, sql } = await rig(test);
    const site = await serve();
    await meetOn(site, site);
    await sql('vacuum analyze running_battles');
    const [{ id, state }] = await sql('select id, state from running_battles');
    const db = await openDatabase(store.storage);
    onTestFinished(() => db.backend.close());

    const rowsRead = await db.transaction(async (session) => {
      const at = (number) => ({ number, state, toMove: 0 });
      const move = (number) =>
        storeMoves(session, [{ id, before: at(number), move: '4', after: at(number + 1), ending: null }], '');
      await move(1);
      await session.query(
        `insert into running_battles
         select (jsonb_populate_record(r, jsonb_build_object('id', md5(n::text)))).* from running_battles r, generate_series(1, 1000) n`,
      );
      expect(await move(2)).toEqual([[expect.any(Number), expect.any(Number)]]);
      const [{ count }] = await session.query(
        `select (idx_tup_fetch + seq_tup_read)::int as count from pg_stat_xact_user_tables where relname = 'running_battles'`,
      );
      await session.query('delete from running_battles where id <> $1', [id]);
      return count;
    });
    expect(rowsRead).toBeLessThan(20);
  });

  it('are all named to the other servers in one notice, for the largest batch and the longest ids', async (test) => {
    const { serve, store, sql } = await rig(test);
    const site = await serve();
    await meetOn(site, site);
    await site.close();
    const rows = await sql(
      `insert into running_battles
       select (jsonb_populate_record(r, jsonb_build_object('id', md5(n::text), 'first_id', 2e9::int, 'second_id', 2e9::int + 1))).*
       from running_battles r, generate_series(1, ${MAX_IN_NOTICE}) n returning id, state`,
    );
    const db = await openDatabase(store.storage);
    onTestFinished(() => db.backend.close());
    const notices = [];
    db.backend.listen(CHANNELS.moves, (text) => notices.push(text));
    await eventually(() => expect(notices).toEqual(['']));

    const moves = rows.map(({ id, state }) => {
      const at = (number) => ({ number, state, toMove: 0 });
      return { id, before: at(1), move: '4', after: at(2), ending: null };
    });
    await storeMoves(db, moves, randomUUID());
    await eventually(() => expect(notices).toHaveLength(2));
    const changes = readNotice(notices[1]);
    expect(new Set(changes)).toEqual(new Set(rows.map(({ id }) => ({ id, players: [2e9, 2e9 + 1] }))));
    await sql('delete from running_battles where first_id = 2e9');
    await sql('delete from moves');
  });
});
