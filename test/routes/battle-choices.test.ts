import { beforeAll, describe, expect, it } from 'vitest';
import { replay } from '../../src/battles/replay.js';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import {
  battle,
  befriend,
  keyed,
  ok,
  outcome,
  playerWithDeck,
  register,
  untilWaiting,
} from '../support/client.js';
import { battleIdOf, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

onBothBackends('a request for a battle', (backend) => {
  const site = useServer(backend);
  let red;
  let blue;
  let stranger;
  beforeAll(async () => {
    red = await playerWithDeck(site.admin);
    blue = await playerWithDeck(site.admin);
    stranger = await playerWithDeck(site.admin);
    await befriend(red, blue);
  });
  const statsOf = (player) => times(2, (index) => ok(player.get(`/stats?game=${['mtcg', 'war'][index]}`)));

  describe('with a body', () => {
    it('meets the friend and plays the game that the body names, and not a stranger who waits', async () => {
      const strangers = stranger.post('/battles');
      await untilWaiting(site.url, 1);
      const [record] = await Promise.all([
        ok(
          red.post('/battles', { game: 'war', opponent: blue.name, FORMAT: 'JSON', wait: '30', boost: null }),
        ),
        ok(blue.post(`/battles?game=war&opponent=${red.name}`)),
      ]);
      expect(record).toMatchObject({ Game: 'war', Rated: true });
      expect(await statsOf(red)).toMatchObject([{ Games: 0 }, { Games: 1 }]);
      await ok(stranger.delete('/battles'));
      expect(await outcome(strangers)).toBe('409 request_withdrawn');
    });

    it('may repeat the query in another spelling', async () => {
      const body = { Game: 'WAR', opponent: blue.name.toUpperCase(), wait: 0 };
      expect(await outcome(red.post(`/battles?game=war&opponent=${blue.name}&wait=0.0`, body))).toBe(
        '409 no_opponent',
      );
    });

    it.for([
      ['?game=mtcg', { game: 'war' }, '400 invalid_field'],
      ['?wait=1', { wait: 0 }, '400 invalid_field'],
      ['', { game: 'war', oponent: 'x' }, '400 unknown_field'],
      ['', { game: 'chess' }, '400 invalid_field'],
      ['', { rated: 0 }, '400 invalid_field'],
      ['', { game: 'war', Game: 'mtcg' }, '400 repeated_field'],
      ['', { Entry: 'rock' }, '400 invalid_entry'],
      ['', '{"opponent": "\\u0000"}', '400 nul_character'],
      ['', { game: 'war', padding: 'x'.repeat(10_000) }, '400 unknown_field'],
      ['?pool=', undefined, '400 invalid_parameter'],
      ['?pool=a:b', undefined, '400 invalid_parameter'],
      ['', { pool: 'x'.repeat(65) }, '400 invalid_field'],
      ['?pool=eu', { pool: 'us' }, '400 invalid_field'],
      ['?pool=eu&opponent=x', undefined, '400 invalid_parameter'],
      ['?pool=eu&computer=now', undefined, '400 invalid_parameter'],
      ['?rated=no', undefined, '400 invalid_parameter'],
      ['?computer=now&rated=true', undefined, '400 invalid_parameter'],
      ['?computer=now', { opponent: 'x' }, '400 invalid_parameter'],
    ])('refuses %s with case %#', async ([query, body, expected]) => {
      expect(await outcome(red.post(`/battles${query}`, body))).toBe(expected);
    });

    it.for(['', '{}'])('takes %j as no choice', async (body) => {
      expect((await red.post('/battles?wait=0', body)).body.detail).toContain('a battle of mtcg');
    });
  });

  describe('that is friendly', () => {
    const ask = (from, to, query) => from.post(`/battles?opponent=${to.name}&${query}`);

    it('meets only the same wish, is stored, replays, and changes no stats', async () => {
      const before = await times(2, (index) => statsOf([red, blue][index]));
      const asking = ask(red, blue, 'rated=false&format=json');
      await untilWaiting(site.url, 1);
      expect(await ok(blue.get('/friends'))).toMatchObject([{ Challenges: ['mtcg'], Friendly: ['mtcg'] }]);
      expect(await outcome(ask(blue, red, 'wait=0'))).toBe('409 no_opponent');
      const log = await ok(ask(blue, red, 'rated=FALSE&wait=0'));
      const record = await ok(asking);

      expect(record.Rated).toBe(false);
      for (const { EloBefore, EloAfter } of record.Players) expect(EloAfter).toBe(EloBefore);
      expect(log).toContain('\nNot rated.\n');
      expect(await times(2, (index) => statsOf([red, blue][index]))).toEqual(before);
      expect(await ok(blue.get(`/battles/${record.Id}?format=json`))).toEqual(record);
      expect(await ok(red.get('/battles?limit=1'))).toMatchObject([{ Id: record.Id, Rated: false }]);
      expect(replay(record, BUILT_IN_GAMES)).toMatchObject({ log, mismatch: undefined });
    });

    it('cannot be claimed of a rated record', async () => {
      let record;
      do record = await battle(red, blue, 'war');
      while (record.Winner === null);
      expect(replay({ ...record, Rated: undefined }, BUILT_IN_GAMES).mismatch).toBeUndefined();
      expect(replay({ ...record, Rated: false }, BUILT_IN_GAMES).mismatch).toContain('EloAfter');
    });

    it('does not put the admin on the scoreboard', async () => {
      await befriend(site.admin, red);
      await Promise.all([
        ok(ask(red, site.admin, 'game=war&rated=false')),
        ok(ask(site.admin, red, 'game=war&rated=false')),
      ]);
      expect(await ok(red.get('/scoreboard?game=war'))).not.toContainEqual(
        expect.objectContaining({ Username: 'admin' }),
      );
    });
  });

  describe('against the computer', () => {
    it.for(['mtcg', 'war'])('is played at once in %s, replays, and leaves no trace', async (game) => {
      const before = [await statsOf(stranger), await ok(stranger.get('/battles'))];
      const answer = await stranger.post(`/battles?computer=now&game=${game}&format=json`);
      const record = await ok(answer);
      expect(battleIdOf(answer)).toBeUndefined();
      expect(record).toMatchObject({
        Game: game,
        Rated: false,
        Players: [{ Username: stranger.name }, { Username: '(computer)' }],
      });
      expect(replay(record, BUILT_IN_GAMES)).toMatchObject({ mismatch: undefined, checked: 'rounds' });
      expect(await ok(stranger.post(`/battles?computer=now&game=${game}`))).toMatch(
        /\nThis was practice.*\n$/,
      );
      expect([await statsOf(stranger), await ok(stranger.get('/battles'))]).toEqual(before);
      expect(await outcome(stranger.get(`/battles/${record.Id}`))).toBe('404 unknown_battle');
    });

    it('passes over a player who waits, whom a fallback meets', async () => {
      const waiting = red.post('/battles');
      await untilWaiting(site.url, 1);
      expect(await ok(blue.post('/battles?computer=now'))).toContain('(computer)');
      expect(await ok(blue.post('/battles?computer=fallback&wait=0'))).toBe(await ok(waiting));
    });

    it('is the fallback once the wait is over, but not after a withdrawal', async () => {
      expect(await ok(red.post(`/battles?computer=fallback&wait=0.05&opponent=${blue.name}`))).toContain(
        '(computer)',
      );
      const waiting = red.post('/battles?computer=fallback');
      await untilWaiting(site.url, 1);
      await ok(red.delete('/battles'));
      expect(await outcome(waiting)).toBe('409 request_withdrawn');
    });

    it('needs a deck, and takes a booster', async () => {
      expect(await outcome((await register(site.url)).post('/battles?computer=now'))).toBe('409 no_deck');
      expect(await ok(red.post('/battles', { computer: 'now', boost: red.deck[0].Id }))).toContain(
        '(boosted)',
      );
    });

    it('is the same battle for every request with one key', async () => {
      const ask = () => ok(red.post('/battles?computer=now&format=json', undefined, keyed('practice')));
      const [first, ...others] = [...(await times(3, ask)), await ask()];
      expect(others).toEqual([first, first, first]);
    });
  });

  it('is counted by GET /games once a player, and not if it names a friend', async () => {
    const waiting = [
      red.post('/battles?game=war'),
      red.post('/battles?game=war'),
      red.post(`/battles?opponent=${blue.name}`),
    ];
    await untilWaiting(site.url, 3);
    const shape = {
      Description: expect.any(String),
      Entry: null,
      Moves: false,
      Computer: true,
      Plugin: null,
    };
    expect(await ok(site.anyone.get('/games'))).toEqual([
      { Name: 'mtcg', ...shape, Waiting: 0 },
      { Name: 'war', ...shape, Waiting: 1 },
      {
        Name: 'connect4',
        ...shape,
        Moves: true,
        Waiting: 0,
        Seats: [
          { Name: 'Red', Colour: 'red' },
          { Name: 'Yellow', Colour: 'yellow' },
        ],
      },
    ]);
    await ok(red.delete('/battles'));
    await Promise.all(waiting);
  });
});
