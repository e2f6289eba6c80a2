import { expect, it, vi } from 'vitest';
import { RightsWatch } from '../../src/matchmaking/queue/rights-watch.js';
import {
  battle,
  befriend,
  logIn,
  ok,
  outcome,
  PASSWORD,
  playerWithDeck,
  register,
  untilWaiting,
  via,
} from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import { enrol, rig, times } from '../support/rig.js';
import { onEveryLayout, SECURE } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';

const WAR = '/battles?game=war';

/** Each takes the right of `red`'s request away. `own` is a second login of that player. */
const CAUSES = {
  'a logout': ['401 invalid_token', ({ red }) => red.delete('/sessions')],
  'a new password': [
    '401 invalid_token',
    ({ own }) => own.put(`/users/${own.name}/password`, { Password: PASSWORD, NewPassword: 'another one' }),
  ],
  'DELETE /battles': ['409 request_withdrawn', ({ own }) => own.delete('/battles')],
  'DELETE /battles of its game': ['409 request_withdrawn', ({ own }) => own.delete(WAR)],
  'the end of the friendship': ['403 not_friends', ({ red, blue }) => blue.delete(`/friends/${red.name}`)],
};

onEveryLayout('a request that waits', { ...SECURE, maxRegistrations: 1_000 }, (here, there) => {
  /** `red` waits here for `blue`. The players that come back call the other server. */
  async function challenge() {
    const [red, blue] = await times(2, () => register(here.url));
    await befriend(red, blue);
    const own = await logIn(there.url, red.name);
    const waiting = outcome(red.post(`${WAR}&opponent=${blue.name}`));
    await untilWaiting(here.url, 1);
    return { red: via(there.url, red), blue: via(there.url, blue), own, waiting };
  }

  it.for(Object.entries(CAUSES))('ends with %s', async ([, [ending, cause]]) => {
    const players = await challenge();
    await ok(cause(players));
    expect(await players.waiting).toBe(ending);
  });

  it.for(Object.entries(CAUSES))(
    'gets no battle after %s though it is still queued, and its rival waits on',
    async ([, [ending, cause]], test) => {
      const recheck = vi.spyOn(RightsWatch.prototype, 'recheck').mockResolvedValue();
      test.onTestFinished(() => recheck.mockRestore());
      const { red, blue, own, waiting } = await challenge();
      await ok(cause({ red, blue, own }));
      await befriend(own, blue);
      const rival = ok(via(here.url, blue).post(`${WAR}&opponent=${red.name}`));
      expect(await waiting).toBe(ending);
      expect(await ok(own.get('/battles'))).toEqual([]);
      expect(await ok(own.post(`${WAR}&opponent=${blue.name}`))).toBe(await rival);
    },
  );

  const SHUT_OUT = [
    ['a ban', '403 banned', ({ name }) => via(there.url, here.admin).put(`/bans/${name}`)],
    ['a deletion', '401 invalid_token', ({ name }) => via(there.url, here.admin).delete(`/users/${name}`)],
  ];

  it.for(SHUT_OUT)('ends with %s', async ([, ending, cause]) => {
    const { red, waiting } = await challenge();
    await ok(cause(red));
    expect(await waiting).toBe(ending);
  });

  it.for(SHUT_OUT)('gets no battle after %s, and its rival waits on', async ([, ending, cause], test) => {
    const recheck = vi.spyOn(RightsWatch.prototype, 'recheck').mockResolvedValue();
    test.onTestFinished(() => recheck.mockRestore());
    const [red, blue, green] = await times(3, () => register(here.url));
    const waiting = outcome(red.post(WAR));
    await untilWaiting(here.url, 1);
    await ok(cause(red));
    const rival = ok(blue.post(WAR));
    expect(await waiting).toBe(ending);
    expect(await ok(green.post(WAR))).toBe(await rival);
  });

  it('gets no battle after DELETE /battles, though its player has just had one', async () => {
    const [red, blue, green] = await times(3, () => register(here.url));
    for (let round = 0; round < 5; round++) {
      await battle(red, blue, 'war');
      const waiting = outcome(red.post(WAR));
      await untilWaiting(here.url, 1);
      await ok(via(there.url, red).delete('/battles'));
      const rival = ok(green.post(WAR));
      expect(await waiting).toBe('409 request_withdrawn');
      expect(await ok(blue.post(WAR))).toBe(await rival);
    }
    expect((await ok(red.get('/stats?game=war'))).Games).toBe(5);
  });

  it("outlasts what takes only others' rights", async () => {
    const { red, blue, own, waiting } = await challenge();
    await ok(own.delete('/battles?game=mtcg'));
    await ok(own.delete('/sessions'));
    await ok(blue.delete('/battles'));
    await ok(red.put(`/users/${red.name}/password`, { Password: PASSWORD, NewPassword: 'another one' }));
    await ok(blue.post(`${WAR}&opponent=${red.name}`));
    expect(await waiting).toBe('200');
  });

  it('is withdrawn with all the others of its player, in every game and on every server', async () => {
    const red = await playerWithDeck(here.admin);
    const waiting = times(12, (index) =>
      outcome(via([here, there][index % 2].url, red).post(index < 6 ? WAR : '/battles')),
    );
    for (const { url } of [here, there]) await untilWaiting(url, here === there ? 12 : 6);
    expect(await outcome(red.delete('/battles?gmae=war'))).toBe('400 unknown_parameter');
    expect(await ok(red.delete('/battles'))).toEqual({});
    expect(await waiting).toEqual(Array(12).fill('409 request_withdrawn'));
  });
});

onPostgres('a request that has met its rival', () => {
  it('is withdrawn by a DELETE /battles that overtakes the commit', async (test) => {
    const { serve, proxy, count } = await rig(test);
    const through = await proxy();
    const [, red, blue] = await enrol((await serve({ through })).url, 2);
    await battle(red, blue);
    blue.post('/battles');
    await untilWaiting(red.url, 1);
    const holding = through.holdAt(STEPS.storeBattles);
    const asking = outcome(red.post('/battles'));
    const held = await holding;
    await ok(red.delete('/battles'));
    held.pass();
    expect(await asking).toBe('409 request_withdrawn');
    expect(await count('battles')).toBe(1);
  });
});
