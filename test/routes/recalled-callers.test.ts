import { expect, it, vi } from 'vitest';
import { RightsWatch } from '../../src/matchmaking/rights-watch.js';
import { RecentCallers } from '../../src/server/accounts/recent-callers.js';
import {
  battle,
  idsOf,
  keyed,
  logIn,
  ok,
  outcome,
  playerWithDeck,
  register,
  untilWaiting,
  via,
} from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import { enrol, OPEN_TICKETS, rig, times } from '../support/rig.js';
import { onEveryLayout, SECURE } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';

const RECORD = '/battles?format=json';
const TENTATIVE = `${OPEN_TICKETS} and request::text like '%cardsVersion%'`;

/** Has the two battle, and the server recall `red` from that at their next request, however late and whatever came between. */
async function battleAndRemember({ onTestFinished }, red, blue, meet = battle) {
  const { noteBattle, recall } = RecentCallers.prototype;
  let remembered;
  const noting = vi.spyOn(RecentCallers.prototype, 'noteBattle').mockImplementation(function (key, ...rest) {
    noteBattle.call(this, key, ...rest);
    if (recall.call(this, key)?.username === red.name) remembered = recall.call(this, key);
  });
  const record = await meet(red, blue).finally(() => noting.mockRestore());
  expect(remembered).toMatchObject({ isRecalled: true });
  const recalling = vi.spyOn(RecentCallers.prototype, 'recall').mockImplementation((key) => {
    if (key !== remembered.key) return undefined;
    recalling.mockReturnValue(undefined);
    return remembered;
  });
  onTestFinished(() => recalling.mockRestore());
  return record;
}

onEveryLayout('a player who asks again at once', { ...SECURE, maxRegistrations: 1_000 }, (here, there) => {
  /** After their battle `blue` waits for the next. `own` is `red`'s second login, on the other server. */
  async function scene(test, meet = undefined) {
    const [red, blue] = [await playerWithDeck(here.admin), await playerWithDeck(here.admin)];
    const own = await logIn(there.url, red.name);
    const first = await battleAndRemember(test, red, blue, meet);
    const rival = blue.post(RECORD);
    await untilWaiting(here.url, 1);
    return { red, blue, own, admin: via(there.url, here.admin), first, rival };
  }

  async function expectStillWaiting({ blue, rival }) {
    await untilWaiting(here.url, 1);
    expect((await ok(blue.get('/stats'))).Games).toBe(1);
    await ok(blue.delete('/battles'));
    expect(await outcome(rival)).toBe('409 request_withdrawn');
  }

  const REFUSALS = [
    ['a logout', '401 invalid_token', ({ red }) => via(there.url, red).delete('/sessions')],
    ['a ban', '403 banned', ({ admin, red }) => admin.put(`/bans/${red.name}`)],
    ['a deletion', '401 invalid_token', ({ admin, red }) => admin.delete(`/users/${red.name}`)],
  ];

  it.for(REFUSALS)('is refused after %s, and the rival waits on', async ([, ending, cause], test) => {
    const players = await scene(test);
    await ok(cause(players));
    expect(await outcome(players.red.post(RECORD))).toBe(ending);
    await expectStillWaiting(players);
  });

  it.for(['/battles?wait=600', '/battles?wait=soon', '/battles?computer=now'])(
    'is refused after a ban with no rival too, at %s',
    async (path, test) => {
      const [red, blue] = [await playerWithDeck(here.admin), await playerWithDeck(here.admin)];
      await battleAndRemember(test, red, blue);
      await ok(via(there.url, here.admin).put(`/bans/${red.name}`, { Reason: 'Too quick.' }));
      expect((await red.post(path)).body).toMatchObject({
        code: 'banned',
        detail: expect.stringContaining('Too quick.'),
      });
    },
  );

  it('plays with a deck that was chosen meanwhile', async (test) => {
    const { red, own, rival } = await scene(test);
    const deck = await ok(own.put('/deck', idsOf([red.spare, ...red.deck.slice(1)])));
    const record = await ok(red.post(RECORD));
    expect(record.Players.find(({ Username }) => Username === red.name).Deck).toEqual(deck);
    expect(await ok(rival)).toEqual(record);
  });

  it('is not withdrawn by a DELETE /battles that came before', async (test) => {
    const { red, own, rival } = await scene(test);
    await ok(own.delete('/battles'));
    expect(await ok(red.post(RECORD))).toEqual(await ok(rival));
    expect((await ok(red.get('/stats'))).Games).toBe(2);
  });

  it("gets a used key's battle again, and no second one", async (test) => {
    const withKey = async (red, blue) =>
      (await Promise.all([ok(red.post(RECORD, undefined, keyed('k'))), blue.post(RECORD)]))[0];
    const players = await scene(test, withKey);
    expect(await ok(players.red.post(RECORD, undefined, keyed('k')))).toEqual(players.first);
    await expectStillWaiting(players);
  });
});

onPostgres('a player who asks again at once', () => {
  it('is refused a classic token once the store is served as secure', async (test) => {
    const { serve, count } = await rig(test);
    const [, red, blue] = await enrol((await serve()).url, 2);
    await battleAndRemember(test, red, blue);
    blue.post(RECORD);
    await untilWaiting(red.url, 1);
    await serve({ tokens: 'secure' });
    expect(await outcome(red.post(RECORD))).toBe('401 invalid_token');
    expect(await count('battles')).toBe(1);
  });

  it('is withdrawn by a DELETE /battles that overtakes the commit', async (test) => {
    const { serve, proxy, count } = await rig(test);
    const through = await proxy();
    const [, red, blue] = await enrol((await serve({ through })).url, 2);
    await battleAndRemember(test, red, blue);
    blue.post(RECORD);
    await untilWaiting(red.url, 1);
    const holding = through.holdAt(STEPS.storeBattles);
    const asking = outcome(red.post(RECORD));
    const held = await holding;
    await ok(red.delete('/battles'));
    held.pass();
    expect(await asking).toBe('409 request_withdrawn');
    expect(await count('battles')).toBe(1);
  });
});

onPostgres('a player who asks again at once after a battle on another server', () => {
  /** `red` is then recalled by a server that shares the ticket before it has checked it. */
  async function scene(test) {
    const { serve, count, untilCount } = await rig(test);
    const [east, west] = await times(2, () => serve());
    const admin = await register(east.url, 'admin');
    const [red, blue] = [await playerWithDeck(admin), via(west.url, await playerWithDeck(admin))];
    await battleAndRemember(test, red, blue, async () => {
      const waiting = ok(red.post(RECORD));
      await untilCount(OPEN_TICKETS, 1);
      await Promise.all([ok(blue.post(RECORD)), waiting]);
    });
    // Only the commit on the other server is left to check it, until this is called.
    const { confirmSoon } = RightsWatch.prototype;
    const held = vi.spyOn(RightsWatch.prototype, 'confirmSoon').mockImplementation(() => {});
    test.onTestFinished(() => held.mockRestore());
    function check() {
      const [[[ticket]], [watch]] = [held.mock.calls, held.mock.contexts];
      held.mockRestore();
      confirmSoon.call(watch, ticket);
    }
    const changeDeck = () => ok(red.put('/deck', idsOf([red.spare, ...red.deck.slice(1)])));
    const deckIn = ({ Players }) => idsOf(Players.find(({ Username }) => Username === red.name).Deck);
    return { admin, red, blue, check, changeDeck, deckIn, count, untilCount };
  }

  it('is met there before any check', async (test) => {
    const { red, blue } = await scene(test);
    const [one, other] = await Promise.all([red, blue].map((player) => ok(player.post(RECORD))));
    expect(one).toEqual(other);
  });

  it('gets no battle there after a ban, and is refused', async (test) => {
    const { admin, red, blue, check, count, untilCount } = await scene(test);
    await ok(admin.put(`/bans/${red.name}`));
    const asking = outcome(red.post(RECORD));
    await untilCount(TENTATIVE, 1);
    expect(await outcome(blue.post('/battles?wait=0'))).toBe('409 no_opponent');
    check();
    expect([await asking, await count('battles')]).toEqual(['403 banned', 1]);
  });

  it('plays there with a deck that was chosen before the request', async (test) => {
    const { red, blue, check, changeDeck, deckIn, untilCount } = await scene(test);
    const deck = await changeDeck();
    const asking = ok(red.post(RECORD));
    await untilCount(TENTATIVE, 1);
    const rival = ok(blue.post(RECORD));
    check();
    expect(deckIn(await rival)).toEqual(idsOf(deck));
    expect(await asking).toEqual(await rival);
  });

  it('keeps the old deck there, if the new one is chosen while the request is parked', async (test) => {
    const { red, blue, check, changeDeck, deckIn, untilCount } = await scene(test);
    const asking = ok(red.post(RECORD));
    await untilCount(TENTATIVE, 1);
    check();
    await untilCount(TENTATIVE, 0);
    await changeDeck();
    const record = await ok(blue.post(`${RECORD}&wait=0`));
    expect(deckIn(record)).toEqual(idsOf(red.deck));
    expect(await asking).toEqual(record);
  });
});
