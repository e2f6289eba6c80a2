import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, logIn, ok, outcome, playerWithDeck, register } from '../support/client.js';
import { times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { rowsInWorkbook, workbookOf } from '../support/workbooks.js';
import {
  download,
  expectAccessible,
  expectTexts,
  fileOf,
  inChromium,
  MARKUP,
  PHONE,
  useBrowser,
} from './browser.js';

inChromium.each([
  ['classic', {}],
  ['secure', SECURE],
])('a contest on the site, with %s tokens', (tokens, options) => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, { ...options, public: true });
  const screen = tokens === 'secure' ? PHONE : {};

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

    await admin.push('Remove', admin.row('late'));
    await admin.confirm('Remove');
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

  it('takes a class list, gives its passwords, and bans and deletes players', async () => {
    const admin = await visit(site.url, 'admin/class-list', site.admin, screen);
    await admin.enter({ 'Or paste it': 'Username\ns1\nnot a name' });
    await admin.push('Register them');
    await admin.sees('Line 3');
    await admin.enter({
      'Or paste it': '',
      'Column of usernames': 'Student ID',
      'Columns of names': 'First, Last',
    });
    const list = '\uFEFFStudent ID\tFirst\tLast\r\ns1\tGrüne\tElfe\r\ns2\tGrey\tKnight\r\n';
    await admin.field('A CSV or Excel file').setInputFiles(fileOf('class.txt', Buffer.from(list, 'utf16le')));
    const [, password] = /s1,Grüne Elfe,([^,]+),created/.exec((await download(admin, 'Register them')).text);
    const student = await logIn(site.url, 's1', password);
    await admin.sees(password);
    await expectAccessible(admin);

    const workbook = await workbookOf({
      Class: [['Username', 'Id'], ['s1', '007'], ['s2']],
      Staff: [['Username']],
    });
    await admin.field('A CSV or Excel file').setInputFiles(fileOf('class.xlsx', workbook));
    await admin.enter({ 'Columns to keep': 'Id', Sheet: 'Class' });
    await admin.field('Replace the passwords of those who have never logged in').check();
    expect((await download(admin, 'Register them')).text).toMatch(
      /s1,Grüne Elfe,,exists\s+s2,Grey Knight,\S+,reissued/,
    );
    expect((await ok(site.admin.get('/users/s1'))).KeptColumns).toEqual({ Id: '007' });

    await admin.follow('Players');
    await admin.field('Username begins with').pressSequentially('s1');
    await expectTexts(admin.locator('tbody .player'), ['s1']);
    const [saved] = await Promise.all([admin.waitForEvent('download'), admin.push('Download Excel')]);
    expect(saved.suggestedFilename()).toBe('players.xlsx');
    expect(await rowsInWorkbook({ bytes: readFileSync(await saved.path()) })).toMatchObject([
      { Username: 's1', Name: 'Grüne Elfe' },
    ]);
    await expectAccessible(admin);
    await admin.push('Ban');
    await admin.enter({ Reason: 'Copied.' });
    await admin.confirm('Ban');
    await admin.button('Lift ban').waitFor();
    expect((await student.get('/stats')).body).toMatchObject({
      code: 'banned',
      detail: expect.stringContaining('Copied.'),
    });
    await admin.push('Delete');
    await admin.confirm('Delete');
    await admin.sees('Nobody has such a name.');
    expect(await outcome(client(site.url).get('/players/s1'))).toBe('404 unknown_player');
  });

  if (tokens !== 'classic') return;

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
    await page.push('Filter');
    await expectTexts(page.locator('tbody .winner'), [champion.Username]);
    await expectAccessible(page);
    await page.locator('.score').click();
    await page.sees(`${champion.Username} wins`);
  });

  it('cancels a tournament, and stocks the shop', async () => {
    const path = await openWith(site.admin, {}, await times(2, () => register(site.url)));
    const admin = await visit(site.url, path.slice(1), site.admin);
    await admin.push('Cancel');
    await admin.confirm('Cancel it');
    await admin.sees('Cancelled');
    await admin.open('admin/stock');
    for (const place of [1, 2, 3, 4, 5])
      await admin.enter({ [`Card ${place}`]: 'Ork', [`Damage ${place}`]: place });
    await admin.push('Add package');
    await admin.sees('Ork 1, Ork 2, Ork 3, Ork 4, Ork 5');
    await expectAccessible(admin);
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
