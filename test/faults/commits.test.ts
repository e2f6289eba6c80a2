import pg from 'pg';
import { expect, it } from 'vitest';
import { outcomeOf, stock, via } from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import {
  BLOCKED_SESSIONS,
  battleIdOf,
  enrol,
  expectBattle,
  expectStats,
  inTime,
  rig,
} from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

const { storeBattles, commit } = STEPS;

async function behindProxy(test, players = 2) {
  const site = await rig(test);
  const through = await site.proxy();
  const { url } = await site.serve({ through });
  const [admin, red, blue, ...others] = await enrol(url, players);
  async function expectCounted(battles) {
    expect(await site.count('battles')).toBe(battles);
    for (const player of [red, blue]) await expectStats(player, battles);
  }
  return { ...site, through, admin, red, blue, others, expectCounted };
}

onPostgres('cutting the connection: all or nothing, and once', () => {
  it.concurrent('before, in and after the commit, on one server', async (test) => {
    const { through, red, blue, store, untilCount, expectCounted } = await behindProxy(test);
    for (const fault of ['cut', 'loseAnswer']) {
      await Promise.all([
        expectBattle(red, blue),
        through.holdAt(storeBattles).then((held) => held[fault]()),
      ]);
    }
    await expectCounted(2);

    const blocker = new pg.Client(store.url);
    await blocker.connect();
    await blocker.query('begin; lock table mtcg.battles');
    const battling = expectBattle(red, blue);
    await untilCount(BLOCKED_SESSIONS, 1);
    through.cutAll();
    await untilCount(BLOCKED_SESSIONS, 2);
    await blocker.end();
    await battling;
    await expectCounted(3);
  });

  it.concurrent('with a first try that arrives after the second', async (test) => {
    const { through, red, blue, expectCounted } = await behindProxy(test);
    const holding = through.holdAt(storeBattles);
    const battling = expectBattle(red, blue);
    const late = await holding;
    late.cutSender();
    await battling;
    await late.loseAnswer();
    await expectCounted(1);
  });

  it.concurrent('before, in and after the commit, across two servers', async (test) => {
    const { through, red, blue, serve, expectCounted } = await behindProxy(test);
    const away = via((await serve({ through })).url, blue);
    const faults = [
      [[storeBattles], 'cut'],
      [[storeBattles], 'loseAnswer'],
      [[storeBattles, commit], 'cut'],
      [[storeBattles, commit], 'cutSender'],
      [[storeBattles, commit], 'loseAnswer'],
    ];
    for (const [steps, fault] of faults) {
      const holding = steps.includes(commit) ? through.holdSecondTryAt(...steps) : through.holdAt(...steps);
      await Promise.all([expectBattle(red, away), holding.then((held) => held[fault]())]);
    }
    await expectCounted(faults.length);
  });

  it.concurrent.for(['down', 'hang'])(
    'says in time that the outcome is unknown if the database stays away (%s)',
    async (fault, test) => {
      const { through, red, blue, expectCounted } = await behindProxy(test);
      const holding = through.holdAt(storeBattles);
      const answering = Promise.all([red, blue].map((player) => player.post('/battles')));
      await (await holding).loseAnswer();
      through[fault]();
      const answers = await inTime(answering);
      expect(answers.map(outcomeOf)).toEqual(Array(2).fill('503 outcome_unknown'));
      expect(answers[0].body.detail).toContain('GET /battles');
      through.up();
      await expectCounted(1);
    },
  );

  it.concurrent('a battle that runs out of time takes no younger one with it, and is not sent later', async (test) => {
    const { through, red, blue, others, sql, count } = await behindProxy(test, 4);
    // Every commit fails as it would on a full disk, while reads go on.
    await sql(`create function refuse() returns trigger language plpgsql
      as $$ begin raise disk_full; end $$`);
    await sql('create trigger refuse before insert on battles execute function refuse()');
    const holding = through.holdAt(storeBattles);
    const ask = () => Promise.all([red, blue].map((player) => player.post('/battles')));
    const first = ask();
    // Left unanswered, the first try takes half of the time that the two older battles have.
    await holding;
    const second = ask();
    (await through.holdAt(storeBattles)).pass();
    const younger = expectBattle(...others);
    expect((await first).map(outcomeOf)).toEqual(Array(2).fill('503 outcome_unknown'));
    expect((await second).map(outcomeOf)).toEqual(Array(2).fill('503 database_unavailable'));
    // A try that was out at the deadline may rightly land. Once two more have been seen, it is over.
    for (let tries = 0; tries < 2; tries++) (await through.holdAt(storeBattles)).pass();
    await sql('drop trigger refuse on battles');
    await younger;
    expect(await count('battles')).toBe(1);
  });

  it.concurrent('a purchase cut before its commit is refused, and one cut after it is repeated by its key', async (test) => {
    const { through, admin, red } = await behindProxy(test);
    await stock(admin);
    await stock(admin);
    const buy = () =>
      red.post('/transactions/packages', undefined, { headers: { 'Idempotency-Key': 'lost-order' } });
    const [refused] = await Promise.all([
      buy(),
      through.holdAt(STEPS.begin, 'lost-order').then((held) => held.loseAnswer()),
    ]);
    expect(outcomeOf(refused)).toBe('503 database_unavailable');
    expect((await red.get('/wallet')).body.Coins).toBe(15);
    const [unknown] = await Promise.all([
      buy(),
      through.holdAt(STEPS.begin, 'lost-order', commit).then((held) => held.loseAnswer()),
    ]);
    expect(outcomeOf(unknown)).toBe('503 outcome_unknown');
    expect(outcomeOf(await buy())).toBe('201');
    expect((await red.get('/wallet')).body.Coins).toBe(10);
  });

  it.concurrent('a player who leaves while another server commits the battle still gets it', async (test) => {
    const { through, red, blue, serve, untilCount } = await behindProxy(test);
    const home = await serve();
    const leaving = via(home.url, blue).post('/battles');
    await untilCount('tickets', 1);
    const holding = through.holdSecondTryAt(storeBattles, commit);
    const answering = red.post('/battles');
    const held = await holding;
    const closing = home.close();
    held.pass();
    const answers = await Promise.all([leaving, answering, closing]);
    expect(outcomeOf(answers[0])).toBe('200');
    expect(battleIdOf(answers[0])).toBe(battleIdOf(answers[1]));
    expect((await red.get('/battles')).body).toHaveLength(1);
  });
});
