import { join } from 'node:path';
import pg from 'pg';
import { expect, it } from 'vitest';
import { emptyStore } from '../../src/db/admin/store.js';
import { SCHEMA_VERSION } from '../../src/db/migrate.js';
import { openDatabase } from '../../src/db/open.js';
import { addGames } from '../../src/db/queries/standings.js';
import { succeeds } from '../cli/outcomes.js';
import { client, ok, outcomeOf, PASSWORD, register, stock, untilWaiting, via } from '../support/client.js';
import { mtcg } from '../support/processes.js';
import {
  BLOCKED_SESSIONS,
  enrol,
  eventually,
  expectBattle,
  expectStats,
  rig,
  times,
} from '../support/rig.js';
import { SECURE } from '../support/servers.js';
import { onPostgres, scratchFolder } from '../support/stores.js';

onPostgres('servers that share a database', () => {
  it.concurrent('migrate an empty one together', async (test) => {
    const { store, count } = await rig(test, 'bare postgres');
    const opened = await times(4, () => openDatabase(store.storage));
    await Promise.all(opened.map(({ backend }) => backend.close()));
    expect(await count('migrations')).toBe(SCHEMA_VERSION);
  });

  it.concurrent('add the games of their plugins together', async (test) => {
    const { store, count } = await rig(test);
    const opened = await times(4, () => openDatabase(store.storage));
    test.onTestFinished(() => Promise.all(opened.map(({ backend }) => backend.close())));
    const before = await count('games');
    for (const game of ['chess', 'go', 'nim'])
      await Promise.all(opened.map((db) => db.maintenance('write', (sql) => addGames(sql, [game]))));
    expect(await count('games')).toBe(before + 3);
  });

  it.concurrent('share logouts and the limit on failed logins', async (test) => {
    const { serve } = await rig(test);
    const servers = await times(2, () => serve(SECURE));
    const player = await register(servers[0].url);
    const away = via(servers[1].url, player);
    await ok(away.get('/stats'));
    await ok(player.delete('/sessions'));
    expect(outcomeOf(await away.get('/stats'))).toBe('401 invalid_token');

    const logIn = (index, Password) =>
      client(servers[index % 2].url).post('/sessions', { Username: player.name, Password });
    for (let index = 0; index < 10; index++)
      expect((await logIn(index, 'not the password')).status).toBe(401);
    for (const index of [0, 1]) expect(outcomeOf(await logIn(index, PASSWORD))).toBe('429 too_many_logins');
  });

  it.concurrent('share idempotency keys, and never show a stale stack', async (test) => {
    const { serve } = await rig(test);
    const servers = await times(2, () => serve());
    const [admin, player] = await enrol(servers[0].url, 1);
    const callers = servers.map(({ url }) => via(url, player));
    for (const caller of callers) expect(await ok(caller.get('/cards'))).toHaveLength(5);
    await times(3, () => stock(admin));
    const headers = { 'Idempotency-Key': 'one-order' };
    const bought = await times(10, (index) =>
      ok(callers[index % 2].post('/transactions/packages', undefined, { headers })),
    );
    expect(bought).toEqual(Array(10).fill(bought[0]));
    for (const caller of callers) expect(await ok(caller.get('/cards'))).toHaveLength(10);
  });

  it.concurrent.for([1, 2])('serve nothing stale after a reset (%i running)', async (running, test) => {
    const { serve, store, count } = await rig(test);
    const servers = await times(running, () => serve());
    const [first, last] = [servers[0].url, servers.at(-1).url];
    const [, red, blue] = await enrol(first, 2);
    await expectBattle(red, via(last, blue));
    await ok(red.get('/cards'));
    const waiting = red.post('/battles');
    await untilWaiting(first, 1);

    expect((await mtcg(['reset', '--yes', ...store.flags])).code).toBe(0);
    expect(outcomeOf(await waiting)).toBe('503 store_replaced');
    expect(outcomeOf(await red.get('/cards'))).toBe('401 invalid_token');
    const [namesake, rival] = [await register(first, red.name), await register(last, blue.name)];
    expect(await ok(namesake.get('/cards'))).toEqual([]);
    expect(outcomeOf(await namesake.post('/battles'))).toBe('409 no_deck');
    await expectStats(namesake, 0);
    await expectBattle(namesake, rival, '?game=war');
    expect(await count('battles')).toBe(1);
  });

  it.concurrent('can be reset while a transaction takes the tables in another order', async (test) => {
    const { store, untilCount } = await rig(test);
    await (await openDatabase(store.storage)).backend.close();
    const rival = new pg.Client(store.url);
    await rival.connect();
    await rival.query('begin; select from mtcg.standings');
    const resetting = mtcg(['reset', '--yes', ...store.flags]);
    await untilCount(BLOCKED_SESSIONS, 1);
    // Whoever has waited longer usually loses the deadlock, and that is the reset.
    await rival.query('select from mtcg.players').catch(() => {});
    await rival.end();
    expect(await resetting).toMatchObject({ code: 0, stderr: '' });
  });

  it.concurrent('stop taking classic tokens once one of them serves secure ones', async (test) => {
    const { serve } = await rig(test);
    const [admin] = await enrol((await serve()).url, 0);
    await ok(admin.get('/cards'));
    await serve({ tokens: 'secure' });
    expect(outcomeOf(await admin.get('/cards'))).toBe('401 invalid_token');
  });

  it.concurrent('answer 401 to a caller whom a reset takes away in mid-request', async (test) => {
    const { serve, proxy, store, markPlayerIds } = await rig(test);
    const [through, idOf] = [await proxy(), await markPlayerIds()];
    const [admin] = await enrol((await serve({ through })).url, 0);
    const db = await openDatabase(store.storage);
    const holding = through.holdAt(idOf(0));
    const asking = admin.get('/users/admin');
    const held = await holding;
    await db.maintenance('write', emptyStore).finally(() => db.backend.close());
    held.pass();
    expect(outcomeOf(await asking)).toBe('401 invalid_token');
  });

  it.concurrent("show no card of the old store once a restore has given its row's id to another", async (test) => {
    const [old, other] = [await rig(test), await rig(test)];
    const [, reader] = await enrol((await old.serve()).url, 1);
    const [, restored] = await enrol((await other.serve()).url, 1);
    expect((await ok(reader.get('/transactions')))[0].CardsIn).toContainEqual(reader.spare);
    const file = join(scratchFolder(), 'backup.jsonl');
    await succeeds(['backup', file, ...other.store.flags]);
    await succeeds(['reset', '--yes', ...old.store.flags]);
    await succeeds(['restore', file, ...old.store.flags]);
    expect((await ok(via(reader.url, restored).get('/transactions')))[0].CardsIn).toContainEqual(
      restored.spare,
    );
  });

  it('can be reset under load', async (test) => {
    const { serve, store, count, expectSound } = await rig(test);
    const servers = await times(2, () => serve({ restock: true }));
    const [admin, ...players] = await enrol(servers[0].url, 4);
    const outcomes = [];
    async function untilUnknown(ask) {
      do outcomes.push(outcomeOf(await ask()));
      while (outcomes.at(-1) !== '401 invalid_token');
    }
    const load = Promise.all(
      players.flatMap((player, index) => {
        const caller = via(servers[index % 2].url, player);
        const keyed = () => ({ headers: { 'Idempotency-Key': String(outcomes.length) } });
        return [
          untilUnknown(() => caller.post('/battles')),
          untilUnknown(() => caller.post('/transactions/packages', undefined, keyed())),
          untilUnknown(() => admin.post('/transactions/coins', { Username: player.name, Amount: 5 })),
        ];
      }),
    );
    await eventually(() => expect(outcomes.length).toBeGreaterThan(50));
    expect(await mtcg(['reset', '--yes', ...store.flags])).toMatchObject({ code: 0, stderr: '' });
    await load;
    expect(outcomes).not.toContain('500 handler_failed');
    for (const table of ['players', 'battles', 'ledger']) expect(await count(table)).toBe(0);
    await expectSound();
  });
});
