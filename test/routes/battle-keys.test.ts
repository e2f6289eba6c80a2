import { expect, it } from 'vitest';
import {
  befriend,
  keyed,
  ok,
  outcome,
  playerWithDeck,
  register,
  untilWaiting,
  via,
} from '../support/client.js';
import { battleIdOf, times } from '../support/rig.js';
import { onEveryLayout } from '../support/servers.js';

const WAR = '/battles?game=war';

onEveryLayout('an Idempotency-Key on POST /battles', {}, (here, there) => {
  const newPlayers = (count) => times(count, () => register(here.url));
  const ask = (site, player, key, query = '', options = {}) =>
    via(site.url, player).post(WAR + query, undefined, keyed(key, options));
  const gamesOf = async (player) => (await ok(player.get('/stats?game=war'))).Games;

  it('gives its battle again, in any format, and leaves a rival who waits alone', async () => {
    const [red, blue, green] = await newPlayers(3);
    const [first] = await Promise.all([ask(here, red, 'k'), ask(there, blue, 'k')]);
    const waiting = green.post(WAR);
    await untilWaiting(here.url, 1);

    const again = await ask(there, red, 'k', '&wait=0');
    expect([again.text, battleIdOf(again)]).toEqual([await ok(first), battleIdOf(first)]);
    expect(
      await ok(red.post('/battles', { game: 'WAR', format: 'json', rated: true }, keyed('k'))),
    ).toMatchObject({ Id: battleIdOf(first) });
    expect(await gamesOf(red)).toBe(1);
    expect(await ok(ask(there, red, 'another'))).toBe(await ok(waiting));
  });

  it('gives one battle to a request whose connection went silent, and to its repeat', async () => {
    const [red, blue, green] = await newPlayers(3);
    const silent = ask(here, red, 'k');
    await untilWaiting(here.url, 1);
    const repeat = ask(there, red, 'k');
    await untilWaiting(there.url, here === there ? 2 : 1);
    const log = await ok(via(there.url, blue).post(WAR));
    expect(await outcome(green.post(`${WAR}&wait=0`))).toBe('409 no_opponent');
    expect([await ok(silent), await ok(repeat), await gamesOf(red)]).toEqual([log, log, 1]);
  });

  it('gives one battle to many requests that come at once, even if they do not wait', async () => {
    const [red, blue] = await newPlayers(2);
    const rivals = times(20, () => blue.post(WAR));
    await untilWaiting(here.url, 20);
    await expect
      .poll(async () => (await ok(via(there.url, red).get('/games')))[1].Waiting, { timeout: 20_000 })
      .toBe(1);
    for (let round = 1; round <= 10; round++) {
      const logs = await times(6, (index) =>
        ok(ask([here, there][index % 2], red, `key ${round}`, '&wait=0')),
      );
      expect([new Set(logs).size, await gamesOf(red)]).toEqual([1, round]);
    }
    await untilWaiting(here.url, 10);
    await ok(blue.delete('/battles'));
    expect((await rivals).filter(({ status }) => status === 200)).toHaveLength(10);
  });

  it('is refused with anything else, while its request is open and afterwards', async () => {
    const [red, blue] = await newPlayers(2);
    await befriend(red, blue);
    const others = [`${WAR}&opponent=${blue.name}`, `${WAR}&computer=now`, `${WAR}&computer=fallback`];
    const open = ask(here, red, 'k');
    await untilWaiting(here.url, 1);
    for (const path of others)
      expect(await outcome(red.post(path, undefined, keyed('k')))).toBe('422 idempotency_key_reused');
    await Promise.all([ok(open), ok(blue.post(WAR))]);
    for (const path of [...others, '/battles', '/transactions/packages'])
      expect(await outcome(via(there.url, red).post(path, undefined, keyed('k')))).toBe(
        '422 idempotency_key_reused',
      );
  });

  it('ends a request with 422 if a purchase takes it meanwhile', async () => {
    const red = await playerWithDeck(here.admin);
    const open = ask(here, red, 'k');
    await untilWaiting(here.url, 1);
    await ok(
      here.admin.post(
        '/packages',
        red.deck.concat(red.spare).map(({ Name, Damage }) => ({ Name, Damage })),
      ),
    );
    await ok(via(there.url, red).post('/transactions/packages', undefined, keyed('k')));
    expect(await outcome(open)).toBe('422 idempotency_key_reused');
  });

  it('stays unused after a refusal, and after a hang-up', async () => {
    const [red, blue] = await newPlayers(2);
    expect(await outcome(ask(here, red, 'k', '&wait=0&computer=now&rated=true'))).toBe(
      '400 invalid_parameter',
    );
    expect(await outcome(red.post('/battles', undefined, keyed('k')))).toBe('409 no_deck');
    expect(await outcome(ask(here, red, 'k', '&wait=0'))).toBe('409 no_opponent');
    const leaving = new AbortController();
    const left = ask(here, red, 'k', '', { signal: leaving.signal }).catch(() => {});
    await untilWaiting(here.url, 1);
    leaving.abort();
    await Promise.all([left, untilWaiting(here.url, 0)]);
    expect(await outcome(via(there.url, blue).post(`${WAR}&wait=0`))).toBe('409 no_opponent');
    await Promise.all([ok(ask(there, red, 'k')), ok(blue.post(WAR))]);
  });

  it('gives its battle again after the friendship has ended', async () => {
    const [red, blue] = await newPlayers(2);
    await befriend(red, blue);
    const challenge = (name) => ok(ask(there, red, 'k', `&rated=false&opponent=${name}`));
    const [log] = await Promise.all([
      challenge(blue.name),
      blue.post(`${WAR}&rated=false&opponent=${red.name}`),
    ]);
    await ok(blue.delete(`/friends/${red.name}`));
    expect(await challenge(blue.name.toUpperCase())).toBe(log);
  });
});
