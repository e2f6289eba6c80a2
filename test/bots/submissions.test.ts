import { unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { client, ok, outcome, PASSWORD, playerWithDeck, register, via } from '../support/client.js';
import { movesPlugin } from '../support/moves.js';
import { eventually, rig, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { holdQueue, LEFTMOST, openFor, RANDOM, statusesOf, submit, TYPO } from './support.js';

const plugin = movesPlugin({ lonely: 'moves: undefined, move: { enum: [1, 2] }' });
const soon = (ms) => new Date(Date.now() + ms).toISOString();
const untilClosed = (watcher, path) =>
  eventually(async () => expect((await ok(watcher.get(path))).Stage).toBe('closed'));

onBothBackends('submissions', (backend) => {
  const site = useServer(backend, { plugins: [plugin] });
  async function openAlone(settings = {}) {
    return { path: (await openFor(site, settings, [])).path, player: await register(site.url) };
  }

  it.each([true, false])(
    'count once they pass, and else the newest plays, with Ladder %s',
    async (Ladder) => {
      const { path, player } = await openAlone({ Ladder });
      const counting = async (source) => (await submit(player, path, source)).Bot;
      expect(await counting(TYPO)).toBe(TYPO);
      expect(await counting(`${TYPO} `)).toBe(`${TYPO} `);
      expect(await counting(RANDOM)).toBe(RANDOM);
      await ok(player.put(`${path}/bot`, TYPO));
      expect(await ok(player.get(`${path}/entry?until=ranked&wait=600`))).toMatchObject({
        Bot: RANDOM,
        Pending: false,
        Submission: { Number: 4, Status: 'failed', Counts: false, File: 'bot.js', By: player.name },
      });
      expect(await counting(LEFTMOST)).toBe(LEFTMOST);
      expect(await statusesOf(player, path)).toEqual(['active', 'failed', 'replaced', 'failed', 'failed']);
    },
  );

  it('pass with one forfeit, and meet themselves in a game without a computer', async () => {
    const { path, player } = await openAlone();
    const { Submission } = await submit(
      player,
      path,
      'export default ({ moves, seat }) => moves[seat * 99];',
    );
    expect(Submission).toMatchObject({ Status: 'active', Faults: [{ Reason: expect.any(String) }] });

    const lonely = await openWith(site.admin, { Game: 'lonely' }, []);
    for (const move of [1, 3]) await submit(player, lonely, `export default () => ${move};`);
    expect(await statusesOf(player, lonely)).toEqual(['failed', 'active']);
    expect(await outcome(player.put(`${lonely}/try/bot.js`, LEFTMOST))).toBe('409 no_computer');
  });

  it.each([
    ['leaving', ({ path, player }) => player.delete(`${path}/entry`)],
    ['a removal', ({ path, player }) => site.admin.delete(`${path}/entry?player=${player.name}`)],
    ['entering to play live', ({ path, player }) => player.put(`${path}/entry`)],
  ])('outlast %s, but do not come back by themselves', async (_, act) => {
    const { path, player } = await openAlone();
    await submit(player, path, RANDOM);
    await ok(act({ path, player }));
    expect((await submit(player, path, TYPO)).Bot).toBe(TYPO);
    expect(await statusesOf(player, path)).toEqual(['failed', 'replaced']);
    expect(await ok(player.get(`${path}/submissions/1`))).toBe(RANDOM);
  });

  it('give a file back as it was sent, and its zip entry in UTF-8 and inside its folder', async () => {
    const { path } = await openAlone();
    const wide = Buffer.from(`\ufeff${LEFTMOST} // Grüße`, 'utf16le');
    const names = { 'anna.': '..%2F..%2Fx.js', con: '..%5Cup.js', Zoë: 'C%3Anul.js', 'a..b': 'AUX.js' };
    for (const [name, file] of Object.entries(names)) {
      await ok(site.anyone.post('/users', { Username: name, Password: PASSWORD }));
      await ok(site.admin.put(`${path}/bot/${file}?player=${encodeURIComponent(name)}`, wide));
    }
    const sent = await site.admin.get(`${path}/submissions/1?player=con`);
    expect([sent.bytes, sent.headers.get('content-disposition')]).toEqual([
      wide,
      'attachment; filename=".._up.js"',
    ]);
    const zip = await site.admin.get(`${path}/sources`);
    expect(zip.headers.get('transfer-encoding')).toBe('chunked');
    const files = unzipSync(zip.bytes);
    expect(Object.keys(files).sort()).toEqual([
      '%63on/%2e.%5cup.js',
      'Zoë/C%3anul.js',
      'a..b/%41UX.js',
      'anna%2e/%2e.%2f..%2fx.js',
    ]);
    expect(Buffer.from(files['a..b/%41UX.js']).toString()).toBe(`${LEFTMOST} // Grüße`);
    for (const file of ['a%0Ab.js', `${'a'.repeat(200)}.js`])
      expect(await outcome(site.admin.put(`${path}/bot/${file}`, LEFTMOST))).toBe('400 invalid_bot');
    for (const number of ['2', 'one', '1e0'])
      expect(await outcome(site.admin.get(`${path}/submissions/${number}?player=con`))).toBe(
        '404 unknown_submission',
      );
  });

  it('go on into the next season, with their files and times', async () => {
    const { path, players } = await openFor(site, {}, [RANDOM]);
    players.push(await register(site.url));
    const { Submission } = await submit(players[1], path, LEFTMOST, 'left.mjs');
    const { Id } = await runToEnd(site.admin, path);
    const season = await openWith(site.admin, { Game: 'connect4', From: Id }, []);
    expect(await ok(players[1].get(`${season}/submissions`))).toEqual([Submission]);
    expect((await submit(players[1], season, TYPO)).Bot).toBe(LEFTMOST);
  });

  it('that were sent to the next season in advance count only if they pass', async () => {
    const { path, players } = await openFor(site, {}, [RANDOM, RANDOM]);
    const season = await openWith(
      site.admin,
      { Game: 'connect4', Ladder: true, From: path.split('/')[2] },
      [],
    );
    for (const [index, player] of players.entries()) {
      await ok(player.get(`${path}/entry?wait=600`));
      await submit(player, season, [TYPO, LEFTMOST][index]);
    }
    await runToEnd(site.admin, path);
    await eventually(async () => expect(await statusesOf(players[0], season)).toEqual(['failed', 'active']));
    expect(await statusesOf(players[1], season)).toEqual(['active', 'replaced']);
    expect(await ok(players[0].get(`${season}/entry?wait=600`))).toMatchObject({ Bot: RANDOM, Faults: [] });
  });

  it('have a deadline, after which only the admin sends an entry of any kind', async () => {
    const { admin } = site;
    const [player, banned] = [await playerWithDeck(admin), await register(site.url)];
    const StartsAt = soon(3_600_000);
    const create = (ClosesAt) =>
      admin.post('/tournaments', { Name: 'Cup', Format: 'swiss', StartsAt, ClosesAt });
    for (const wrong of [soon(-60_000), soon(7_200_000)])
      expect(await outcome(create(wrong))).toBe('400 invalid_field');
    const path = `/tournaments/${(await ok(create(soon(2_000)))).Id}`;
    await untilClosed(admin, path);
    expect(await outcome(player.put(`${path}/entry`))).toBe('409 tournament_closed');
    expect(await outcome(banned.put(`${path}/entry?player=${player.name}`))).toBe('403 not_your_account');
    await ok(admin.put(`/bans/${banned.name}`, {}));
    expect(await outcome(admin.put(`${path}/entry?player=${banned.name}`))).toBe('403 banned');
    await ok(admin.put(`${path}/entry?player=${player.name}`));
    expect((await ok(player.get(`${path}/entry`))).Entry.Deck).toEqual(await ok(player.get('/deck')));
    expect(await ok(admin.put(path, { Name: 'Renamed' }))).toMatchObject({ Status: 'open', Stage: 'closed' });
    expect(await ok(admin.put(path, { ClosesAt: null }))).toMatchObject({ Stage: 'entries', StartsAt });
  });

  it('come back after a ban wherever the tournament has not started, like any other entry', async () => {
    const { admin } = site;
    const players = await times(3, () => register(site.url));
    const [wronged] = players;
    const [open, started] = await times(2, () => openWith(admin, { Ladder: true }, players));
    const { path } = await openFor(site, { Ladder: true }, []);
    await submit(wronged, path, RANDOM);
    await submit(wronged, path, TYPO);
    await ok(admin.put(`/bans/${wronged.name}`, {}));
    expect(await ok(admin.get(`${path}/grades`))).toMatchObject([{ Rank: null, Out: 'removed' }]);
    await runToEnd(admin, started);
    await ok(admin.delete(`/bans/${wronged.name}`));
    expect((await ok(wronged.get(`${open}/entry?wait=600`))).Standing).not.toBeNull();
    expect(await ok(wronged.get(`${path}/entry?wait=600`))).toMatchObject({
      Bot: RANDOM,
      Standing: { Rank: 1 },
    });
    expect(await outcome(wronged.get(`${started}/entry`))).toBe('404 not_entered');
  });
});

onPostgres('submissions', () => {
  it('count if they were answered before the deadline, through a kill before their trial, and the final waits', async (test) => {
    const { spawn, serve, sql, expectSound } = await rig(test);
    const first = await spawn();
    const admin = await register(first.url, 'admin');
    const { path, players } = await openFor({ ...first, admin }, { Ladder: true }, [LEFTMOST, LEFTMOST]);
    for (const player of players) await ok(player.get(`${path}/entry?wait=600`));
    const release = await holdQueue(sql);
    await ok(players[0].put(`${path}/bot`, RANDOM));
    await ok(players[1].put(`${path}/bot`, TYPO));
    expect(await ok(players[0].get(`${path}/entry`))).toMatchObject({ Bot: LEFTMOST, Pending: true });
    await ok(admin.put(path, { ClosesAt: soon(2_000), StartsAt: soon(2_500) }));
    await untilClosed(admin, path);
    expect(await outcome(players[1].put(`${path}/bot`, RANDOM))).toBe('409 tournament_closed');
    await first.stop('SIGKILL');

    const { url } = await serve();
    const watcher = client(url);
    await eventually(async () =>
      expect(await ok(watcher.get(path))).toMatchObject({ Status: 'running', Stage: 'closed', Pending: 2 }),
    );
    await release();
    expect((await ok(watcher.get(`${path}?wait=600`))).Status).toBe('finished');
    const entries = await Promise.all(players.map((player) => ok(via(url, player).get(`${path}/entry`))));
    expect(entries.map(({ Bot }) => Bot)).toEqual([RANDOM, LEFTMOST]);
    const { Entries } = await ok(watcher.get(`${path}/record`));
    expect(Entries).toContainEqual({ Username: players[0].name, Bot: entries[0].Submission.Sha256 });
    await expectSound();
  });

  it('hold up no start with a trial that can change nothing', async (test) => {
    const { serve, sql } = await rig(test);
    const server = await serve();
    const admin = await register(server.url, 'admin');
    await holdQueue(sql, 'new.side_match < 3');
    const { path, players } = await openFor({ ...server, admin }, {}, [RANDOM, RANDOM]);
    await ok(players[0].put(`${path}/bot`, LEFTMOST));
    await ok(players[0].get(`${path}/entry?until=ranked&wait=600`));
    expect(await statusesOf(players[0], path)).toEqual(['active', 'trying']);
    expect((await runToEnd(admin, path)).Status).toBe('finished');
  });

  it('are the last 50 and the one that counts, with no other source or trial left', async (test) => {
    const { serve, sql, count, expectSound } = await rig(test);
    const server = await serve();
    const { path, players } = await openFor({ ...server, admin: await register(server.url, 'admin') }, {}, [
      RANDOM,
    ]);
    const [player] = players;
    await ok(player.get(`${path}/entry?wait=600`));
    const release = await holdQueue(sql);
    for (let number = 2; number <= 55; number++) await ok(player.put(`${path}/bot`, `${TYPO} // ${number}`));
    const kept = await ok(player.get(`${path}/submissions`));
    expect(kept.map(({ Number: number }) => number)).toEqual([
      ...Array.from({ length: 50 }, (_, age) => 55 - age),
      1,
    ]);
    expect([await count('bots'), await count('bot_battles')]).toEqual([51, 100]);
    await expectSound();
    await release();
    expect((await ok(player.get(`${path}/entry?wait=600`))).Bot).toBe(RANDOM);
    expect(await count('side_matches')).toBe(0);
  });

  it('are erased with their account, like its tries and all that waits to be played', async (test) => {
    const { serve, sql, count, untilCount, expectSound } = await rig(test);
    const server = await serve();
    const admin = await register(server.url, 'admin');
    const { path, players } = await openFor({ ...server, admin }, { Ladder: true }, [RANDOM]);
    const [player] = players;
    await ok(player.put(`${path}/try/bot.js`, LEFTMOST));
    await submit(player, path, TYPO);
    await holdQueue(sql);
    await ok(player.put(`${path}/bot`, LEFTMOST));
    const trying = player.put(`${path}/try/bot.js`, `${LEFTMOST} `);
    await untilCount('bot_battles', 4);
    await ok(admin.delete(`/users/${player.name}`));
    expect(await outcome(trying)).toBe('401 invalid_token');
    for (const table of [
      'submissions',
      'suspended_entries',
      'side_matches',
      'bot_battles',
      'battles',
      'bots',
    ])
      expect(await count(table), table).toBe(0);
    await expectSound();
  });

  it("hold up no other player's try with their trials", async (test) => {
    const { serve, sql, untilCount } = await rig(test);
    const server = await serve({ botThreads: 1 });
    const site = { ...server, admin: await register(server.url, 'admin') };
    const { path, players } = await openFor(site, { Ladder: true }, [RANDOM, RANDOM]);
    for (const player of players) await ok(player.get(`${path}/entry?wait=600`));
    const release = await holdQueue(sql);
    const slow = 'export default ({ moves, fuel }) => { while (fuel() > 0.9); return moves[0]; };';
    for (let sent = 0; sent < 20; sent++) await ok(players[0].put(`${path}/bot`, `${slow} // ${sent}`));
    const trying = players[1].put(`${path}/try/bot.js`, slow);
    await untilCount('bot_battles', 42);
    await sql(`create table played as select id, payer from bot_battles limit 0`);
    await sql(`create function note() returns trigger language plpgsql as
      $$ begin insert into played values ((select count(*) from played), new.payer); return new; end $$`);
    await sql(
      'create trigger note after update of result on bot_battles for each row execute function note()',
    );
    await release();
    await ok(trying);
    const [{ last }] = await sql(
      'select max(id) as last from played where payer = (select max(id) from players)',
    );
    expect(Number(last)).toBeLessThan(30);
  });
});
