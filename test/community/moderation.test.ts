import { expect, it } from 'vitest';
import { replay } from '../../src/battles/replay.js';
import { replayTournament } from '../../src/contests/results/replay.js';
import { GameVersions } from '../../src/games/game-versions.js';
import {
  battle,
  befriend,
  idsOf,
  logIn,
  ok,
  outcome,
  PASSWORD,
  pagesOf,
  playerWithDeck,
  register,
  stock,
  via,
} from '../support/client.js';
import { times } from '../support/rig.js';
import { onOneAndTwoServers, SECURE } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';

const namesOf = (rows) => rows.map(({ Username }) => Username);

// The admin acts on one server, and the players feel it on the other.
onOneAndTwoServers('an organiser', { ...SECURE, maxRegistrations: 1_000 }, (here, there) => {
  const admin = () => via(there.url, here.admin);
  const login = (Username, Password = PASSWORD) => here.anyone.post('/sessions', { Username, Password });
  const board = (game) => ok(admin().get(`/scoreboard?limit=1000&game=${game}`));

  /** Two friends who have battled. The first also has a deal and is entered in an open tournament. */
  async function busyPair() {
    const [red, blue] = [await playerWithDeck(here.admin), await playerWithDeck(here.admin)];
    await befriend(red, blue);
    const record = await battle(red, blue);
    const deal = await ok(red.post('/tradings', { CardToTrade: red.spare.Id, Price: 1 }));
    expect(await ok(blue.get(`/tradings/${deal.Id}`))).toEqual(deal);
    return { red, blue, record, deal, open: await openWith(here.admin, {}, [red, blue]) };
  }

  async function expectOut({ red, blue, deal, open }) {
    for (const game of ['mtcg', 'war']) {
      const names = namesOf(await board(game));
      expect(names).toContain(blue.name);
      expect(names.filter((name) => name === red.name || name.startsWith('('))).toEqual([]);
    }
    expect(await outcome(blue.get(`/tradings/${deal.Id}`))).toBe('404 unknown_deal');
    expect(namesOf(await ok(blue.get(`${open}/standings`)))).toEqual([blue.name]);
    expect((await ok(blue.get(open))).Players).toBe(1);
  }

  it('finds players by the start of their name, a page at a time', async () => {
    const [, second] = await times(4, (index) => register(here.url, ['Zü_c', 'zü_a', 'ZÜ_b', 'züx'][index]));
    await ok(second.put(`/users/${encodeURIComponent(second.name)}`, { Name: 'Second' }));
    const pages = await pagesOf(admin(), `/users?limit=2&search=${encodeURIComponent('zÜ_')}`);
    expect(pages.map(namesOf)).toEqual([['zü_a', 'ZÜ_b'], ['Zü_c']]);
    expect(pages[0][0]).toEqual({ Username: 'zü_a', Name: 'Second', Coins: 20, Banned: false });
    expect(await ok(admin().get('/users?search=%25'))).toEqual([]);
  });

  it("reads a player's battles by game and opponent", async () => {
    const { red, blue, record } = await busyPair();
    const green = await register(here.url);
    const [withBlue, withGreen] = [await battle(blue, red, 'war'), await battle(red, green, 'war')];
    const found = async (query) =>
      idsOf((await pagesOf(admin(), `/battles?limit=1&player=${red.name}&${query}`)).flat());
    expect(await found('game=war')).toEqual([withGreen.Id, withBlue.Id]);
    expect(await found(`opponent=${blue.name}`)).toEqual([withBlue.Id, record.Id]);
    expect(await found(`game=mtcg&opponent=${green.name}`)).toEqual([]);
    expect(await outcome(red.get('/battles?opponent=nobody'))).toBe('404 unknown_player');
  });

  it('sets a forgotten password, which logs the player out and forgives their guesses', async () => {
    const player = await register(here.url);
    await times(10, () => login(player.name, 'a wrong guess'));
    expect(await outcome(login(player.name))).toBe('429 too_many_logins');
    const set = (NewPassword, caller = admin()) =>
      caller.put(`/users/${player.name}/password`, { NewPassword });
    expect(await outcome(set('without the old one', player))).toBe('400 missing_field');
    expect(await outcome(set('short'))).toBe('400 password_too_short');
    await ok(set('a fresh start'));
    expect(await outcome(player.get('/stats'))).toBe('401 invalid_token');
    expect(await outcome(login(player.name))).toBe('401 invalid_credentials');
    await logIn(here.url, player.name, 'a fresh start');
  });

  it('withdraws a wrong package, whose ids are then free', async () => {
    const [wrong, next] = [await stock(here.admin), await stock(here.admin)];
    const listed = (await pagesOf(admin(), '/packages?limit=1')).flat();
    expect(listed.map(({ Cards }) => Cards)).toEqual([wrong, next]);
    expect(await ok(admin().delete(`/packages/${listed[0].Id}`))).toEqual(listed[0]);
    await ok(admin().post('/packages', wrong));
    const buyer = await register(here.url);
    for (const cards of [next, wrong]) expect(await ok(buyer.post('/transactions/packages'))).toEqual(cards);
    for (const { Id } of listed)
      expect(await outcome(admin().delete(`/packages/${Id}`))).toBe('404 unknown_package');
  });

  it('bans a player, and lifts the ban', async () => {
    const pair = await busyPair();
    const { red } = pair;
    const before = await board('mtcg');
    await ok(admin().put(`/bans/${red.name.toUpperCase()}`, { Reason: 'Farming' }));
    for (const { body } of [await red.get('/cards'), await login(red.name)])
      expect(body).toMatchObject({ code: 'banned', detail: expect.stringContaining('Farming') });
    expect(await outcome(login(red.name, 'not the password'))).toBe('401 invalid_credentials');
    expect(await ok(admin().get(`/users?search=${red.name}`))).toMatchObject([{ Banned: true }]);
    await expectOut(pair);

    expect(await ok(admin().delete(`/bans/${red.name}`))).toEqual({ Username: red.name, Banned: false });
    expect(await board('mtcg')).toEqual(before);
    expect(namesOf(await board('war'))).toContain(red.name);
    await battle(red, pair.blue);
  });

  it('lets a player delete their account, and keeps what their rivals have', async () => {
    const pair = await busyPair();
    const { red, blue, record } = pair;
    const finished = await openWith(here.admin, {}, [red, blue]);
    await runToEnd(here.admin, finished);
    const leave = (body) => outcome(via(there.url, red).send('DELETE', `/users/${red.name}`, body));
    expect(await leave()).toBe('400 missing_field');
    expect(await leave({ Password: 'not the password' })).toBe('403 wrong_password');
    expect(await leave({ Password: PASSWORD })).toBe('200');

    await expectOut(pair);
    expect(await outcome(red.get('/cards'))).toBe('401 invalid_token');
    expect(await outcome(login(red.name))).toBe('401 invalid_credentials');
    expect(await ok(blue.get('/friends'))).toEqual([]);
    expect(namesOf(await ok(admin().get('/users?limit=1000'))).join()).not.toContain('deleted');

    const kept = await ok(blue.get(`/battles/${record.Id}?format=json`));
    const placeholder = namesOf(kept.Players).find((name) => name !== blue.name);
    expect(placeholder).toMatch(/^\(deleted-\d+\)$/);
    expect(JSON.stringify(kept)).toBe(JSON.stringify(record).replaceAll(red.name, placeholder));
    expect(replay(kept, new GameVersions()).mismatch).toBeUndefined();
    const table = replayTournament(await ok(blue.get(`${finished}/record`)), new GameVersions());
    expect([table.mismatch, namesOf(table.standings).includes(placeholder)]).toEqual([undefined, true]);

    const signUp = (Username) => outcome(here.anyone.post('/users', { Username, Password: PASSWORD }));
    for (const name of [red.name.toUpperCase(), red.name.replace('p', '\u0440')])
      expect(await signUp(name)).toBe('409 username_taken');
    expect(await signUp(placeholder)).toBe('400 invalid_field');
    for (const name of [red.name, placeholder])
      expect(await outcome(admin().delete(`/bans/${name}`))).toBe('404 unknown_player');
  });

  it('can be neither banned nor deleted', async () => {
    expect(await outcome(admin().put('/bans/Admin'))).toBe('403 admin_protected');
    expect(await outcome(admin().delete('/users/admin'))).toBe('403 admin_protected');
  });
});
