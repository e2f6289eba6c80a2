import { expect, it } from 'vitest';
import { ok, outcomeOf, via } from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import { battleIdOf, enrol, expectBattle, expectStats, rig } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

const LIVE_SERVERS = 'servers where lease_until > now()';

/** `red` calls a process that the test may kill or freeze. The others call a server that stays. */
async function twoServers(test) {
  const site = await rig(test);
  const through = await site.proxy();
  const [doomed, steady] = await Promise.all([site.spawn([], { through }), site.serve()]);
  const [, red, blue, green] = await enrol(steady.url, 3);
  return { ...site, through, doomed, red: via(doomed.url, red), blue, green };
}

onPostgres('losing a server', () => {
  it.concurrent('kill a server that has waiters: once its lease ends, nobody is paired with them', async (test) => {
    const { doomed, red, blue, green, count, untilCount } = await twoServers(test);
    red.post('/battles').catch(() => {});
    await untilCount('tickets', 1);
    await doomed.stop('SIGKILL');
    expect(
      await count(`tickets t join servers s on s.id = server_id where lease_until < now() + interval '5 s'`),
    ).toBe(1);
    await untilCount(LIVE_SERVERS, 1);
    expect(outcomeOf(await blue.post('/battles?wait=1'))).toBe('409 no_opponent');
    await expectBattle(blue, green);
    expect(await count('battles')).toBe(1);
  });

  it.concurrent('kill a server in its commit: the waiter elsewhere gets another opponent', async (test) => {
    const { through, doomed, red, blue, green, count, untilCount } = await twoServers(test);
    const waiting = blue.post('/battles');
    await untilCount('tickets', 1);
    const holding = through.holdSecondTryAt(STEPS.storeBattles, STEPS.commit);
    red.post('/battles').catch(() => {});
    await holding;
    await doomed.stop('SIGKILL');
    await untilCount(LIVE_SERVERS, 1);
    const other = await green.post('/battles');
    expect(outcomeOf(other)).toBe('200');
    expect(battleIdOf(await waiting)).toBe(battleIdOf(other));
    expect(await count('battles')).toBe(1);
  });

  it.concurrent('freeze a server past its timeouts and resume it: each battle counts once', async (test) => {
    const { through, doomed, red, blue, green, count, untilCount } = await twoServers(test);
    const waiting = blue.post('/battles');
    await untilCount('tickets', 1);
    const holding = through.holdSecondTryAt(STEPS.storeBattles);
    const frozen = red.post('/battles');
    const store = await holding;
    doomed.child.kill('SIGSTOP');
    store.pass();
    await untilCount(LIVE_SERVERS, 1);
    await Promise.all([ok(waiting), ok(green.post('/battles'))]);

    doomed.child.kill('SIGCONT');
    await Promise.all([ok(frozen), ok(green.post('/battles'))]);
    expect(await count('battles')).toBe(2);
    await Promise.all([expectStats(red, 1), expectStats(blue, 1), expectStats(green, 2)]);
  });

  it.concurrent('a server that resumes answers with the battle that another played meanwhile', async (test) => {
    const { doomed, red, blue, sql, untilCount } = await twoServers(test);
    const frozen = red.post('/battles');
    await untilCount('tickets', 1);
    doomed.child.kill('SIGSTOP');
    // However slow this machine is, the lease lasts until the battle.
    await sql(`update servers set lease_until = now() + interval '1 minute'`);
    const answer = await blue.post('/battles');
    doomed.child.kill('SIGCONT');
    expect(outcomeOf(answer)).toBe('200');
    expect((await frozen).text).toBe(answer.text);
  });

  it.concurrent('a server that is stopped takes its tickets with it', async (test) => {
    const { doomed, red, count, untilCount } = await twoServers(test);
    const waiting = red.post('/battles');
    await untilCount('tickets', 1);
    expect(await doomed.stop()).toBe(0);
    expect(outcomeOf(await waiting)).toBe('503 shutting_down');
    expect([await count('tickets'), await count('servers')]).toEqual([0, 1]);
  });
});
