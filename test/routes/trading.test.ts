import { beforeAll, describe, expect, it } from 'vitest';
import { ok, outcome, pagesOf, playerWithDeck, register, stock } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const ANY_SPELL = { Type: 'spell', MinimumDamage: 0 };

onBothBackends('trades', (backend) => {
  const site = useServer(backend);
  const pair = async () => [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
  const offer = (player, terms) => player.post('/tradings', { CardToTrade: player.spare.Id, ...terms });
  const openDeal = async (player, terms) => `/tradings/${(await ok(offer(player, terms))).Id}`;
  const topUp = (Username, Amount) => site.admin.post('/transactions/coins', { Username, Amount });

  describe('offering', () => {
    let owner;
    let other;
    beforeAll(async () => {
      [owner, other] = await pair();
    });

    it.each([
      ['no_requirement', {}],
      ['no_requirement', { Type: 'spell' }],
      ['no_requirement', { MinimumDamage: 5 }],
      ['card_and_coins', { ...ANY_SPELL, Price: 5 }],
      ['card_and_coins', { Element: 'fire', Price: 5 }],
      ['unknown_field', { Type: 'spell', Element: 'fire', MinDamage: 50 }],
      ['unknown_species', { Type: 'monster', Species: 'unicorn' }],
      ['unknown_species', { Type: 'spell', Species: 'dragon' }],
      ['invalid_field', { Type: 'land', MinimumDamage: 5 }],
      ['invalid_field', { Price: 0 }],
      ['invalid_field', { Price: 1.5 }],
      ['invalid_field', { Price: 1_000_001 }],
    ])('is refused with %s for %j', async (code, terms) => {
      expect(await outcome(offer(owner, terms))).toBe(`400 ${code}`);
    });

    it("needs a free card of one's own, and a free id", async () => {
      const terms = { Id: 'Popular', Price: 5 };
      const { status, body } = await offer(owner, { Id: 'Popular', Type: 'Monster', Species: 'Orc' });
      expect(status).toBe(201);
      expect(body).toEqual({
        Id: 'Popular',
        Owner: owner.name,
        CardToTrade: owner.spare.Id,
        Card: owner.spare,
        Type: 'monster',
        MinimumDamage: null,
        Element: null,
        Species: 'ork',
        Price: null,
      });
      expect(await outcome(offer(owner, terms))).toBe('403 card_on_offer');
      expect(await outcome(offer(owner, { ...terms, CardToTrade: owner.deck[0].Id }))).toBe(
        '403 card_in_deck',
      );
      expect(await outcome(offer(owner, { ...terms, CardToTrade: other.spare.Id }))).toBe(
        '403 not_your_card',
      );
      expect(await outcome(offer(other, { ...terms, Id: 'POPULAR' }))).toBe('409 deal_exists');

      for (const stranger of [other, site.admin])
        expect(await outcome(stranger.delete('/tradings/popular'))).toBe('403 not_your_deal');
      expect(await ok(other.get('/tradings'))).toEqual([body]);
      expect(await outcome(owner.delete('/tradings/popular'))).toBe('200');
      expect(await outcome(owner.delete('/tradings/popular'))).toBe('404 unknown_deal');
      expect(await outcome(offer(other, terms))).toBe('201');
    });

    it('lists deals oldest first, in pages that keep the owner', async () => {
      const seller = await register(site.url, 'Händler');
      const cards = (await stock(site.admin)).reverse();
      await ok(seller.post('/transactions/packages'));
      const deals = [];
      for (const { Id } of cards)
        deals.push(await ok(seller.post('/tradings', { CardToTrade: Id, Price: 1 })));
      const later = await ok(offer(owner, ANY_SPELL));
      expect(await pagesOf(seller, '/tradings?owner=händler&limit=2')).toEqual([
        deals.slice(0, 2),
        deals.slice(2, 4),
        deals.slice(4),
      ]);
      expect(await pagesOf(seller, '/tradings?owner=händler&limit=5')).toEqual([deals]);
      expect((await pagesOf(seller, '/tradings?limit=4')).flat().slice(-6)).toEqual([...deals, later]);
      expect(await outcome(seller.get('/tradings?owner=nobody'))).toBe('404 unknown_player');
      for (const query of ['limit=0', 'limit=1001', 'limit=1&limit=2', 'cursor=first'])
        expect(await outcome(seller.get(`/tradings?${query}`))).toBe('400 invalid_parameter');
    });
  });

  describe('taking a deal', () => {
    it('needs a card that meets every term, for which the minimum itself is enough', async () => {
      const [owner, taker] = await pair();
      const cards = await stock(site.admin, [
        'FireSpell:30',
        'WaterElf:30',
        'FireOrk:30',
        'FireElf:29.5',
        'FireElf:30',
      ]);
      await ok(taker.post('/transactions/packages'));
      const deal = await openDeal(owner, {
        Type: 'monster',
        Element: 'fire',
        Species: 'elf',
        MinimumDamage: 30,
      });
      for (const [index, term] of ['Type', 'Element', 'Species', 'MinimumDamage'].entries()) {
        expect((await taker.post(deal, { Card: cards[index].Id })).body).toMatchObject({
          code: 'unfit_card',
          detail: expect.stringContaining(term),
        });
      }
      expect(await taker.post(deal, JSON.stringify(cards[4].Id))).toMatchObject({
        status: 201,
        body: owner.spare,
      });
      expect(await outcome(taker.post(deal, { Card: cards[4].Id }))).toBe('404 unknown_deal');
      const swap = { Kind: 'swap', Coins: 0 };
      expect((await ok(owner.get('/transactions')))[0]).toMatchObject({
        ...swap,
        Balance: 15,
        CardsIn: [cards[4]],
        CardsOut: [owner.spare],
        With: taker.name,
      });
      expect((await ok(taker.get('/transactions')))[0]).toMatchObject({
        ...swap,
        Balance: 10,
        CardsIn: [owner.spare],
        CardsOut: [cards[4]],
        With: owner.name,
      });
    });

    it("is refused with somebody else's card or a busy one, and stays open", async () => {
      const [owner, taker] = await pair();
      const third = await playerWithDeck(site.admin);
      const deal = await openDeal(owner, ANY_SPELL);
      const own = await openDeal(taker, ANY_SPELL);
      const take = (body, player = taker) => outcome(player.post(deal, body));
      expect(await take({ Card: third.spare.Id })).toBe('403 not_your_card');
      expect(await take({ Card: owner.spare.Id })).toBe('403 not_your_card');
      expect(await take({ Card: taker.deck[2].Id })).toBe('403 card_in_deck');
      expect(await take({ Card: taker.spare.Id })).toBe('403 card_on_offer');
      expect(await take({ Card: owner.spare.Id }, owner)).toBe('403 own_deal');
      expect(await take({ Price: 1 })).toBe('409 deal_differs');
      expect(await take({ Card: taker.spare.Id, Price: 1 })).toBe('400 card_and_coins');
      expect(await take({ CardToTrade: owner.spare.Id })).toBe('400 missing_field');
      expect(await outcome(taker.post('/tradings/unknown', [1]))).toBe('400 invalid_field');
      await ok(taker.delete(own));
      expect(await take(`${taker.spare.Id}\r\n`)).toBe('201');
    });

    it('for coins needs the price that is asked, and shows in both wallets and histories', async () => {
      const [seller, buyer] = await pair();
      const deal = await openDeal(seller, { Price: 16 });
      const take = (body) => outcome(buyer.post(deal, body));
      expect(await take({ Price: 16, CardToTrade: 'another' })).toBe('403 not_enough_coins');
      expect(await topUp(buyer.name, 1)).toMatchObject({ status: 201, body: { Balance: 16 } });
      const { status, body } = await buyer.post(deal, { Card: buyer.spare.Id });
      expect([status, body.code, body.detail]).toEqual([
        403,
        'unfit_card',
        expect.stringContaining('{"Price": 16}'),
      ]);
      for (const body of [{ Price: 15 }, { Price: 17 }, { Price: 16, CardToTrade: 'another' }])
        expect(await take(body)).toBe('409 deal_differs');
      expect(await take({ Price: 16, CardToTrade: seller.spare.Id.toUpperCase() })).toBe('201');

      expect(await ok(buyer.get('/wallet'))).toEqual({
        Coins: 0,
        Received: 21,
        Spent: 21,
        SpentOnPackages: 5,
        SpentOnCards: 16,
      });
      expect(await ok(seller.get('/wallet'))).toEqual({
        Coins: 31,
        Received: 36,
        Spent: 5,
        SpentOnPackages: 5,
        SpentOnCards: 0,
      });
      expect(await pagesOf(buyer, '/transactions?limit=3')).toMatchObject([
        [
          {
            Kind: 'purchase',
            Coins: -16,
            Balance: 0,
            CardsIn: [seller.spare],
            CardsOut: [],
            With: seller.name,
          },
          { Kind: 'topup', Coins: 1, Balance: 16, With: null },
          { Kind: 'package', Coins: -5, Balance: 15, CardsIn: [...buyer.deck, buyer.spare], With: null },
        ],
        [{ Kind: 'signup', Coins: 20, Balance: 20, At: expect.stringMatching(/Z$/) }],
      ]);
      expect((await ok(seller.get('/transactions')))[0]).toMatchObject({
        Kind: 'sale',
        Coins: 16,
        Balance: 31,
        CardsIn: [],
        CardsOut: [seller.spare],
        With: buyer.name,
      });
    });
  });
});
