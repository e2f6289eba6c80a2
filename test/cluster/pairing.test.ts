import { expect, it } from 'vitest';
import { ok, outcomeOf, untilWaiting, via } from '../support/client.js';
import { metric } from '../support/metrics.js';
import {
  battleIdOf,
  enrol,
  eventually,
  expectBattle,
  expectStats,
  OPEN_TICKETS,
  rig,
  times,
} from '../support/rig.js';
import { openSocket, requestHead } from '../support/sockets.js';
import { onPostgres } from '../support/stores.js';

async function twoServers(test, players) {
  const site = await rig(test);
  const [east, west] = await times(2, () => site.serve({ metricsPort: 0 }));
  const [, ...enrolled] = await enrol(east.url, players);
  return { ...site, east, west, players: enrolled };
}

onPostgres('pairing across servers', () => {
  it.concurrent('one player on each server in the same instant: one battle', async (test) => {
    const { west, players, count, untilCount } = await twoServers(test, 2);
    const [red, blue] = [players[0], via(west.url, players[1])];
    for (let round = 0; round < 20; round++) await expectBattle(red, blue, round % 2 ? '?game=war' : '');
    expect(await count('battles')).toBe(20);
    await untilCount('tickets', 0);
  });

  it.concurrent('gives both players the very battle that they brought their decks and boosts to', async (test) => {
    const { west, players } = await twoServers(test, 2);
    const [red, blue] = [players[0], via(west.url, players[1])];
    const [record, log] = await Promise.all([
      red.post(`/battles?format=json&boost=${red.deck[2].Id}`),
      blue.post('/battles'),
    ]);
    const seatOf = ({ name }) => record.body.Players.find(({ Username }) => Username === name);
    expect(seatOf(red)).toMatchObject({ Deck: red.deck, Boost: red.deck[2].Id });
    expect(seatOf(blue)).toMatchObject({ Deck: blue.deck, Boost: null });
    expect(log.text).toBe((await red.get(`/battles/${record.body.Id}`)).text);
  });

  it.concurrent('one player on many servers never meets that player', async (test) => {
    const { west, players, count, untilCount } = await twoServers(test, 2);
    const [red, blue] = players;
    const own = times(6, (index) => (index % 2 ? red : via(west.url, red)).post('/battles'));
    await untilCount(OPEN_TICKETS, 6);
    expect(await count('battles')).toBe(0);
    await times(6, () => ok(blue.post('/battles')));
    expect(new Set((await own).map(battleIdOf)).size).toBe(6);
  });

  it.concurrent('friends see a challenge and meet, and a stranger cannot take it', async (test) => {
    const { west, players, untilCount } = await twoServers(test, 3);
    const [red, blue, stranger] = players.map((player, index) => (index ? via(west.url, player) : player));
    await ok(red.put(`/friends/${blue.name}`));
    await ok(blue.put(`/friends/${red.name}`));
    const challenge = red.post(`/battles?game=war&opponent=${blue.name}`);
    await untilCount('tickets', 1);
    expect((await blue.get('/friends')).body).toEqual([
      { Username: red.name, Status: 'friend', Challenges: ['war'] },
    ]);
    expect(outcomeOf(await stranger.post('/battles?game=war&wait=0'))).toBe('409 no_opponent');
    const reply = await blue.post(`/battles?game=war&opponent=${red.name}`);
    expect(outcomeOf(reply)).toBe('200');
    expect(battleIdOf(await challenge)).toBe(battleIdOf(reply));
    expect((await blue.get('/friends')).body[0].Challenges).toEqual([]);
    const friendly = red.post(`/battles?game=war&opponent=${blue.name}&rated=false`);
    await eventually(async () => expect((await blue.get('/friends')).body[0].Friendly).toEqual(['war']));
    await ok(red.delete('/battles'));
    await friendly;
  });

  it.concurrent('wait=0 meets a player or a friend who is waiting, on either server', async (test) => {
    const { east, west, players, untilCount } = await twoServers(test, 2);
    const [red, blue] = players;
    await ok(red.put(`/friends/${blue.name}`));
    await ok(blue.put(`/friends/${red.name}`));
    for (const { url } of [east, west]) {
      for (const naming of [() => '', ({ name }) => `opponent=${name}`]) {
        const waiting = red.post(`/battles?${naming(blue)}`);
        await untilCount(OPEN_TICKETS, 1);
        await ok(via(url, blue).post(`/battles?${naming(red)}&wait=0`));
        await ok(waiting);
      }
    }
  });

  it.concurrent('many joins and closes leave the queue empty', async (test) => {
    const { east, west, players, count, untilCount } = await twoServers(test, 2);
    const [retrier, rival] = players;
    const join = (index) => openSocket([east, west][index % 2].port, requestHead('POST /battles', retrier));
    const parked = Array.from({ length: 200 }, (_, index) => join(index));
    for (const { url } of [east, west]) await untilWaiting(url, 100);
    for (const { socket } of parked) socket.end();
    await times(200, (index) => {
      const { socket, closed } = join(index);
      setTimeout(() => socket.end(), index % 20);
      return closed;
    });
    for (const { closed } of parked) expect(await closed).toContain('request_withdrawn');
    for (const { url } of [east, west]) await untilWaiting(url, 0);
    await untilCount('tickets', 0);
    expect(outcomeOf(await rival.post('/battles?wait=0'))).toBe('409 no_opponent');
    expect(await count('battles')).toBe(0);
  });

  it('a busy pair on one server does not starve a lone player on another', async (test) => {
    const { west, players } = await twoServers(test, 3);
    const [lone, ...busy] = players;
    let isBusy = true;
    let battles = 0;
    const load = times(8, async (index) => {
      for (; isBusy; battles++) await busy[index % 2].post('/battles?wait=1');
    });
    await eventually(() => expect(battles).toBeGreaterThan(50));
    for (let round = 0; round < 5; round++) await ok(via(west.url, lone).post('/battles?wait=20'));
    isBusy = false;
    await load;
  });

  it('in a burst, each ticket is in one battle at most, and each battle has two answers', async (test) => {
    const { east, west, players, count, expectSound } = await twoServers(test, 4);
    const answers = await times(400, (index) =>
      via((index % 3 ? east : west).url, players[index % 4]).post('/battles?wait=3'),
    );
    const played = answers.filter(({ status }) => status === 200);
    expect(answers.map(outcomeOf).filter((outcome) => !['200', '409 no_opponent'].includes(outcome))).toEqual(
      [],
    );
    const answersTo = new Map();
    for (const id of played.map(battleIdOf)) answersTo.set(id, (answersTo.get(id) ?? 0) + 1);
    expect(new Set(answersTo.values())).toEqual(new Set([2]));
    expect(await count('battles')).toBe(answersTo.size);
    await expectSound();
  });

  it('a burst with one player on each server plays no pair twice', async (test) => {
    const { east, west, players } = await twoServers(test, 2);
    const sides = [players[0], via(west.url, players[1])];
    await Promise.all(sides.map((player) => times(300, () => ok(player.post('/battles')))));
    for (const player of sides) await expectStats(player, 300);
    const plays = await Promise.all([east, west].map((server) => metric(server, 'mtcg_battles_total')));
    // A pair changes when an older ticket shows up late, so a few plays may still be void.
    expect(plays[0] + plays[1]).toBeLessThan(450);
  });

  it.concurrent('a lone server publishes no ticket, until a second one starts', async (test) => {
    const { serve, count } = await rig(test);
    const { url } = await serve();
    const [, red, blue] = await enrol(url, 2);
    const waiting = red.post('/battles');
    expect(outcomeOf(await blue.post('/battles?game=war&wait=1'))).toBe('409 no_opponent');
    expect(await count('tickets')).toBe(0);
    await Promise.all([ok(waiting), ok(via((await serve()).url, blue).post('/battles'))]);
  });
});
