import { afterEach, beforeEach, expect, it } from 'vitest';
import {
  client,
  idsOf,
  ok,
  outcome,
  outcomeOf,
  PASSWORD,
  playerWithDeck,
  register,
  STRONG,
  stock,
  tally,
  untilWaiting,
  WEAK,
} from '../support/client.js';
import { SECURE, useServer } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';
import { expectNoBreach, race } from './gate.js';

const ANY_SPELL = { Type: 'spell', MinimumDamage: 0 };
const KEYED = { headers: { 'Idempotency-Key': 'only once' } };

async function several(count, make) {
  const made = [];
  while (made.length < count) made.push(await make());
  return made;
}

onPostgres('races', () => {
  const site = useServer('postgres', { ...SECURE, maxRegistrations: 1_000 });
  const racing = (...requests) => race(site.store.url, requests.flat());
  const players = (count) => several(count, () => playerWithDeck(site.admin));
  const buy = (player, options) => player.post('/transactions/packages', undefined, options);
  const coinsOf = async (player) => (await ok(player.get('/wallet'))).Coins;
  const offer = (player, terms) => player.post('/tradings', { CardToTrade: player.spare.Id, ...terms });
  const openDeal = async (player, terms) => `/tradings/${(await ok(offer(player, terms))).Id}`;
  const deckWithSpare = (player) => player.put('/deck', idsOf([...player.deck.slice(1), player.spare]));

  // Packages that one test leaves would be sold in the next.
  beforeEach(async () => {
    await ok(site.admin.post('/transactions/coins', { Username: 'admin', Amount: 50 }));
    await several((await ok(site.admin.get('/shop'))).Packages, () => ok(buy(site.admin)));
  });

  afterEach(() => expectNoBreach(site.store));

  it('sells exactly four of 50 purchases to a player with coins for four', async () => {
    const buyer = await register(site.url);
    const stocked = await several(6, () => stock(site.admin));
    const answers = await racing(Array(50).fill(() => buy(buyer)));
    expect(tally(answers)).toEqual({ 201: 4, '403 not_enough_coins': 46 });
    expect(await ok(buyer.get('/cards'))).toMatchObject(stocked.slice(0, 4).flat());
    expect(await coinsOf(buyer)).toBe(0);
  });

  it('sells no package twice', async () => {
    const buyers = await several(9, () => register(site.url));
    const stocked = await several(7, () => stock(site.admin));
    const answers = await racing(buyers.map((buyer) => () => buy(buyer)));
    expect(tally(answers)).toEqual({ 201: 7, '404 shop_empty': 2 });
    const stacks = await Promise.all(buyers.map((buyer) => ok(buyer.get('/cards'))));
    expect(idsOf(stacks.flat()).sort()).toEqual(idsOf(stocked.flat()).sort());
  });

  it('buys one package for an Idempotency-Key that is sent 20 times at once', async () => {
    const buyer = await register(site.url);
    const [oldest] = await several(2, () => stock(site.admin));
    expect(await racing(Array(20).fill(() => buy(buyer, KEYED)))).toMatchObject(
      Array(20).fill({ status: 201, body: oldest }),
    );
    expect([await coinsOf(buyer), (await ok(buyer.get('/shop'))).Packages]).toEqual([15, 1]);
  });

  it('tells each top-up its own balance', async () => {
    const player = await register(site.url);
    const answers = await racing(
      Array(5).fill(() => site.admin.post('/transactions/coins', { Username: player.name, Amount: 1 })),
    );
    expect(answers.map(({ body }) => body.Balance).sort()).toEqual([21, 22, 23, 24, 25]);
  });

  it('keeps both a purchase made while parked and the battle after it', async () => {
    const [waiter, rival] = [
      await playerWithDeck(site.admin, STRONG),
      await playerWithDeck(site.admin, WEAK),
    ];
    const parked = waiter.post('/battles');
    await untilWaiting(site.url, 1);
    await stock(site.admin);
    await ok(buy(waiter));
    await Promise.all([ok(parked), ok(rival.post('/battles'))]);
    expect([
      await coinsOf(waiter),
      (await ok(waiter.get('/cards'))).length,
      (await ok(waiter.get('/stats'))).Elo,
    ]).toEqual([10, 10, 103]);
  });

  it.each([
    ['a card', ANY_SPELL, (taker) => ({ Card: taker.spare.Id })],
    ['coins', { Price: 7 }, () => ({ Price: 7 })],
  ])('lets one of ten takers have a deal for %s', async (_, terms, bidOf) => {
    const [owner, ...takers] = await players(11);
    const deal = await openDeal(owner, terms);
    const answers = await racing(takers.map((taker) => () => taker.post(deal, bidOf(taker))));
    expect(tally(answers)).toEqual({ 201: 1, '404 unknown_deal': 9 });
    expect([await coinsOf(owner), (await ok(owner.get('/cards'))).length]).toEqual(
      terms.Price ? [22, 4] : [15, 5],
    );
  });

  it('puts a card in the deck or on offer, never both', async () => {
    const [one, other] = await players(2);
    const answers = await racing(
      () => deckWithSpare(one),
      () => offer(one, ANY_SPELL),
      () => offer(other, ANY_SPELL),
      () => deckWithSpare(other),
    );
    expect(answers.map(outcomeOf)).toEqual(['200', '403 card_in_deck', '201', '403 card_on_offer']);
  });

  it('lets no card pay for two deals, or join the deck of the player who paid with it', async () => {
    const [taker, ...owners] = await players(3);
    const deals = await Promise.all(owners.map((owner) => openDeal(owner, ANY_SPELL)));
    const answers = await racing(
      deals.map((deal) => () => taker.post(deal, { Card: taker.spare.Id })),
      () => deckWithSpare(taker),
    );
    expect(answers.map(outcomeOf)).toEqual(['201', '403 not_your_card', '403 not_your_card']);
  });

  it('lets no coins pay for two deals', async () => {
    const [taker, ...owners] = await players(3);
    const deals = await Promise.all(owners.map((owner) => openDeal(owner, { Price: 10 })));
    const answers = await racing(deals.map((deal) => () => taker.post(deal, { Price: 10 })));
    expect(answers.map(outcomeOf)).toEqual(['201', '403 not_enough_coins']);
  });

  it("does not deadlock when two players take each other's deals", async () => {
    const pair = await players(2);
    const deals = await Promise.all(pair.map((owner) => openDeal(owner, { Price: 3 })));
    expect(
      tally(await racing(pair.map((taker, side) => () => taker.post(deals[1 - side], { Price: 3 })))),
    ).toEqual({ 201: 2 });
  });

  it('lets a deal be taken or withdrawn, never both', async () => {
    const [one, other, ...takers] = await players(4);
    const [taken, withdrawn] = [await openDeal(one, { Price: 1 }), await openDeal(other, { Price: 1 })];
    const answers = await racing(
      () => takers[0].post(taken, { Price: 1 }),
      () => one.delete(taken),
      () => other.delete(withdrawn),
      () => takers[1].post(withdrawn, { Price: 1 }),
    );
    expect(answers.map(outcomeOf)).toEqual(['201', '404 unknown_deal', '200', '404 unknown_deal']);
  });

  it('stores one of two packages with the same ids, in whatever order', async () => {
    const cards = [...'abcde'].map((Id) => ({ Id, Name: 'Ork', Damage: 1 }));
    const answers = await racing(
      [cards, cards.toReversed()].map((body) => () => site.admin.post('/packages', body)),
    );
    expect(tally(answers)).toEqual({ 201: 1, '409 card_exists': 1 });
  });

  it('leaves no login alive that raced a change of its password', async () => {
    const player = await register(site.url);
    const [change, login] = await racing(
      () =>
        player.put(`/users/${player.name}/password`, { Password: PASSWORD, NewPassword: 'a new password' }),
      () => site.anyone.post('/sessions', { Username: player.name, Password: PASSWORD }),
    );
    expect(change.status).toBe(200);
    const afterwards = login.status === 200 ? client(site.url, login.body).get('/cards') : login;
    expect(await outcome(afterwards)).toMatch(/^401/);
  });
});
