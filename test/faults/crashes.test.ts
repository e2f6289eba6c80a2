import { expect, it } from 'vitest';
import { ok, outcomeOf, untilWaiting, via } from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import { battleIdOf, enrol, eventually, inTime, rig, times } from '../support/rig.js';
import { openSocket, requestHead } from '../support/sockets.js';
import { onBothBackends, onPostgres } from '../support/stores.js';

onBothBackends('a restart', (backend) => {
  it.for(['SIGKILL', 'SIGTERM'])(
    'after %s under load finds every answered battle and purchase',
    async (signal, test) => {
      const { spawn, expectSound } = await rig(test, backend);
      const server = await spawn(['--restock']);
      const [admin, ...players] = await enrol(server.url, 2);
      const [buyer] = players;
      await ok(admin.post('/transactions/coins', { Username: buyer.name, Amount: 100_000 }));

      const battles = new Set();
      const cards = [];
      async function untilRefused(ask, note) {
        for (let answer = await ask(); answer.status < 300; answer = await ask()) note(answer);
      }
      const load = Promise.allSettled([
        ...[...players, ...players, ...players].map((player) =>
          untilRefused(
            () => player.post('/battles'),
            (answer) => battles.add(battleIdOf(answer)),
          ),
        ),
        untilRefused(
          () => buyer.post('/transactions/packages'),
          ({ body }) => cards.push(...body),
        ),
      ]);
      await eventually(() => expect(Math.min(battles.size, cards.length)).toBeGreaterThan(40));
      const ending = await inTime(server.stop(signal));
      await load;
      expect(ending).toBe(signal === 'SIGTERM' ? 0 : signal);

      const next = await spawn();
      const idsAt = async (path) => (await ok(via(next.url, buyer).get(path))).map(({ Id }) => Id);
      const stored = await idsAt('/battles?limit=1000');
      expect(stored).toEqual(expect.arrayContaining([...battles]));
      if (signal === 'SIGTERM') expect(stored).toHaveLength(battles.size);
      expect(await idsAt('/cards')).toEqual(expect.arrayContaining(cards.map(({ Id }) => Id)));
      await next.stop();
      await expectSound();
    },
  );
});

onPostgres('SIGTERM', () => {
  async function midCommit(test) {
    const { spawn, proxy } = await rig(test);
    const through = await proxy();
    const server = await spawn([], { through });
    const [, red, blue] = await enrol(server.url, 2);
    const waiters = times(5, () => red.post('/battles?game=war'));
    await untilWaiting(server.url, 5);
    const holding = through.holdAt(STEPS.storeBattles);
    const battle = Promise.all([red, blue].map((player) => player.post('/battles')));
    return { through, server, red, waiters, battle, commit: await holding };
  }

  it.concurrent('answers waiters with 503, and finishes a running battle', async (test) => {
    const { server, waiters, battle, commit } = await midCommit(test);
    const stopping = inTime(server.stop());
    expect((await waiters).map(outcomeOf)).toEqual(Array(5).fill('503 shutting_down'));
    commit.pass();
    expect((await battle).map(outcomeOf)).toEqual(['200', '200']);
    expect(await stopping).toBe(0);
  });

  it.concurrent('with waiters, idle sockets and a stuck battle ends by the deadline', async (test) => {
    const { through, server, red, waiters, battle } = await midCommit(test);
    const sockets = ['', 'GET /hea', requestHead('PUT /deck', red, 'Content-Length: 9\r\n')].map((text) =>
      openSocket(server.port, text),
    );
    await ok(red.get('/health'));
    through.hang();
    expect(await inTime(server.stop())).toBe(0);
    expect((await waiters).map(outcomeOf)).toEqual(Array(5).fill('503 shutting_down'));
    expect((await battle).map(outcomeOf)).toEqual(Array(2).fill('503 outcome_unknown'));
    await Promise.all(sockets.map(({ closed }) => closed));
  });

  it.concurrent('ends by the deadline when nobody reads the log', async (test) => {
    const { spawn } = await rig(test);
    const server = await spawn();
    server.child.stdout.pause();
    const head = 'GET / HTTP/1.1\r\nHost: localhost\r\n';
    await openSocket(server.port, `${`${head}\r\n`.repeat(10_000)}${head}Connection: close\r\n\r\n`).closed;
    server.child.on('exit', () => server.child.stdout.resume());
    expect(await inTime(server.stop())).toBe(0);
  });
});
