import { expect, it } from 'vitest';
import { logIn, ok, outcomeOf, stock, untilWaiting } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { STEPS } from '../support/proxy.js';
import { battleIdOf, enrol, eventually, expectBattle, expectStats, rig, times } from '../support/rig.js';
import { SECURE } from '../support/servers.js';
import { openSocket, requestHead } from '../support/sockets.js';
import { onPostgres } from '../support/stores.js';

onPostgres('pairing on one server', () => {
  it.concurrent('one player on many sockets and logins never meets that player', async (test) => {
    const { serve, count } = await rig(test);
    const { url } = await serve(SECURE);
    const [, player] = await enrol(url, 1, { secure: true });
    const logins = [player, await logIn(url, player.name)];
    const answers = await times(20, (index) => logins[index % 2].post('/battles?wait=2'));
    expect(answers.map(outcomeOf)).toEqual(Array(20).fill('409 no_opponent'));
    expect(answers.some(({ body }) => body.detail.includes('your own requests'))).toBe(true);
    expect(await count('battles')).toBe(0);
  });

  it.concurrent('closing the socket at each step before parking, and after: no ticket stays, no battle counts', async (test) => {
    const { serve, proxy, count } = await rig(test);
    const through = await proxy();
    const server = await serve({ through, metricsPort: 0 });
    const [, leaver, rival] = await enrol(server.url, 2);
    const head = requestHead('POST /battles', leaver);
    const withdrawn = 'mtcg_requests_total{route="POST /battles",status="409"}';
    let requests = 0;
    const untilWithdrawn = (total) =>
      eventually(async () => expect(await metric(server, withdrawn)).toBe(total));

    for (const leave of ['end', 'destroy', 'resetAndDestroy']) {
      const halfSent = openSocket(server.port);
      halfSent.socket.write(head.slice(0, -2), () => halfSent.socket[leave]());
      await halfSent.closed;

      const holding = through.holdAt(leaver.name);
      const unknownYet = openSocket(server.port, head);
      const tokenLookup = await holding;
      unknownYet.socket[leave]();
      tokenLookup.pass();
      await untilWithdrawn(++requests);

      const parked = openSocket(server.port, head);
      await untilWaiting(server.url, 1);
      parked.socket[leave]();
      await untilWithdrawn(++requests);
    }
    await untilWaiting(server.url, 0);
    expect(outcomeOf(await rival.post('/battles?wait=0'))).toBe('409 no_opponent');
    expect(await count('battles')).toBe(0);
  });

  it.concurrent('buying while parked, then battling: both hold', async (test) => {
    const { serve } = await rig(test);
    const { url } = await serve();
    const [admin, buyer, rival] = await enrol(url, 2);
    const parked = buyer.post('/battles');
    await untilWaiting(url, 1);
    await stock(admin);
    await ok(buyer.post('/transactions/packages'));
    await Promise.all([ok(parked), ok(rival.post('/battles'))]);
    await expectStats(buyer, 1);
    expect((await buyer.get('/wallet')).body.Coins).toBe(10);
    expect((await buyer.get('/cards')).body).toHaveLength(10);
  });

  it.concurrent('a battle counts when its player leaves after being paired', async (test) => {
    const { serve, proxy } = await rig(test);
    const through = await proxy();
    const { url, port } = await serve({ through });
    const [, leaver, rival] = await enrol(url, 2);
    const holding = through.holdAt(STEPS.storeBattles);
    const { socket, closed } = openSocket(port, requestHead('POST /battles', leaver));
    const answering = rival.post('/battles');
    const commit = await holding;
    socket.destroy();
    await closed;
    commit.pass();
    await ok(leaver.get(`/battles/${battleIdOf(await answering)}`));
    await expectBattle(leaver, rival);
    await expectStats(leaver, 2);
  });

  it('after 500 requests at once from each of two players, there are 500 battles and Elo is 100 + 3 wins - 5 losses', async (test) => {
    const { serve, count } = await rig(test);
    const [, ...players] = await enrol((await serve()).url, 2);
    const [red, blue] = await Promise.all(players.map((player) => times(500, () => player.post('/battles'))));
    expect(new Set([...red, ...blue].map(outcomeOf))).toEqual(new Set(['200']));
    const logs = (answers) => new Map(answers.map((answer) => [battleIdOf(answer), answer.text]));
    expect(logs(red).size).toBe(500);
    expect(logs(blue)).toEqual(logs(red));
    expect(await count('battles')).toBe(500);
    for (const player of players) await expectStats(player, 500);
  });
});
