import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, ok, playerWithDeck, register } from '../support/client.js';
import { eventually } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { download, expectAccessible, expectTexts, inChromium, MARKUP, PHONE, useBrowser } from './browser.js';

inChromium('a contest on the site', () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, { ...SECURE, public: true });
  const screen = PHONE;

  it('is made, entered, changed and started, while a stranger watches its table', async () => {
    const admin = await visit(site.url, 'admin/tournament', site.admin, screen);
    await admin.enter({ Name: MARKUP, 'Short name': 'league', 'Starts at': '2020-01-01T10:00' });
    await admin.choose('Game', 'WAR');
    await admin.push('Create');
    await admin.sees('“Starts at” is in the past.');
    await expectAccessible(admin);
    await admin.enter({ 'Starts at': '' });
    await admin.push('Create');
    await admin.sees('Nobody has entered.');

    const stranger = await visit(site.url, '', undefined, screen);
    await stranger.getByRole('link', { name: MARKUP }).click();
    await expectTexts(stranger.locator('h1'), [MARKUP]);
    const player = await visit(site.url, 'tournaments/league', await register(site.url, 'Łukasz'), screen);
    await player.follow('Take part');
    await player.push('Enter');
    await player.button('Leave').waitFor();
    await expectAccessible(player);
    for (const name of ['red', 'blue', 'late'])
      await ok((await register(site.url, name)).put('/tournaments/league/entry'));
    await expectTexts(stranger.locator('tbody .player'), ['Łukasz', 'red', 'blue', 'late']);

    await admin.follow('late');
    await admin.push('Remove');
    await admin.confirm('Remove');
    await admin.sees('They are not in the table.');
    await admin.goBack();
    await admin.follow('Settings');
    await admin.enter({ Name: 'League', 'Battles in a match': 3 });
    await admin.push('Save');
    await admin.getByRole('heading', { name: 'League' }).waitFor();
    await admin.push('Start');
    await admin.confirm('Start');

    await stranger.sees('3 of 3 rounds played');
    const standings = await ok(site.anyone.get('/tournaments/league/standings'));
    await expectTexts(
      stranger.locator('tbody .player'),
      standings.map(({ Username }) => Username),
    );
    await expectTexts(
      stranger.locator('tbody .key'),
      standings.map(({ Points }) => String(Points)),
    );
    await expectAccessible(stranger);
    expect(await download(admin, 'Download CSV')).toEqual({
      name: 'league-standings.csv',
      text: expect.stringMatching(/^\uFEFFRank.*Łukasz/s),
    });

    await stranger.follow('Crosstable');
    const [match] = await ok(site.anyone.get('/tournaments/league/matches'));
    const [one, other] = match.Players;
    const cell = stranger.getByTitle(`${one} against ${other}:`);
    await expectTexts(cell, [match.Winner === one ? '1' : match.Winner === other ? '0' : '½']);
    await expectAccessible(stranger);
    await cell.click();
    await stranger.getByRole('link', { name: /^3\. / }).click();
    await stranger.sees('the round');
    await stranger.open('scoreboard');
    await stranger.follow('Łukasz');
    await stranger.sees('League');
  });

  it("draws a knockout's bracket, also for a projector", async () => {
    const players = [];
    while (players.length < 5) players.push(await playerWithDeck(site.admin));
    const path = await openWith(site.admin, { Format: 'knockout', Game: 'mtcg' }, players);
    const page = await visit(site.url, `${path.slice(1)}/projector`);
    await page.sees('Enter at');
    await runToEnd(site.admin, path);
    const [champion] = await ok(site.anyone.get(`${path}/standings`));
    await expectTexts(page.locator('.bracket > :last-child .winner bdi'), [champion.Username]);
    await expectTexts(page.locator('.bracket h2'), ['Quarter-finals', 'Semi-finals', 'Final']);
    expect(await page.getByText('bye', { exact: true }).count()).toBe(3);
    await expectAccessible(page);

    await page.follow('Close');
    await page.follow('Matches');
    await page.enter({ Round: 3 });
    await expectTexts(page.locator('tbody .winner'), [champion.Username]);
    await expectAccessible(page);
    await page.locator('.score').click();
    await page.sees(`${champion.Username} wins`);
  });

  it('turns the pages of a round that has more pairings than fit the projector', async () => {
    const players = [];
    while (players.length < 22) players.push(await register(site.url));
    const path = await openWith(site.admin, { Format: 'swiss', Game: 'connect4' }, players);
    await ok(site.admin.post(`${path}/start`));
    const page = await visit(site.url, '');
    await page.clock.install();
    await page.open(`${path.slice(1)}/projector`);
    const turnTo = (heading) =>
      eventually(async () => {
        const shown = await page.locator('.pairings :is(h2, bdi)').allTextContents();
        if (shown[0] !== heading) await page.clock.fastForward(8_000);
        expect(shown[0]).toBe(heading);
        return shown.slice(1);
      });

    const first = await turnTo('Round 1, page 1 of 2');
    const second = await turnTo('Round 1, page 2 of 2');
    expect(first).toHaveLength(20);
    expect([...first, ...second].sort()).toEqual(players.map(({ name }) => name).sort());
    expect(await turnTo('Round 1, page 1 of 2')).toEqual(first);
    await ok(site.admin.send('DELETE', path));
  });
});

inChromium('a server with closed registration', () => {
  const site = useServer(QUICK_BACKEND, { closedRegistration: true });
  const visit = useBrowser();

  it('asks a visitor to log in for a tournament, and puts no real name on the projector', async () => {
    await ok(site.admin.post('/roster', 'Username,Name\ns1,Grey Knight'));
    const path = await openWith(site.admin, {}, [client(site.url, 's1-mtcgToken')]);
    for (const address of ['', 'tournaments', path.slice(1), `${path.slice(1)}/projector`])
      await (await visit(site.url, address)).sees('This server shows that only to its players.');
    const projector = await visit(site.url, `${path.slice(1)}/projector`, site.admin);
    await expectTexts(projector.locator('tbody .player'), ['s1']);
    expect(await projector.content()).not.toContain('Grey Knight');
  });
});
