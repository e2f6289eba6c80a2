import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { NEW_STANDING, rateBattle } from '../../src/games/ratings.js';
import {
  battle,
  idsOf,
  ok,
  outcome,
  pagesOf,
  playerWithDeck,
  register,
  STRONG,
  sendRaw,
  untilWaiting,
  WEAK,
} from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const MAX_WAITING = 12;
const seatOf = (record, player) => record.Players.find(({ Username }) => Username === player.name);

onBothBackends('battles', (backend) => {
  const site = useServer(backend, { maxWaiting: MAX_WAITING });
  const pair = async (one, other) => [
    await playerWithDeck(site.admin, one),
    await playerWithDeck(site.admin, other),
  ];
  const askMany = (player, count, path = '/battles') =>
    Array.from({ length: count }, () => player.post(path));
  let red;
  let blue;
  beforeAll(async () => {
    [red, blue] = await pair();
  });

  it.each(['mtcg', 'war'])(
    'gives both players the same committed battle of %s, and gives it again later',
    async (game) => {
      const [log, record] = await Promise.all([
        red.post(`/battles?game=${game}`),
        blue.post(`/battles?game=${game}&format=json`),
      ]);
      const location = log.headers.get('content-location');
      expect(location).toBe(`/battles/${record.body.Id}`);
      expect(log.text).toContain(record.body.Id);
      for (const reader of [red, blue, site.admin]) expect((await reader.get(location)).text).toBe(log.text);
      expect((await red.get(`/battles/${record.body.Id.toUpperCase()}?format=json`)).body).toEqual(
        record.body,
      );
      expect(await outcome((await register(site.url)).get(location))).toBe('403 not_your_battle');
    },
  );

  it.each(['latest', '00000000-0000-7000-8000-000000000000'])('knows no battle %s', async (id) => {
    expect(await outcome(red.get(`/battles/${id}`))).toBe('404 unknown_battle');
  });

  it.each([
    ['', '*/*', 'text/plain'],
    ['', 'application/json', 'application/json'],
    ['', 'application/json, text/plain, */*', 'text/plain'],
    ['', 'text/*;q=0.5, */*', 'application/json'],
    ['', 'application/json;q=0.4, text/plain;q=0.5', 'text/plain'],
    ['?format=plain', 'application/json', 'text/plain'],
    ['?FORMAT=JSON', 'text/plain', 'application/json'],
  ])('answers "%s" with Accept %s in %s', async (query, Accept, type) => {
    const [played] = await Promise.all([
      red.post(`/battles${query}`, undefined, { headers: { Accept } }),
      blue.post('/battles'),
    ]);
    const again = await red.get(played.headers.get('content-location') + query, { headers: { Accept } });
    for (const { headers } of [played, again])
      expect(headers.get('content-type')).toBe(`${type}; charset=utf-8`);
  });

  it('books a win, a loss and a draw as the log tells them, and gives captured cards back', async () => {
    const [winner, loser] = await pair(STRONG, WEAK);
    const twin = await playerWithDeck(site.admin, STRONG);
    const [log] = await Promise.all([ok(winner.post('/battles')), ok(loser.post('/battles'))]);
    for (const words of [`${winner.name} wins`, `${winner.name} 100 -> 103`, `${loser.name} 100 -> 95`])
      expect(log).toContain(words);
    const draw = await battle(winner, twin);
    expect([draw.Winner, draw.Rounds.length]).toEqual([null, 100]);
    expect(await ok(winner.get('/stats'))).toMatchObject({
      Elo: 103,
      Games: 2,
      Wins: 1,
      Losses: 0,
      Draws: 1,
      WinRatio: 0.5,
    });
    expect(await ok(loser.get('/stats'))).toMatchObject({
      Elo: 95,
      Games: 1,
      Wins: 0,
      Losses: 1,
      Draws: 0,
      WinRatio: 0,
    });
    expect(await ok(loser.get('/deck'))).toEqual(loser.deck);
    expect(idsOf(await ok(winner.get('/cards')))).toEqual(idsOf([...winner.deck, winner.spare]));
  });

  it('plays WAR without a deck, and keeps its stats apart', async () => {
    const [one, other] = [await register(site.url), await register(site.url)];
    const record = await battle(one, other, 'war');
    const won = Number(record.Winner === one.name);
    expect(await ok(one.get('/stats?game=war'))).toMatchObject({
      Games: 1,
      Wins: won,
      Elo: seatOf(record, one).EloAfter,
    });
    expect((await ok(other.get(`/players/${one.name}?game=war`))).Games).toBe(1);
    expect(await ok(one.get('/stats'))).toEqual({
      Username: one.name,
      Name: one.name,
      Elo: 100,
      Games: 0,
      Wins: 0,
      Losses: 0,
      Draws: 0,
      WinRatio: 0,
      Rating: 1500,
      RatingDeviation: 350,
      Provisional: true,
    });
  });

  it('doubles a boosted card the first time that it is drawn', async () => {
    const [one, other] = await pair(WEAK, WEAK);
    const { Id } = one.deck[2];
    const [record] = await Promise.all([
      ok(one.post(`/battles?format=json&boost=${Id.toUpperCase()}`)),
      other.post('/battles'),
    ]);
    expect([seatOf(record, one).Boost, seatOf(record, other).Boost]).toEqual([Id, null]);
    const damages = record.Rounds.flatMap(({ Cards }) => Cards)
      .filter((card) => card.Id === Id)
      .map(({ FinalDamage }) => FinalDamage);
    expect(damages).toEqual([20, ...Array(damages.length - 1).fill(10)]);
    expect(await ok(one.get(`/battles/${record.Id}?format=json`))).toEqual(record);
  });

  it('rates battles that end together as if they ended in turn, and lists them newest first', async () => {
    const [winner, loser] = await pair(STRONG, WEAK);
    const parked = askMany(winner, MAX_WAITING, '/battles?format=json');
    await untilWaiting(site.url, MAX_WAITING);
    const [records] = await Promise.all(
      [parked, askMany(loser, MAX_WAITING)].map((asked) => Promise.all(asked.map(ok))),
    );
    const expected = records.reduce((standings) => rateBattle(standings, 0, 0), [NEW_STANDING, NEW_STANDING]);
    for (const [side, player] of [winner, loser].entries()) {
      const { elo, rating, deviation } = expected[side];
      expect(await ok(player.get('/stats'))).toMatchObject({
        Elo: elo,
        Rating: expect.closeTo(rating, 6),
        RatingDeviation: expect.closeTo(deviation, 6),
      });
    }
    const steps = records.map((record) => seatOf(record, winner).EloBefore).sort();
    expect(steps).toEqual(records.map((_, wins) => 100 + 3 * wins));

    // Battles that end together are listed a millisecond apart, which only their own game takes into account.
    await sleep(2 * MAX_WAITING);
    const last = await battle(loser, winner, 'war');
    const pages = await pagesOf(loser, '/battles?limit=5');
    expect(pages.map((page) => page.length)).toEqual([5, 5, 3]);
    const winnersElo = ({ Players }) => Math.max(...Players.map(({ EloAfter }) => EloAfter));
    const newestFirst = [last, ...records.toSorted((a, b) => winnersElo(b) - winnersElo(a))];
    expect(pages.flat()).toEqual(newestFirst.map(({ Rounds, ...summary }) => summary));
  });

  describe('waiting', () => {
    it('fights with the deck as it was when the request came', async () => {
      const player = await playerWithDeck(site.admin);
      const parked = player.post('/battles?format=json');
      await untilWaiting(site.url, 1);
      const changed = await ok(player.put('/deck', idsOf([...player.deck.slice(1), player.spare])));
      await ok(blue.post('/battles'));
      expect(seatOf(await ok(parked), player).Deck).toEqual(player.deck);
      expect(seatOf(await battle(player, blue), player).Deck).toEqual(changed);
    });

    it('with wait=0 pairs now or refuses, and never across games', async () => {
      const parked = red.post('/battles');
      await untilWaiting(site.url, 1);
      expect(await outcome(blue.post('/battles?wait=0&game=war'))).toBe('409 no_opponent');
      expect(await outcome(blue.post('/battles?wait=0'))).toBe('200');
      await ok(parked);
    });

    it("ends after the wait, and says so when only the player's own requests were there", async () => {
      const alone = (await red.post('/battles?wait=0.05')).body;
      expect(alone.code).toBe('no_opponent');
      expect(alone.detail).not.toContain('your own');
      const parked = red.post('/battles');
      await untilWaiting(site.url, 1);
      expect((await red.post('/battles?wait=0.05')).body).toMatchObject({
        code: 'no_opponent',
        detail: expect.stringContaining('your own'),
      });
      await Promise.all([ok(parked), ok(blue.post('/battles'))]);
    });

    it('is limited for each player, until a request ends', async () => {
      const parked = askMany(red, MAX_WAITING);
      await untilWaiting(site.url, MAX_WAITING);
      const refused = await red.post('/battles?game=war');
      expect([await outcome(refused), refused.headers.has('retry-after')]).toEqual([
        '429 too_many_waiting',
        true,
      ]);
      await Promise.all([...parked, ...askMany(blue, MAX_WAITING)].map(ok));
      expect(await outcome(red.post('/battles?wait=0'))).toBe('409 no_opponent');
    });

    it('ends with a 409 when the client half-closes', async () => {
      const { socket, answer } = sendRaw(site.url, 'POST /battles', `Authorization: Bearer ${red.token}`);
      await untilWaiting(site.url, 1);
      socket.end();
      expect(await answer).toMatch(/^HTTP\/1.1 409 .*"request_withdrawn"/s);
      expect(await outcome(blue.post('/battles?wait=0'))).toBe('409 no_opponent');
    });
  });

  it.each([
    ['oponent=admin', '400 unknown_parameter'],
    ['game=chess', '400 invalid_parameter'],
    ['wait=601', '400 invalid_parameter'],
    ['wait=-1', '400 invalid_parameter'],
    ['wait=', '400 invalid_parameter'],
    ['format=xml&opponent=nobody', '400 invalid_parameter'],
    ['game=war&boost=card', '400 invalid_parameter'],
    ['opponent=nobody&boost=card', '404 unknown_player'],
    ['opponent=admin', '403 not_friends'],
    ['boost=card', '403 boost_not_in_deck'],
    ['wait=600', '409 no_deck'],
  ])('answers %s from a player without a deck with %s', async (query, expected) => {
    expect(await outcome(site.admin.post(`/battles?${query}`))).toBe(expected);
  });

  it('boosts no card from outside the deck', async () => {
    expect(await outcome(red.post(`/battles?boost=${red.spare.Id}`))).toBe('403 boost_not_in_deck');
  });
});
