import pg from 'pg';
import { expect, it } from 'vitest';
import { client, keyed, ok, outcome, untilWaiting } from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import { BLOCKED_SESSIONS, battleIdOf, enrol, expectStats, rig } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

const ask = (player) => player.post('/battles', undefined, keyed('k'));

onPostgres('the key of a battle', () => {
  it('finds a battle whose server died after the commit', async (test) => {
    const { proxy, spawn, serve, untilCount, expectSound } = await rig(test);
    const through = await proxy();
    const dying = await spawn([], { through });
    const [, red, blue] = await enrol(dying.url, 2);
    const holding = through.holdAt(STEPS.storeBattles);
    const lost = Promise.allSettled([ask(red), ask(blue)]);
    const commit = await holding;
    await dying.stop('SIGKILL');
    commit.pass();
    await Promise.all([lost, untilCount('battles', 1)]);

    const { url } = await serve();
    const again = await Promise.all([red, blue].map(({ token }) => ask(client(url, token))));
    expect(again[0].text).toBe(await ok(again[1]));
    await expectStats(client(url, red.token), 1);
    await expectSound();
  });

  it('is free again once it has expired, though it is not swept yet', async (test) => {
    const { serve, sql } = await rig(test);
    const [, red, blue] = await enrol((await serve()).url, 2);
    const [first] = await Promise.all([ask(red), ask(blue)]);
    expect(await sql(`select from idempotency_keys where expires_at > now() + '23 hours'`)).toHaveLength(2);
    await sql(`update idempotency_keys set expires_at = now()`);
    const [second] = await Promise.all([ask(red), ask(blue)]);
    expect(battleIdOf(second)).not.toBe(battleIdOf(first));
    expect(await ok(ask(red))).toBe(await ok(second));
  });

  it('that another transaction takes during the commit costs the rival nothing', async (test) => {
    const { serve, store, untilCount } = await rig(test);
    const { url } = await serve();
    const [, red, blue, green] = await enrol(url, 3);
    const other = new pg.Client(store.url);
    await other.connect();
    test.onTestFinished(() => other.end());
    await other.query('begin');
    await other.query(
      `insert into mtcg.idempotency_keys select id, 'k', 'a purchase', '{}', now() + '1 hour' from mtcg.players where username = $1`,
      [red.name],
    );
    const [clashing, rival] = [ask(red), blue.post('/battles')];
    await untilCount(BLOCKED_SESSIONS, 1);
    await other.query('commit');
    expect(await outcome(clashing)).toBe('422 idempotency_key_reused');
    await untilWaiting(url, 1);
    expect(await ok(green.post('/battles'))).toBe(await ok(rival));
  });
});
