import { expect, it } from 'vitest';
import { client, ok, outcomeOf, PASSWORD, untilWaiting, via } from '../support/client.js';
import { enrol, eventually, expectBattle, inTime, rig, times } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

onPostgres('without its database', () => {
  it.concurrent.for(['down', 'hang'])(
    'a server answers 503 within 10 s, and recovers (%s)',
    async (fault, test) => {
      const { serve, proxy, count, untilCount } = await rig(test);
      const through = await proxy();
      const { url } = await serve({ through });
      const peer = await serve();
      const [, red, blue] = await enrol(url, 2);
      const shared = inTime(red.post('/battles?wait=3'), 3_000);
      await untilCount('tickets', 1);

      through[fault]();
      const calls = [
        red.get('/health'),
        red.get('/cards'),
        blue.post('/battles?wait=0'),
        blue.post('/transactions/packages'),
        client(url).post('/sessions', { Username: red.name, Password: PASSWORD }),
      ];
      for (const answer of await inTime(Promise.all(calls))) {
        expect(outcomeOf(answer)).toMatch(/^503 (database_unavailable|overloaded)$/);
        expect(answer.headers.get('retry-after')).toBe('1');
      }
      expect(outcomeOf(await shared)).toBe('503 outcome_unknown');

      through.up();
      await eventually(() => ok(red.get('/health')));
      await untilWaiting(url, 0);
      await expectBattle(blue, via(peer.url, red));
      expect(await count('battles')).toBe(1);
    },
  );

  it.concurrent('a waiter outlasts a short outage, and is paired after it', async (test) => {
    const { serve, proxy, untilCount } = await rig(test);
    const through = await proxy();
    const [home, peer] = [await serve({ through }), await serve()];
    const [, red, blue] = await enrol(home.url, 2);
    const waiting = red.post('/battles');
    await untilCount('tickets', 1);
    through.down();
    await untilCount('servers where lease_until > now()', 1);
    through.up();
    await Promise.all([ok(waiting), ok(via(peer.url, blue).post('/battles'))]);
  });

  it.concurrent('a request that is slow at every step is answered within 10 s too', async (test) => {
    const { serve, proxy, markPlayerIds } = await rig(test);
    const [through, idOf] = [await proxy(), await markPlayerIds()];
    const { url } = await serve({ through });
    const [admin, red] = await enrol(url, 1);
    const slowDown = async () => {
      // The name's lookup, the profile's, and the standing's.
      for (const step of [red.name, idOf(1), idOf(1)]) {
        const held = await through.holdAt(step);
        setTimeout(held.pass, 3_500);
      }
    };
    const [answer] = await inTime(Promise.all([admin.get(`/players/${red.name}`), slowDown()]));
    expect(outcomeOf(answer)).toBe('503 database_unavailable');
  });

  it('a long queue behind a hanging database is refused within 10 s too', async (test) => {
    const { serve, proxy } = await rig(test);
    const through = await proxy();
    const { url } = await serve({ through });
    const [admin] = await enrol(url, 0);
    // The connections are opened first, so that the time is the server's and not this client's.
    const ask = () => times(1_100, () => admin.get('/stats'));
    await ask();
    through.hang();
    const answers = await inTime(ask());
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([503]));
    through.up();
  });
});
