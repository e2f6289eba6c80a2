import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, it, vi } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { TicketTable } from '../../src/db/queries/tickets.js';
import { NEW_STANDING } from '../../src/games/ratings.js';
import { ClusterMatchmaker } from '../../src/matchmaking/cluster/matchmaker.js';
import { idsOf, ok, outcomeOf, register, tally, untilWaiting, via } from '../support/client.js';
import { STEPS } from '../support/proxy.js';
import { battleIdOf, enrol, eventually, expectBattle, OPEN_TICKETS, rig, times } from '../support/rig.js';
import { openSocket, requestHead } from '../support/sockets.js';
import { onPostgres } from '../support/stores.js';

/** Sets a process's clock a minute ahead. */
const AHEAD = `
  const { now } = Date;
  Date.now = () => now() + 60000;
  globalThis.Date = new Proxy(Date, { construct: (Real, given) => new Real(...(given.length ? given : [Date.now()])) });
  Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + 60000 });`;

onPostgres('shared tickets', () => {
  it("all of one player's 300 are there for a rival who sends 200 with wait=0 to another server", async (test) => {
    const { serve, untilCount } = await rig(test);
    const [east, west] = await times(2, () => serve());
    const [, red, blue] = await enrol(east.url, 2);
    const parked = Array.from({ length: 300 }, () =>
      openSocket(east.port, requestHead('POST /battles', red)),
    );
    await untilCount(OPEN_TICKETS, 300);
    expect(tally(await times(200, () => via(west.url, blue).post('/battles?wait=0')))).toEqual({ 200: 200 });
    await untilWaiting(east.url, 100);
    for (const { socket } of parked) socket.destroy();
  });

  it('45,000 are withdrawn at once in bounded batches, and the lease holds', async (test) => {
    const { store, count, untilCount } = await rig(test);
    const [inserts, closes, looks] = ['insert', 'close', 'snapshot'].map((name) =>
      vi.spyOn(TicketTable.prototype, name),
    );
    test.onTestFinished(() => vi.restoreAllMocks());
    const looksAmid = ({ mock: { contexts, invocationCallOrder: order } }) =>
      looks.mock.invocationCallOrder.filter(
        (at, index) => looks.mock.contexts[index] === contexts[0] && at > order[0] && at < order.at(-1),
      ).length;
    const [matchmaker] = await times(2, async () => {
      const db = await openDatabase(store.storage);
      const monitor = { log: pino({ level: 'silent' }) };
      const started = new ClusterMatchmaker(
        { running: 0, findLostRights: () => [] },
        new TicketTable(db),
        1_000,
        monitor,
      );
      await started.start();
      test.onTestFinished(() => started.close(0).then(() => db.backend.close()));
      return started;
    });
    const endings = [];
    const tickets = Array.from({ length: 45_000 }, (_, index) => {
      const participant = {
        player: index % 45,
        game: 'war',
        standing: NEW_STANDING,
        rights: { withdrawals: 0 },
      };
      const request = {
        participant,
        opponent: 100,
        format: 'plain',
        waitMs: 600_000,
        dueMs: Number.POSITIVE_INFINITY,
      };
      return matchmaker.join(request, (ending) => endings.push(ending));
    });
    await untilCount(OPEN_TICKETS, 45_000);

    // Deadlines stand still, so that the machine's speed decides nothing. The lease runs on the store's clock.
    vi.spyOn(performance, 'now').mockReturnValue(performance.now());
    for (const ticket of tickets) matchmaker.withdraw(ticket, 'withdrawn');
    while (endings.length < tickets.length) {
      expect(await count('servers where lease_until > now()')).toBe(2);
      await sleep(100);
    }
    expect(new Set(endings)).toEqual(new Set(['withdrawn']));
    expect(closes.mock.calls.map(([ids]) => ids.length)).toEqual(Array(45).fill(1_000));
    // A look reads every open row. Only a turn that was already under way may end with one.
    expect(looksAmid(inserts)).toBeLessThanOrEqual(1);
    expect(looksAmid(closes)).toBeLessThanOrEqual(1);
    await untilCount('tickets', 0);
  });

  it("a server hears the other servers' notices, and not its own", async (test) => {
    const { store } = await rig(test);
    const [own, other] = await times(2, async () => {
      const db = await openDatabase(store.storage);
      test.onTestFinished(() => db.backend.close());
      return new TicketTable(db);
    });
    const heard = [];
    own.listen((notice) => heard.push(notice.withdrawn));
    await eventually(() => expect(heard).toHaveLength(1));
    const ids = [own, other].map(({ clock }) => clock.newId());
    await own.close([ids[0]]);
    await other.close([ids[1]]);
    await eventually(() => expect(heard.slice(1)).toEqual([[ids[1]]]));
  });

  it('a notice alone gets the far player their battle', async (test) => {
    const { serve, untilCount } = await rig(test);
    const [east, west] = await times(2, () => serve());
    const [red, blue] = [await register(east.url), await register(west.url)];
    const looks = vi.spyOn(TicketTable.prototype, 'snapshot');
    test.onTestFinished(() => vi.restoreAllMocks());
    const waiting = ok(red.post('/battles?game=war'));
    await untilCount(OPEN_TICKETS, 1);
    await eventually(async () =>
      expect(await ok(blue.get('/games'))).toContainEqual(expect.objectContaining({ Waiting: 1 })),
    );
    looks.mockRejectedValue(new Error('no looks'));
    const [far, near] = await Promise.all([waiting, ok(blue.post('/battles?game=war'))]);
    expect(far).toBe(near);
  });

  it.concurrent("a player's battles are listed in order though the servers' clocks are a minute apart", async (test) => {
    const { serve, spawn } = await rig(test);
    const nodeFlags = ['--import', `data:text/javascript,${encodeURIComponent(AHEAD)}`];
    const servers = await Promise.all([spawn([], { nodeFlags }), serve()]);
    const [, red, blue] = await enrol(servers[1].url, 2);
    const dates = await times(2, async (index) =>
      Date.parse((await fetch(servers[index].url)).headers.get('date')),
    );
    expect(dates[0] - dates[1]).toBeGreaterThan(50_000);
    const played = [];
    for (const { url } of [...servers, ...servers])
      played.unshift(await expectBattle(via(url, red), via(url, blue)));
    const listed = await ok(red.get('/battles'));
    expect(idsOf(listed)).toEqual(played);
    const playedAt = listed.map(({ PlayedAt }) => PlayedAt);
    expect(playedAt).toEqual(playedAt.toSorted().reverse());
  });

  it.concurrent('one that is too large for a notice is fetched, and so is its battle', async (test) => {
    const { serve, untilCount } = await rig(test);
    const [east, west] = await times(2, () => serve());
    const [admin, blue] = await enrol(east.url, 1);
    const red = await register(east.url);
    await ok(
      admin.post('/packages', Array(5).fill({ Name: 'Ork', Damage: 9, Description: '€'.repeat(2_000) })),
    );
    await ok(red.put('/deck', idsOf(await ok(red.post('/transactions/packages'))).slice(0, 4)));
    const waiting = red.post('/battles?format=json');
    await untilCount(OPEN_TICKETS, 1);
    const record = await ok(via(west.url, blue).post('/battles?format=json'));
    expect(await ok(waiting)).toEqual(record);
    expect(await ok(red.get(`/battles/${record.Id}?format=json`))).toEqual(record);
  });

  it.concurrent('a row that arrives after its ticket was withdrawn opens nothing', async (test) => {
    const { serve, proxy, count } = await rig(test);
    const through = await proxy();
    const [east, west] = [await serve({ through }), await serve()];
    const [, red, blue] = await enrol(east.url, 2);
    const holding = through.holdAt(STEPS.shareTicket);
    const { socket, closed } = openSocket(east.port, requestHead('POST /battles', red));
    const late = await holding;
    socket.end();
    late.cutSender();
    expect(await closed).toContain('request_withdrawn');
    await eventually(async () => expect(await count('tickets')).toBe(0));
    await late.loseAnswer();
    expect(outcomeOf(await via(west.url, blue).post('/battles?wait=0'))).toBe('409 no_opponent');
    expect([await count('tickets'), await count('battles')]).toEqual([0, 0]);
  });

  it.concurrent('a row that is lost, as in a crash, is written again', async (test) => {
    const { serve, sql, untilCount } = await rig(test);
    const [east, west] = await times(2, () => serve());
    const [, red, blue] = await enrol(east.url, 2);
    const waiting = red.post('/battles');
    await untilCount(OPEN_TICKETS, 1);
    await sql(`delete from tickets; notify mtcg_tickets, 'not from a server'`);
    const answer = await via(west.url, blue).post('/battles');
    expect(outcomeOf(answer)).toBe('200');
    expect(battleIdOf(await waiting)).toBe(battleIdOf(answer));
  });
});
