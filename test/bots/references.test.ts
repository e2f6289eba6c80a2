import { expect, it } from 'vitest';
import { ok, outcome, register, via } from '../support/client.js';
import { movesPlugin } from '../support/moves.js';
import { expectTrueRecord, mismatchIn } from '../support/records.js';
import { eventually, rig } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { untilIdle } from '../tournaments/ladders.js';
import { holdQueue, LEFTMOST, openFor, playLive, RANDOM, submit, TYPO } from './support.js';

const plugin = movesPlugin({
  brittle: `opening: 0, apply({ state, move }) {
    if (move === 2) throw new Error('broken');
    return usual.apply({ state, move });
  }`,
});

onBothBackends('references', (backend) => {
  const site = useServer(backend, { plugins: [plugin] });
  async function sharesIn(path, stage = '') {
    await untilIdle(site.anyone, path);
    const standings = await ok(site.anyone.get(`${path}/standings${stage}`));
    return Object.fromEntries(standings.map(({ Username, References }) => [Username, References]));
  }

  it('meet every bot on a ladder, count in no table, and follow each change', async () => {
    const { admin } = site;
    const { path, players } = await openFor(site, { Ladder: true, Battles: 2, Languages: ['javascript'] }, [
      RANDOM,
      TYPO,
    ]);
    const [good, bad] = players.map(({ name }) => name);
    await untilIdle(admin, path);
    const before = await ok(site.anyone.get(`${path}/standings`));
    const broken = 'def move(turn):\n    return 0\n';
    expect(await ok(admin.put(`${path}/references/Easy.py`, broken))).toMatchObject({
      References: ['Easy'],
      ReferenceBattles: 20,
      Players: 2,
    });
    expect(await sharesIn(path)).toEqual({ [good]: { Easy: 1 }, [bad]: { Easy: 0.5 } });
    const after = await ok(site.anyone.get(`${path}/standings`));
    expect(after.map((line) => ({ ...line, References: {} }))).toEqual(before);
    expect(await ok(site.anyone.get(`${path}/matches`))).toHaveLength(1);
    expect(await ok(site.anyone.get(`${path}/standings?format=plain`))).toMatch(
      /v Easy\n.* 100\.0%\n.* 50\.0%\n/,
    );
    expect(await ok(site.anyone.get(`${path}/standings?format=csv`))).toMatch(/,Easy\r\n.*,1\r\n.*,0\.5\r\n/);

    const battlesOfBad = async () =>
      (await ok(players[1].get(`${path}/entry?wait=600`))).ReferenceBattleIds.Easy;
    const [first] = await battlesOfBad();
    await ok(admin.put(`${path}/references/easy.js`, LEFTMOST));
    expect((await sharesIn(path))[bad]).toEqual({ Easy: 0 });
    await ok(admin.put(path, { ReferenceBattles: 3 }));
    expect(await battlesOfBad()).toHaveLength(3);
    await ok(admin.put(`${path}/references/Easy.py`, broken));
    await ok(admin.put(path, { Opening: 2 }));
    await submit(players[1], path, LEFTMOST);
    expect(await sharesIn(path)).toEqual({ [good]: { Easy: 1 }, [bad]: { Easy: 1 } });

    expect((await ok(admin.delete(`${path}/references/easy.py`))).References).toEqual([]);
    expect(await sharesIn(path)).toEqual({ [good]: {}, [bad]: {} });
    expect(await ok(site.anyone.get(`/battles/${first}`))).toContain('(reference Easy)');
    expect(await outcome(admin.delete(`${path}/references/Easy`))).toBe('404 unknown_reference');
  });

  it('are refused with the cause', async () => {
    const { path } = await openFor(site, {}, []);
    const add = (file, to = path) => outcome(site.admin.put(`${to}/references/${file}`, LEFTMOST));
    for (const file of ['Computer.js', 'a%20b.js', 'pass']) expect(await add(file)).toBe('400 invalid_bot');
    expect(await add('pass.js', await openWith(site.admin, {}, []))).toBe('409 wrong_kind_of_entry');
    for (let count = 0; count < 8; count++) expect(await add(`r${count}.js`)).toBe('200');
    expect([await add('r8.js'), await add('r7.js')]).toEqual(['409 tournament_full', '200']);
  });

  it('meet the bots of a final, but no live player, and its record has their battles', async () => {
    const settings = { Format: 'knockout', Opening: 0, ReferenceBattles: 7 };
    const { path, players } = await openFor(site, settings, [LEFTMOST, RANDOM, null]);
    await ok(site.admin.put(`${path}/references/left.js`, LEFTMOST));
    const stop = new AbortController();
    void playLive(() => players[2], stop.signal);
    expect((await runToEnd(site.admin, path).finally(() => stop.abort())).Status).toBe('finished');
    const shares = await sharesIn(path);
    expect(players.map(({ name }) => shares[name].left)).toEqual([0.571429, expect.any(Number), null]);
    // The first pair stands for the two that would repeat it.
    expect((await ok(players[0].get(`${path}/entry`))).ReferenceBattleIds.left).toHaveLength(3);
    expect(await outcome(site.admin.put(`${path}/references/late.js`, LEFTMOST))).toBe(
      '409 tournament_closed',
    );

    const record = await expectTrueRecord(site.anyone, path);
    record.Standings.find(({ Username }) => Username === players[0].name).References.left = 1;
    expect(await mismatchIn(record)).toContain('References.left');
  });

  it('give no share where the game fails, and hold nothing up', async () => {
    const { path } = await openFor(site, { Game: 'brittle', Ladder: true }, [LEFTMOST, LEFTMOST]);
    await ok(site.admin.put(`${path}/references/two.js`, 'export default () => 2;'));
    expect(Object.values(await sharesIn(path))).toEqual([{ two: null }, { two: null }]);
    expect((await runToEnd(site.admin, path)).Status).toBe('finished');
    await expectTrueRecord(site.anyone, path, [plugin]);
  });
});

onPostgres('references', () => {
  it.for([
    ['they are played', ({ release }) => release(), 'finished'],
    [
      'their players are out',
      ({ players, path }) => Promise.all(players.map((one) => ok(one.delete(`${path}/entry`)))),
      'finished',
    ],
    ['it is cancelled', ({ admin, path }) => ok(admin.delete(path)), 'cancelled'],
  ])('keep a final from ending, also through a restart, until %s', async ([, act, Status], test) => {
    const { serve, sql, count, expectSound } = await rig(test);
    const first = await serve();
    const site = { ...first, admin: await register(first.url, 'admin') };
    const { path, players } = await openFor(site, { ReferenceBattles: 4 }, [RANDOM, RANDOM]);
    await ok(site.admin.put(`${path}/references/pass.js`, LEFTMOST));
    for (const player of players) await ok(player.get(`${path}/entry?wait=600`));
    const release = await holdQueue(sql, 'new.side_match is not null');
    await ok(site.admin.post(`${path}/start`));
    await eventually(async () =>
      expect(await count('tournaments where round = 1 and due_at is null')).toBe(1),
    );
    await expectSound();
    await first.close();

    const { url } = await serve();
    const admin = via(url, site.admin);
    expect(await ok(admin.get(path))).toMatchObject({ Status: 'running', Progress: { Played: 1, Total: 9 } });
    await act({ release, admin, path, players: players.map((player) => via(url, player)) });
    expect((await ok(admin.get(`${path}?wait=600`))).Status).toBe(Status);
    expect(await count('bot_battles')).toBe(0);
    if (Status === 'finished') await expectTrueRecord(admin, path);
    await expectSound();
  });
});
