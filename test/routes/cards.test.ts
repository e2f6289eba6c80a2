import { describe, expect, it } from 'vitest';
import { idsOf, ok, outcome, playerWithDeck, register, stock } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const ork = { Name: 'Ork', Damage: 1 };
const packageWith = (...cards) => [...cards, ...Array(5 - cards.length).fill(ork)];

onBothBackends('cards', (backend) => {
  const site = useServer(backend);
  const buy = (player) => player.post('/transactions/packages');

  describe('the shop', () => {
    it('reads a card from its name, and keeps its id, damage and description', async () => {
      const given = { Id: 'Kept_Id-1', Name: 'water-goblin', Damage: 10.25, Description: 'Damp.' };
      const { status, body } = await site.admin.post(
        '/packages',
        packageWith(given, { Name: 'IceTrap', Damage: 0 }, { Name: 'Firefly', Damage: 1e6 }),
      );
      expect(status).toBe(201);
      expect(body.slice(0, 3)).toMatchObject([
        { ...given, Type: 'monster', Element: 'water', Species: 'goblin' },
        { Id: expect.stringMatching(/^[\da-f-]{36}$/), Type: 'spell', Element: 'ice', Species: 'trap' },
        { Damage: 1e6, Element: 'normal', Species: 'monster' },
      ]);
      const { Species, Type, Description } = body[1];
      expect(await ok(site.admin.get('/species'))).toContainEqual({ Species, Type, Description });
      expect(await ok(buy(await register(site.url)))).toEqual(body);
    });

    it('sells the oldest package first, and says that coins are short before it says that it is empty', async () => {
      const [buyer, latecomer] = [await register(site.url), await register(site.url)];
      const stocked = [];
      for (let count = 0; count < 4; count++) stocked.push(await stock(site.admin));
      expect(await ok(buyer.get('/shop'))).toEqual({ Price: 5, Packages: 4 });
      for (const cards of stocked) expect(await buy(buyer)).toMatchObject({ status: 201, body: cards });
      expect(await outcome(buy(buyer))).toBe('403 not_enough_coins');
      expect(await outcome(buy(latecomer))).toBe('404 shop_empty');
      expect((await ok(latecomer.get('/wallet'))).Coins).toBe(20);
    });

    it.each([
      ['wrong_package_size', Array(4).fill(ork), 'not 4'],
      ['wrong_package_size', Array(6).fill(ork), 'not 6'],
      ['repeated_card', packageWith({ ...ork, Id: 'same' }, { ...ork, Id: 'SAME' }), 'SAME'],
      ['missing_field', packageWith(ork, { Name: 'Ork' }), '[1].Damage'],
      ['invalid_field', ork, 'list'],
      ['invalid_field', packageWith({ ...ork, Damage: -1 }), '[0].Damage'],
      ['invalid_field', packageWith({ ...ork, Damage: 1_000_000.5 }), '[0].Damage'],
      ['invalid_field', packageWith({ ...ork, Name: ' ' }), '[0].Name'],
      ['invalid_field', packageWith({ ...ork, Id: 'a b' }), '[0].Id must be a string of 1 to 64'],
      ['invalid_field', packageWith({ ...ork, Id: 'x'.repeat(65) }), '[0].Id'],
      ['invalid_field', packageWith({ ...ork, Description: 'x'.repeat(2_001) }), '[0].Description'],
    ])('refuses a package with %s (%#)', async (code, cards, words) => {
      expect((await site.admin.post('/packages', cards)).body).toMatchObject({
        code,
        detail: expect.stringContaining(words),
      });
    });

    it('takes packages from the admin alone, and none that reuses an id', async () => {
      const player = await playerWithDeck(site.admin);
      const reusing = packageWith({ ...ork, Id: 'unused' }, { ...ork, Id: player.spare.Id.toUpperCase() });
      expect(await outcome(player.post('/packages', Array(5).fill({ ...ork, Id: 'same' })))).toBe(
        '400 repeated_card',
      );
      expect(await outcome(player.post('/packages', reusing))).toBe('403 admin_only');
      expect(await outcome(site.admin.post('/packages', reusing))).toBe('409 card_exists');
      expect((await ok(player.get('/shop'))).Packages).toBe(0);
      await ok(site.admin.post('/packages', packageWith(reusing[0])));
      await ok(buy(player));
    });
  });

  describe('/deck', () => {
    it('is empty until it is set, then keeps the order given', async () => {
      const player = await register(site.url);
      expect([await ok(player.get('/deck')), await ok(player.get('/cards'))]).toEqual([[], []]);
      expect(await ok(player.get('/deck?format=plain'))).toContain('no deck');
      const chosen = (await stock(site.admin)).slice(1).reverse();
      await ok(buy(player));
      expect(
        await ok(
          player.put(
            '/deck',
            idsOf(chosen).map((id) => id.toUpperCase()),
          ),
        ),
      ).toEqual(chosen);
      expect(await ok(player.get('/deck'))).toEqual(chosen);
      const { headers, text } = await player.get('/deck?format=plain');
      expect(headers.get('content-type')).toBe('text/plain; charset=utf-8');
      expect(text).toMatch(/FireSpell.*\n.*Ork.*\n.*WaterSpell.*\n.*Dragon/);
      const accepting = (Accept) => player.get('/deck', { headers: { Accept } });
      expect((await accepting('text/plain')).text).toBe(text);
      expect((await accepting('text/plain, application/json')).body).toEqual(chosen);
      expect(headers.get('vary')).toBe('Accept');
    });

    it('stays as it was after each refusal', async () => {
      const [player, other] = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
      const [inShop] = await stock(site.admin);
      await ok(player.post('/tradings', { CardToTrade: player.spare.Id, Price: 1 }));
      const three = idsOf(player.deck).slice(1);
      const setWith = (...more) => outcome(player.put('/deck', [...three, ...more]));
      expect(await setWith()).toBe('400 wrong_deck_size');
      expect(await setWith('a', 'b')).toBe('400 wrong_deck_size');
      expect(await setWith(three[0].toUpperCase())).toBe('400 repeated_card');
      for (const id of ['unknown', other.spare.Id, inShop.Id])
        expect(await setWith(id)).toBe('403 not_your_card');
      expect(await setWith(player.spare.Id)).toBe('403 card_on_offer');
      expect(await ok(player.get('/deck'))).toEqual(player.deck);
      await ok(buy(other));
    });
  });

  it('shows every change in GET /cards at once, to both sides', async () => {
    const [one, other] = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
    // Each look fills the cache that the next change must get past.
    const placesOf = async ({ Id }) => {
      const stacks = await Promise.all([one, other].map((player) => ok(player.get('/cards'))));
      const cards = stacks.map((stack) => stack.find((card) => card.Id === Id));
      return cards.map((card) => (card ? (card.Deal ?? (card.InDeck ? 'deck' : 'stack')) : '-')).join(' ');
    };
    const [card] = one.deck;
    const offer = (player, terms) =>
      ok(player.post('/tradings', { Id: 'deal', CardToTrade: card.Id, ...terms }));

    expect(await placesOf(card)).toBe('deck -');
    await ok(one.put('/deck', idsOf([...one.deck.slice(1), one.spare])));
    expect(await placesOf(card)).toBe('stack -');
    await offer(one, { Price: 1 });
    expect(await placesOf(card)).toBe('deal -');
    await ok(one.delete('/tradings/deal'));
    expect(await placesOf(card)).toBe('stack -');
    await offer(one, { Type: 'spell', MinimumDamage: 0 });
    expect(await placesOf(other.spare)).toBe('- stack');
    await ok(other.post('/tradings/deal', { Card: other.spare.Id }));
    expect([await placesOf(card), await placesOf(other.spare)]).toEqual(['- stack', 'stack -']);
    await offer(other, { Price: 1 });
    expect(await placesOf(card)).toBe('- deal');
    await ok(one.post('/tradings/deal', { Price: 1 }));
    expect(await placesOf(card)).toBe('stack -');
    const [fresh] = await stock(site.admin);
    await ok(buy(other));
    expect(await placesOf(fresh)).toBe('- stack');
  });

  describe('POST /odds', () => {
    const deckOf = (text) =>
      text
        .split(' ')
        .map((card) => card.split(':'))
        .map(([Name, Damage]) => ({ Name, Damage }));
    const oddsOf = (...Decks) => site.admin.post('/odds', { Decks });
    const orks = Array(4).fill(ork);
    const boosted = { ...ork, Boost: true };

    it("gives the exact odds of the course script's battle", async () => {
      const { Wins, Draw } = await ok(
        oddsOf(
          deckOf('WaterGoblin:10 Dragon:50 WaterSpell:20 RegularSpell:28'),
          deckOf('RegularSpell:50 Knight:20 WaterSpell:22 RegularSpell:45'),
        ),
      );
      expect([...Wins, Draw].map((chance) => (chance * 100).toFixed(4))).toEqual([
        '49.9613',
        '49.9613',
        '0.0773',
      ]);
    });

    it('gives the wins in the order of the decks, and counts a boost', async () => {
      expect((await ok(oddsOf(orks, Array(4).fill({ ...ork, Damage: 2 })))).Wins[1]).toBeCloseTo(1);
      const mixed = deckOf('Ork:10 Ork:20 Ork:30 Ork:40');
      const [plain, lifted] = [
        await ok(oddsOf(mixed, mixed)),
        await ok(oddsOf(mixed.with(2, { ...mixed[2], Boost: true }), mixed)),
      ];
      expect(lifted.Wins[0]).toBeGreaterThan(plain.Wins[0] + 0.001);
    });

    it('wants two decks of four cards, with one boost each at most', async () => {
      expect(await outcome(oddsOf(orks))).toBe('400 invalid_field');
      expect(await outcome(oddsOf(orks, orks.slice(1)))).toBe('400 wrong_deck_size');
      expect(await outcome(oddsOf(orks, [boosted, boosted, ork, ork]))).toBe('400 too_many_boosts');
    });
  });
});
