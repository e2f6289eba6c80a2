import { beforeAll, describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { keyed, ok, outcome, register, untilWaiting, via } from '../support/client.js';
import { runSql } from '../support/postgres.js';
import { battleIdOf, eventually, times } from '../support/rig.js';
import { onEveryLayout, serve, useServer } from '../support/servers.js';
import { newStore } from '../support/stores.js';

onEveryLayout('a pool', { metricsPort: 0 }, (here, there) => {
  let red;
  let blue;
  let green;
  beforeAll(async () => {
    const players = await times(3, () => register(here.url));
    [red, blue, green] = [players[0], via(there.url, players[1]), players[2]];
  });
  const ask = (player, query, options = {}) =>
    player.post(`/battles?game=war&format=json&${query}`, undefined, options);
  const namesIn = ({ Players }) => Players.map(({ Username }) => Username).sort();
  const gamesOf = async (player) => (await ok(player.get('/stats?game=war'))).Games;

  it('pairs only requests that agree on its name and on being rated', async () => {
    const wishes = ['', 'rated=false', 'pool=eu', 'pool=eu&rated=false', 'pool=us', 'pool=war'];
    const before = await gamesOf(red);
    const waiting = wishes.map((wish) => ask(red, wish));
    await untilWaiting(here.url, wishes.length);
    expect((await ask(blue, 'pool=asia&wait=0')).body.detail).toBe(
      'No other player asked for a rated battle of war in the pool asia within 0 s.',
    );
    expect(await outcome(blue.post('/battles?game=connect4&pool=eu&wait=0'))).toBe('409 no_opponent');
    // From the last, so that an older request which fitted by mistake would be taken first.
    for (const [index, wish] of [...wishes.entries()].reverse()) {
      const record = await ok(ask(blue, wish));
      expect(record.Id, wish).toBe(battleIdOf(await waiting[index]));
      expect(record.Rated, wish).toBe(!wish.includes('rated=false'));
    }
    expect(await gamesOf(red)).toBe(before + 4);
  });

  it('may be named in the body and in any case, also for a game with moves', async () => {
    const answers = await Promise.all([
      red.post('/battles?game=connect4&pool=Room-7'),
      blue.post('/battles', { game: 'connect4', pool: 'rOOM-7' }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([201, 201]);
    expect(battleIdOf(answers[0])).toBe(battleIdOf(answers[1]));
  });

  it('is part of what an Idempotency-Key stands for', async () => {
    const [record] = await Promise.all([ok(ask(red, 'pool=eu', keyed('k'))), ok(ask(blue, 'pool=eu'))]);
    expect(await ok(ask(via(there.url, red), 'pool=EU&wait=0', keyed('k')))).toEqual(record);
    for (const other of ['pool=us', '', 'pool=eu&rated=false'])
      expect(await outcome(ask(red, `${other}&wait=0`, keyed('k')))).toMatch(/idempotency_key_reused/);
  });

  it('falls back on the computer, and not on a player outside it', async () => {
    const outside = ask(green, '');
    await untilWaiting(here.url, 1);
    expect(namesIn(await ok(ask(red, 'pool=eu&computer=fallback&wait=0')))).toContain('(computer)');
    await ok(green.delete('/battles'));
    expect(await outcome(outside)).toBe('409 request_withdrawn');
  });

  it('is shown to nobody', async () => {
    const waiting = ask(red, 'pool=secret-room');
    await untilWaiting(here.url, 1);
    for (const { Waiting } of await ok(green.get('/games'))) expect(Waiting).toBe(0);
    const { Id } = await ok(ask(blue, 'pool=secret-room'));
    const paths = ['/battles', `/battles/${Id}`, '/events', '/friends', '/openapi.json'];
    const answers = [await waiting, ...(await Promise.all(paths.map((path) => red.get(path))))];
    const metrics = await (await fetch(`http://127.0.0.1:${here.metricsPort}/metrics`)).text();
    expect(metrics).toContain('game="war"');
    expect([metrics, ...answers.map(({ text }) => text)].join()).not.toContain('secret-room');
  });

  it('is left by a withdrawal or a hang-up, and then nothing of it is kept', async () => {
    const hangUp = new AbortController();
    const dropped = ask(green, 'pool=dropped', { signal: hangUp.signal }).catch(() => 'hung up');
    const waiting = times(20, (index) => outcome(ask(red, `pool=room-${index}`)));
    await untilWaiting(here.url, 21);
    hangUp.abort();
    await ok(via(there.url, red).delete('/battles'));
    expect([await dropped, ...new Set(await waiting)]).toEqual(['hung up', '409 request_withdrawn']);
    await untilWaiting(here.url, 0);
    for (const pool of ['dropped', 'room-3'])
      expect(await outcome(ask(blue, `pool=${pool}&wait=0`))).toBe('409 no_opponent');
    if (here !== there)
      await eventually(async () => expect(await runSql(here.store.url, 'select from tickets')).toEqual([]));
  });
});

describe('--default-game', () => {
  const site = useServer(QUICK_BACKEND, { defaultGame: 'war' });

  it('is the game of every route that is given none', async () => {
    const [red, blue] = await times(2, () => register(site.url));
    const [record] = await Promise.all([
      ok(red.post('/battles?format=json')),
      ok(blue.post('/battles?game=war')),
    ]);
    expect(record.Game).toBe('war');
    for (const path of ['/stats', `/players/${blue.name}`]) {
      expect(await ok(red.get(path))).toMatchObject({ Games: 1 });
      expect(await ok(red.get(`${path}?game=mtcg`))).toMatchObject({ Games: 0 });
    }
    for (const path of ['/scoreboard', '/score'])
      expect(await ok(red.get(path))).toMatchObject([{ Games: 1 }, { Games: 1 }]);
    expect(await ok(site.admin.post('/tournaments', { Name: 'Cup', Format: 'knockout' }))).toMatchObject({
      Game: 'war',
    });
  });

  it('leaves a filter without a game open to all games', async () => {
    const red = await register(site.url);
    const waiting = red.post('/battles?game=connect4');
    await untilWaiting(site.url, 1);
    await ok(red.delete('/battles'));
    expect(await outcome(waiting)).toBe('409 request_withdrawn');
  });

  it('is told by GET / and by the OpenAPI file', async () => {
    expect(await ok(site.anyone.get('/'))).toMatchObject({
      DefaultGame: 'war',
      Start: ['POST /users', 'POST /sessions', 'POST /battles'],
    });
    const { paths } = await ok(site.anyone.get('/openapi.json'));
    expect(paths['/stats'].get.parameters).toMatchObject([{ name: 'game', schema: { default: 'war' } }]);
  });

  it('must be a game that the server hosts', async () => {
    await expect(serve(await newStore(QUICK_BACKEND), { defaultGame: 'chess' })).rejects.toThrow(
      '--default-game must be one of mtcg, war, connect4, not "chess".',
    );
  });
});
