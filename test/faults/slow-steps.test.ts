import pg from 'pg';
import { expect, it } from 'vitest';
import { ok, outcomeOf } from '../support/client.js';
import { enrol, expectBattle, expectStats, inTime, rig } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

onPostgres('a battle request that is held up', () => {
  it.concurrent('at every step before it waits is refused within 10 s, and never joins the queue', async (test) => {
    const { serve, proxy, markPlayerIds } = await rig(test);
    const [through, idOf] = [await proxy(), await markPlayerIds()];
    const [, red, blue] = await enrol((await serve({ through })).url, 2);
    await ok(red.put(`/friends/${blue.name}`));
    await ok(blue.put(`/friends/${red.name}`));
    const passes = [];
    const slowDown = async () => {
      // The token's lookup, the opponent's, and the deck's.
      for (const step of [red.name, blue.name, `{"${idOf(1)}"}`]) {
        const held = await through.holdAt(step);
        passes.push(new Promise((passed) => setTimeout(() => passed(held.pass()), 3_500)));
      }
    };
    const [answer] = await inTime(Promise.all([red.post(`/battles?opponent=${blue.name}`), slowDown()]));
    expect(outcomeOf(answer)).toBe('503 database_unavailable');
    await Promise.all(passes);
    expect(outcomeOf(await blue.post(`/battles?opponent=${red.name}&wait=1`))).toBe('409 no_opponent');
  });

  it.concurrent('by a locked standing holds up no other battle, and is refused plainly', async (test) => {
    const { serve, store } = await rig(test);
    const [, locked, rival, ...others] = await enrol((await serve()).url, 4);
    await ok(locked.put(`/friends/${rival.name}`));
    await ok(rival.put(`/friends/${locked.name}`));
    const challenge = () =>
      Promise.all([
        locked.post(`/battles?opponent=${rival.name}`),
        rival.post(`/battles?opponent=${locked.name}`),
      ]);
    const blocker = new pg.Client(store.url);
    await blocker.connect();
    await blocker.query('begin');
    await blocker.query(
      'select from mtcg.standings where player_id = (select id from mtcg.players where username = $1) for update',
      [locked.name],
    );
    let answers;
    const held = inTime(challenge()).then((both) => (answers = both));
    // The locked player's rival is among those who go on.
    let battles = 0;
    for (; !answers; battles++) await expectBattle(others[0], battles % 2 ? rival : others[1]);
    await held;
    expect(answers.map(outcomeOf)).toEqual(Array(2).fill('503 database_unavailable'));
    expect(battles).toBeGreaterThan(2);

    const waiting = challenge();
    await expectBattle(...others);
    await blocker.end();
    expect((await waiting).map(outcomeOf)).toEqual(['200', '200']);
    await expectStats(locked, 1);
  });
});
