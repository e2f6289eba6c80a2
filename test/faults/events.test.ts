import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { addEvent, readEvents } from '../../src/db/queries/events.js';
import { befriend, idsOf, ok, outcome, untilWaiting, via } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { enrol, eventually, rig, times } from '../support/rig.js';
import { newStore, onBothBackends, onPostgres } from '../support/stores.js';

const untilParked = (server, count) =>
  eventually(async () => expect(await metric(server, 'mtcg_waiting_polls')).toBe(count));

onBothBackends('the store of events', (backend) => {
  it('keeps the last 1,000 for 30 days, and numbers on after them', async () => {
    const db = await openDatabase((await newStore(backend)).storage);
    onTestFinished(() => db.backend.close());
    const add = (sql) => addEvent(sql, [1, 2], { kind: 'coins', amount: 1 });
    const kept = async () =>
      (await readEvents(db, [{ player: 1, after: 0, limit: 2_000 }]))[0].map(({ id }) => id);
    await db.maintenance('write', async (sql) => {
      for (let count = 0; count < 1_003; count++) await add(sql);
    });
    expect(await kept()).toEqual(Array.from({ length: 1_000 }, (_, index) => index + 4));
    await db.query(`update events set at = at - interval '30 days'`);
    await add(db);
    expect(await kept()).toEqual([1_004]);
  });

  it('lets a throttled event through again once its time is over', async () => {
    const db = await openDatabase((await newStore(backend)).storage);
    onTestFinished(() => db.backend.close());
    const add = () => addEvent(db, [1], { kind: 'invitation', from: 2 }, { key: 'k', seconds: 60 });
    await times(5, add);
    await db.query(`update attempts set expires_at = expires_at - interval '60 seconds'`);
    await times(5, add);
    expect(await db.query('select id from events order by id')).toEqual([{ id: 1 }, { id: 2 }]);
  });
});

onPostgres('a parked poll', () => {
  it('holds no connection, hears of an event made while its server was cut off, and ends at a shutdown', async (test) => {
    const { proxy, serve, count } = await rig(test);
    const through = await proxy();
    const [east, west] = [await serve(), await serve({ through, metricsPort: 0 })];
    const [admin, red, blue] = await enrol(east.url, 2);
    const [reds, blues] = [red, blue].map((player) =>
      times(50, () => via(west.url, player).get('/events?wait=600')),
    );
    await untilParked(west, 100);
    await eventually(async () =>
      expect(await count(`pg_stat_activity where datname = current_database() and state <> 'idle'`)).toBe(1),
    );

    through.down();
    await ok(admin.post('/transactions/coins', { Username: red.name, Amount: 1 }));
    through.up();
    for (const answer of await reds) expect(idsOf(await ok(answer))).toEqual([1]);
    await west.close();
    for (const answer of await blues) expect(await outcome(answer)).toBe('503 shutting_down');
  });

  it('hears of a challenge whose first announcement failed', async (test) => {
    const { serve, sql } = await rig(test);
    const { url } = await serve();
    const [, red, blue] = await enrol(url, 2);
    await befriend(red, blue);
    await sql(
      `create sequence tries; alter table events add check (kind <> 'challenge' or nextval('tries') > 1) not valid`,
    );
    const challenge = red.post(`/battles?opponent=${blue.name}`);
    await untilWaiting(url, 1);
    expect(await ok(blue.get('/events?after=1&wait=600'))).toMatchObject([{ Id: 2, Kind: 'challenge' }]);
    expect(await ok(blue.post(`/battles?opponent=${red.name}`))).toBe(await ok(challenge));
  });
});
