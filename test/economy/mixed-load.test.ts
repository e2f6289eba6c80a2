import fc from 'fast-check';
import { expect, it } from 'vitest';
import { audit } from '../../src/db/admin/audit.js';
import { openDatabase } from '../../src/db/open.js';
import { idsOf, ok, outcomeOf, playerWithDeck } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';

const SEED = 50;
const PLAYERS = 50;
const CLIENTS = 24;
const STEPS = 1_500;

const pick = (items, roll) => items[roll % items.length];

/** A player's cards, from a rolled one on. Races make the list stale, which is the point. */
async function cardsOf(player, roll, wanted = () => true) {
  const cards = (await ok(player.get('/cards'))).filter(wanted);
  return idsOf(cards.map((_, index) => pick(cards, roll + index)));
}

const spareOf = async (player, roll) => (await cardsOf(player, roll, ({ InDeck }) => !InDeck))[0] ?? 'none';

/** One of the oldest few, so that takers meet. */
async function dealFor(player, roll, wanted) {
  const deals = (await ok(player.get('/tradings?limit=40'))).filter(wanted).slice(0, 3);
  return pick(deals, roll) ?? { Id: 'none', Price: 1 };
}

const ACTIONS = {
  buy: (player) => player.post('/transactions/packages'),
  topUp: (player, roll, admin) =>
    admin.post('/transactions/coins', { Username: player.name, Amount: 1 + (roll % 9) }),
  setDeck: async (player, roll) => player.put('/deck', (await cardsOf(player, roll)).slice(0, 4)),
  offerForCoins: async (player, roll) =>
    player.post('/tradings', { CardToTrade: await spareOf(player, roll), Price: 1 + (roll % 12) }),
  offerForCard: async (player, roll) =>
    player.post('/tradings', { CardToTrade: await spareOf(player, roll), Type: 'monster', MinimumDamage: 0 }),
  async purchase(player, roll) {
    const { Id, Price } = await dealFor(player, roll, (deal) => deal.Price);
    return player.post(`/tradings/${Id}`, { Price });
  },
  async swap(player, roll) {
    const { Id } = await dealFor(player, roll, (deal) => deal.Type);
    return player.post(`/tradings/${Id}`, { Card: await spareOf(player, roll) });
  },
  withdraw: async (player, roll) =>
    player.delete(`/tradings/${(await dealFor(player, roll, ({ Owner }) => Owner === player.name)).Id}`),
  battle: (player) => player.post('/battles?wait=0.3'),
};

onPostgres(`a mixed load among ${PLAYERS} players, seed ${SEED}`, () => {
  const site = useServer('postgres', { restock: true, matchPatience: 0 });

  it('passes the audit at every look, gets no 5xx, and stores what it answered', {
    timeout: 240_000,
  }, async () => {
    const players = [];
    while (players.length < PLAYERS) players.push(await playerWithDeck(site.admin));
    const step = fc.noBias(
      fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(PLAYERS - 1), fc.nat(999)),
    );
    const steps = fc.sample(step, { seed: SEED, numRuns: STEPS });
    const faults = [];
    const done = Object.fromEntries(Object.keys(ACTIONS).map((action) => [action, []]));
    const breaches = [];
    let audits = 0;

    async function play() {
      while (steps.length > 0) {
        const [action, index, roll] = steps.pop();
        const answer = await ACTIONS[action](players[index], roll, site.admin);
        if (answer.status >= 500) faults.push(`${action}: ${outcomeOf(answer)}`);
        if (answer.status < 300) done[action].push(answer.body);
      }
    }

    const db = await openDatabase(site.store.storage);
    const look = async () =>
      breaches.push(...(await db.maintenance('read', audit)).flatMap(({ examples }) => examples));
    async function watch() {
      for (; steps.length > 0; audits++) await look();
    }
    await Promise.all([watch(), ...Array.from({ length: CLIENTS }, play)])
      .then(look)
      .finally(() => db.backend.close());

    expect({ faults, breaches }).toEqual({ faults: [], breaches: [] });
    expect(audits).toBeGreaterThan(1);
    for (const [action, successes] of Object.entries(done))
      expect(successes.length, action).toBeGreaterThan(0);
    const total = async (path, count) =>
      (await Promise.all(players.map((player) => ok(player.get(path))))).reduce(
        (sum, body) => sum + count(body),
        0,
      );
    const toppedUp = done.topUp.reduce((sum, { Amount }) => sum + Amount, 0);
    expect(await total('/wallet', ({ Coins }) => Coins)).toBe(15 * PLAYERS + toppedUp - 5 * done.buy.length);
    expect(await total('/cards', (cards) => cards.length)).toBe(5 * (PLAYERS + done.buy.length));
    expect(await total('/stats', ({ Games }) => Games)).toBe(done.battle.length);
  });
});
