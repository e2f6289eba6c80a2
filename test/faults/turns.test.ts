import pg from 'pg';
import { expect, it } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { findCallers } from '../../src/db/queries/callers.js';
import { CardCache } from '../../src/economy/card-cache.js';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import { client, idsOf, ok, outcomeOf, PASSWORD, pagesOf, register, tally } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { BLOCKED_SESSIONS, enrol, eventually, expectBattle, rig, times } from '../support/rig.js';
import { onBothBackends, onPostgres } from '../support/stores.js';

/** A player who has bought that many packages. */
async function collector(url, packages) {
  const [admin, player] = [await register(url, 'admin'), await register(url)];
  await ok(admin.post('/transactions/coins', { Username: player.name, Amount: 5 * packages }));
  const cards = [];
  while (cards.length < 5 * packages) cards.push(...(await ok(player.post('/transactions/packages'))));
  return { ...player, cards };
}

async function lockRowOf({ name }, store, { onTestFinished }) {
  const holder = new pg.Client(store.url);
  await holder.connect();
  onTestFinished(() => holder.end());
  await holder.query('begin');
  await holder.query('select from mtcg.players where username = $1 for no key update', [name]);
  return () => holder.query('rollback');
}

onPostgres("one player's share", () => {
  it('leaves connections for the others while 200 writes wait on one row', async (test) => {
    const { serve, store, count } = await rig(test);
    const { url } = await serve();
    const [, writer, red, blue] = await enrol(url, 3);
    const unlock = await lockRowOf(writer, store, test);
    const writes = times(200, () => writer.put('/deck', idsOf(writer.deck)));
    await eventually(async () => expect(await count(BLOCKED_SESSIONS)).toBeGreaterThanOrEqual(6));

    await expectBattle(red, blue);
    await Promise.all([ok(red.get('/health')), ok(red.put('/deck', idsOf(red.deck)))]);
    expect(await count(BLOCKED_SESSIONS)).toBe(6);
    await unlock();
    // On a slow machine the last of them may run out of time.
    expect(Object.keys(tally(await writes)).join()).toMatch(/^200(,503 overloaded)?$/);
  });

  it('refuses writes that waited too long, and none of them runs or is in doubt', async (test) => {
    const { serve, store, count } = await rig(test);
    const { url } = await serve();
    const [admin, player] = await enrol(url, 1);
    const unlock = await lockRowOf(player, store, test);
    const topUp = () => admin.post('/transactions/coins', { Username: player.name, Amount: 1 });
    const answers = await times(60, topUp);
    expect(new Set(answers.map(outcomeOf))).toEqual(new Set(['503 database_unavailable', '503 overloaded']));
    for (const { headers } of answers) expect(headers.get('retry-after')).toBe('1');
    await unlock();
    await ok(topUp());
    expect(await count(`ledger where kind = 'topup'`)).toBe(1);
  });

  it('of odds and of password checks is refused when it is full, and another is served', async (test) => {
    const { serve } = await rig(test);
    const { url } = await serve({ trustProxy: true, tokens: 'classic' });
    const [, greedy, modest] = await enrol(url, 2);
    const deck = ['Dragon', 'WaterSpell', 'Knight', 'Ork'].map((Name, Damage) => ({ Name, Damage }));
    const odds = (player) => player.post('/odds', { Decks: [deck, deck] });
    const logIn = (player) => {
      const headers = { 'X-Forwarded-For': player === greedy ? '127.0.0.2' : '127.0.0.3' };
      return client(url).post('/sessions', { Username: player.name, Password: PASSWORD }, { headers });
    };
    for (const ask of [odds, logIn]) {
      let other;
      await times(600, async () => {
        if (outcomeOf(await ask(greedy)) === '503 overloaded') other ??= ask(modest);
      });
      expect((await other)?.status).toBe(200);
    }
  });

  it('of reads is one for equal misses, and a later miss sees a change made meanwhile', async (test) => {
    const { serve, store } = await rig(test);
    const player = await collector((await serve({ restock: true })).url, 1);
    const db = await openDatabase(store.storage);
    test.onTestFinished(() => db.backend.close());
    const caller = async () => (await findCallers(db, 'classic', [{ key: player.name, game: null }]))[0];

    // Each read is held after it has seen the database.
    const held = [];
    const query = async (text, values) => {
      const rows = await db.query(text, values);
      await new Promise((release) => held.push(release));
      return rows;
    };
    const cache = new CardCache({ query }, BUILT_IN_GAMES, undefined);
    const before = await caller();
    const first = cache.stackJson(before);
    await eventually(() => expect(held).toHaveLength(1));
    const equal = times(15, () => cache.stackJson(before));
    await ok(player.put('/deck', idsOf(player.cards.slice(0, 4))));
    const later = cache.stackJson(await caller());

    held[0]();
    expect(new Set(await equal)).toEqual(new Set([await first]));
    await eventually(() => expect(held).toHaveLength(2));
    held[1]();
    expect(JSON.parse(await later).filter(({ InDeck }) => InDeck)).toHaveLength(4);
  });
});

onBothBackends('what is read in slices', (backend) => {
  it('comes whole and in order', async (test) => {
    const { serve } = await rig(test, backend);
    const server = await serve({ restock: true, metricsPort: 0 });
    const player = await collector(server.url, 210);
    const [offered, ...deck] = idsOf([0, 249, 250, 700, 1_049].map((index) => player.cards[index]));
    await ok(player.put('/deck', deck));
    await ok(player.post('/tradings', { Id: 'offer', CardToTrade: offered, Price: 1 }));

    const stack = player.cards.map((card) => ({
      ...card,
      InDeck: deck.includes(card.Id),
      Deal: card.Id === offered ? 'offer' : null,
    }));
    expect(await times(15, () => ok(player.get('/cards')))).toEqual(Array(15).fill(stack));
    expect(await metric(server, 'mtcg_batch_size_sum{kind="large stack reads"}')).toBe(1);

    const history = (await pagesOf(player, '/transactions?limit=50')).flat();
    expect(history).toHaveLength(212);
    for (const limit of [101, 202, 212, 1_000]) {
      const pages = await pagesOf(player, `/transactions?limit=${limit}`);
      expect([pages.length, pages.flat()]).toEqual([Math.ceil(212 / limit), history]);
    }

    const rival = await register(server.url);
    await times(220, (index) => ok([player, rival][index % 2].post('/battles?game=war')));
    const battles = (await pagesOf(player, '/battles?limit=50')).flat();
    expect(battles).toHaveLength(110);
    expect(await pagesOf(player, '/battles?limit=105')).toEqual([battles.slice(0, 105), battles.slice(105)]);
  });
});
