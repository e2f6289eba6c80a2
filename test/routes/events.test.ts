import { expect, it } from 'vitest';
import {
  befriend,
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
import { metric } from '../support/metrics.js';
import { eventually, times } from '../support/rig.js';
import { onEveryLayout, SECURE } from '../support/servers.js';

const OPTIONS = { ...SECURE, maxRegistrations: 1_000, maxWaiting: 5, metricsPort: 0 };

onEveryLayout('events', OPTIONS, (here, there) => {
  const newPlayers = (count) => times(count, () => register(here.url));
  const eventsOf = (player, query = '') => ok(via(there.url, player).get(`/events?${query}`));
  const kindsOf = async (player) => (await eventsOf(player)).map(({ Kind }) => Kind);
  const give = ({ name }, Amount, options) =>
    here.admin.post('/transactions/coins', { Username: name, Amount }, options);
  const untilParked = (count) =>
    eventually(async () => expect(await metric(there, 'mtcg_waiting_polls')).toBe(count));
  const event = (Id, Kind, keys) => ({ Id, At: expect.any(String), Kind, ...keys });

  it('tell each player what others did, and nothing of their own calls', async () => {
    const [red, blue] = [await playerWithDeck(here.admin), await register(here.url)];
    await befriend(red, blue);
    await befriend(red, blue);
    await ok(red.post('/tradings', { Id: 'Bargain', CardToTrade: red.spare.Id, Price: 3 }));
    await ok(blue.post('/tradings/bargain', { Price: 3 }));
    await ok(give(red, 7));
    expect(await eventsOf(red)).toEqual([
      event(1, 'friendship', { From: blue.name }),
      event(2, 'deal_taken', { From: blue.name, Deal: 'Bargain' }),
      event(3, 'coins', { Amount: 7 }),
    ]);
    expect(await eventsOf(blue)).toEqual([event(1, 'invitation', { From: red.name })]);
    expect(idsOf(await eventsOf(red, 'after=1&limit=1&wait=600'))).toEqual([2]);
    expect(await eventsOf(red, 'after=3&wait=0.05')).toEqual([]);
  });

  it('come of no refused or repeated call', async () => {
    const [red, blue] = [await playerWithDeck(here.admin), await register(here.url)];
    const { Id } = await ok(red.post('/tradings', { CardToTrade: red.spare.Id, Price: 99 }));
    expect(await outcome(blue.post(`/tradings/${Id}`, { Price: 99 }))).toBe('403 not_enough_coins');
    await times(3, () => ok(give(red, 1, keyed('once'))));
    for (const _ of [1, 2]) {
      await ok(blue.put(`/friends/${red.name}`));
      await ok(red.delete(`/friends/${blue.name}`));
    }
    expect(await kindsOf(red)).toEqual(['coins', 'invitation']);
  });

  it('are one invitation and one friendship when two invite each other at once', async () => {
    const [red, ...others] = await newPlayers(7);
    await Promise.all(
      others.flatMap((other) => [
        red.put(`/friends/${other.name}`),
        via(there.url, other).put(`/friends/${red.name}`),
      ]),
    );
    for (const other of others) {
      const both = [
        ...(await eventsOf(other)),
        ...(await eventsOf(red)).filter(({ From }) => From === other.name),
      ];
      expect(both.map(({ Kind }) => Kind).sort()).toEqual(['friendship', 'invitation']);
    }
  });

  it('announce a challenge that waits, once a minute for each game, in time to answer it at once', async () => {
    const [red, blue] = [await playerWithDeck(here.admin), await playerWithDeck(here.admin)];
    await befriend(red, blue);
    const challenge = (from, to, query) => from.post(`/battles?opponent=${to.name}&${query}`);
    expect(await outcome(challenge(red, blue, 'wait=0'))).toBe('409 no_opponent');

    const hearing = eventsOf(blue, 'after=1&wait=600');
    await untilParked(1);
    const waiting = times(3, () => outcome(challenge(red, blue, 'game=war')));
    expect(await hearing).toEqual([event(2, 'challenge', { From: red.name, Game: 'war' })]);
    await times(3, () => ok(challenge(via(there.url, blue), red, 'game=war&wait=0')));
    expect(await waiting).toEqual(['200', '200', '200']);

    const more = [challenge(red, blue, 'game=war'), challenge(red, blue, 'rated=false')];
    await untilWaiting(here.url, 2);
    expect(await eventsOf(blue, 'after=2&wait=600')).toEqual([
      event(3, 'challenge', { From: red.name, Game: 'mtcg', Rated: false }),
    ]);
    await Promise.all([red.delete('/battles'), ...more]);
    expect([await kindsOf(red), (await kindsOf(blue)).length]).toEqual([['friendship'], 3]);
  });

  it('reach a reader without gap or double while many are made at once', async () => {
    const [red] = await newPlayers(1);
    const giving = times(150, (index) =>
      ok(
        via([here, there][index % 2].url, here.admin).post('/transactions/coins', {
          Username: red.name,
          Amount: index + 1,
        }),
      ),
    );
    const seen = [];
    while (seen.length < 150) seen.push(...(await eventsOf(red, `after=${seen.at(-1)?.Id ?? 0}&wait=600`)));
    await giving;
    const oneTo150 = Array.from({ length: 150 }, (_, index) => index + 1);
    expect(idsOf(seen)).toEqual(oneTo150);
    expect(seen.map(({ Amount }) => Amount).sort((a, b) => a - b)).toEqual(oneTo150);
  });

  it("wake all of a player's polls, which are limited and end with their connection", async () => {
    const [red, blue] = await newPlayers(2);
    const leaving = new AbortController();
    const left = via(there.url, red)
      .get('/events?wait=600', { signal: leaving.signal })
      .catch(() => {});
    const polls = times(4, () => eventsOf(red, 'wait=600'));
    await untilParked(5);
    expect(await outcome(via(there.url, red).get('/events?wait=600'))).toBe('429 too_many_waiting');
    expect(await eventsOf(blue, 'wait=0.01')).toEqual([]);
    leaving.abort();
    await Promise.all([left, untilParked(4)]);
    await ok(give(red, 1));
    expect((await polls).map(idsOf)).toEqual(Array(4).fill([1]));
    await untilParked(0);
  });

  it('are not told to a poll whose token was revoked while it waited', async () => {
    const [red] = await newPlayers(1);
    const stolen = await logIn(there.url, red.name);
    const poll = stolen.get('/events?wait=600');
    await untilParked(1);
    await ok(stolen.delete('/sessions'));
    await ok(give(red, 1));
    expect(await outcome(poll)).toBe('401 invalid_token');
  });
});
