import { describe, expect, it } from 'vitest';
import { idsOf, ok, outcome, playerWithDeck, register, stock } from '../support/client.js';
import { runSql } from '../support/postgres.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const keyed = (key) => ({ headers: { 'Idempotency-Key': key } });

onBothBackends('coins', (backend) => {
  const site = useServer(backend, { dailyCoins: 3 });
  const topUp = (Username, Amount, options) =>
    site.admin.post('/transactions/coins', { Username, Amount }, options);
  const coinsOf = async (player) => (await ok(player.get('/wallet'))).Coins;

  it('tops up a known player by a whole amount', async () => {
    for (const amount of [0, -1_000_001, 0.5, 1_000_001])
      expect(await outcome(topUp('admin', amount))).toBe('400 invalid_field');
    expect(await outcome(topUp('nobody', 1))).toBe('404 unknown_player');
    await ok(topUp('admin', 1_000_000));
    expect(await coinsOf(site.admin)).toBe(1_000_020);
  });

  it('takes coins back, down to the balance, and tells the player', async () => {
    const player = await register(site.url);
    expect(await outcome(topUp(player.name, -21))).toBe('403 not_enough_coins');
    expect(await ok(topUp(player.name, -20))).toEqual({ Username: player.name, Amount: -20, Balance: 0 });
    const [line] = await ok(site.admin.get(`/transactions?player=${player.name}`));
    expect(line).toMatchObject({ Kind: 'topup', Coins: -20, Balance: 0, With: null });
    expect(await ok(player.get('/events'))).toMatchObject([{ Kind: 'coins', Amount: -20 }]);
  });

  it('gives daily coins once a day', async () => {
    const player = await register(site.url);
    const claim = (options) => player.post('/transactions/daily', undefined, options);
    for (const _ of [1, 2]) expect(await ok(claim(keyed('today')))).toEqual({ Amount: 3, Balance: 23 });
    expect(await outcome(claim())).toBe('409 already_claimed');
    expect((await ok(player.get('/transactions')))[0]).toMatchObject({
      Kind: 'daily',
      Coins: 3,
      Balance: 23,
    });
    if (backend === 'embedded') return;
    await runSql(site.store.url, 'update players set claimed_on = claimed_on - 1');
    expect(await ok(claim())).toEqual({ Amount: 3, Balance: 26 });
  });

  describe('an Idempotency-Key', () => {
    it("is not spent by a refusal, then repeats the first success, and is each player's own", async () => {
      const [one, other] = [await register(site.url), await register(site.url)];
      const buy = (player) => player.post('/transactions/packages', undefined, keyed('order'));
      expect(await outcome(buy(one))).toBe('404 shop_empty');
      const [first, second] = [await stock(site.admin), await stock(site.admin)];
      for (const _ of [1, 2]) expect(await buy(one)).toMatchObject({ status: 201, body: first });
      expect(await coinsOf(one)).toBe(15);
      expect(idsOf(await ok(buy(other)))).toEqual(idsOf(second));
      expect(await outcome(one.post('/tradings/any', { Price: 1 }, keyed('order')))).toBe(
        '422 idempotency_key_reused',
      );
    });

    it('knows a top-up again in another spelling, and refuses another amount', async () => {
      const player = await register(site.url);
      const first = await ok(topUp(player.name, 7, keyed('gift')));
      expect(await ok(topUp(player.name.toUpperCase(), '7', keyed('gift')))).toEqual(first);
      expect(await outcome(topUp(player.name, 8, keyed('gift')))).toBe('422 idempotency_key_reused');
      expect(await outcome(topUp('admin', 7, keyed('gift')))).toBe('422 idempotency_key_reused');
      expect(await outcome(topUp(player.name, 7, keyed('k'.repeat(256))))).toBe('400 bad_idempotency_key');
      expect(await coinsOf(player)).toBe(27);
    });

    it('knows a trade again in another spelling, once the deal is gone', async () => {
      const [owner, taker] = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
      const take = (id, body) => taker.post(`/tradings/${id}`, body, keyed('trade'));
      await ok(
        owner.post('/tradings', { Id: 'once', CardToTrade: owner.spare.Id, Type: 'spell', MinimumDamage: 0 }),
      );
      await ok(take('once', taker.spare.Id));
      expect(await ok(take('ONCE', { card: taker.spare.Id.toUpperCase() }))).toEqual(owner.spare);
      expect(await outcome(take('another', taker.spare.Id))).toBe('422 idempotency_key_reused');
    });
  });
});
