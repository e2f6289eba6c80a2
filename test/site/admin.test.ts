import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { logIn, ok, outcome, PASSWORD, register } from '../support/client.js';
import { eventually, times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { rowsInWorkbook, workbookOf } from '../support/workbooks.js';
import { download, expectTexts, fileOf, inChromium, MARKUP, PHONE, useBrowser } from './browser.js';
import { expectFit, LEFTMOST, openLadder, RIGHTMOST, sendBot, THROWS } from './contest.js';

const IN_TOKYO = { timezoneId: 'Asia/Tokyo', locale: 'en-GB' };

async function bytesOf(page, button) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.push(button)]);
  return readFileSync(await saved.path());
}

inChromium("a teacher's screens", () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, SECURE);
  const asAdmin = (address, screen) => visit(site.url, address.replace(/^\//, ''), site.admin, screen);

  it('sets up a ladder of bots in plain words and local time, with a forecast and a warning', async () => {
    const admin = await asAdmin('admin/tournament', IN_TOKYO);
    await admin.choose('Game', 'Connect Four');
    await admin.getByLabel('Ladder:').check();
    await admin.enter({
      Name: 'Term',
      'Short name': 'term',
      'Battles in a match': 10,
      Deadline: '2040-06-16T18:00',
      'Final starts at': '2040-06-15T18:00',
      "A bot's seconds for a battle": 2,
      'Random moves at the start': 2,
      'Battles against each reference': 4,
    });
    await admin.sees('With 30 players, the final has 4,350 battles in 29 rounds.');
    await admin.sees('it takes about 4 hours on one core');
    for (const language of ['JavaScript', 'Python', 'Compiled to WebAssembly'])
      await admin.field(language).uncheck();
    await admin.push('Create');
    await admin.sees('Choose at least one language.');
    await admin.field('JavaScript').check();
    await admin.push('Create');
    await admin.sees('“Deadline” must not be after “Final starts at”.');
    await expectFit(admin);
    await admin.enter({ Deadline: '2040-06-14T18:00' });
    await admin.choose('Ranked by', 'Matches won');
    await admin.push('Create');
    await admin.sees('deadline 14 Jun 2040, 18:00 · final 15 Jun 2040, 18:00');
    const path = '/tournaments/term';
    const settings = {
      ClosesAt: '2040-06-14T09:00:00.000Z',
      BotClock: { Seconds: 2, Increment: 0.1 },
      Languages: ['javascript'],
      Opening: 2,
      ReferenceBattles: 4,
      RankBy: 'points',
    };
    expect(await ok(site.anyone.get(path))).toMatchObject(settings);

    for (const bot of [LEFTMOST, RIGHTMOST]) await sendBot(await register(site.url), path, bot);
    await admin.follow('Settings');
    await admin.enter({ 'Players to expect': 4 });
    await admin.sees(/the final has 60 battles in 3 rounds. At the pace of the bots so far, it takes/);
    expect(await admin.locator('.warning').count()).toBe(0);
    await admin.enter({ 'Battles in a match': 2 });
    await admin.sees("The ladder's table will be emptied, and its 2 entries played anew.");
    await admin.push('Save');
    await admin.push('Start');
    await admin.sees('The players were told that they have until 14 Jun 2040, 18:00.');
    await expectFit(admin);
    expect(await ok(site.anyone.get(path))).toMatchObject({ ...settings, Battles: 2 });
  });

  it("adds a reference, reads a student's bots, sends a late one, and takes the grades and sources", async () => {
    const list = `Username,Name,Id,Password\nada,Ada Ash,007,${PASSWORD}\nbo,Bo Birch,008,\ncy,Cy Cedar,009,`;
    await ok(site.admin.post('/roster?keep=Id', list));
    const path = await openLadder(site.admin, { Id: 'course', Opening: 0, ReferenceBattles: 2 });
    const admin = await asAdmin(`${path}/references`);
    for (const name of ['spare', 'greedy']) {
      await admin.field("The bot's file").setInputFiles(fileOf(`${name}.js`, RIGHTMOST));
      await admin.push('Add');
      await admin.row(name).waitFor();
    }
    await admin.field("The bot's file").setInputFiles(fileOf('Greedy.py', ''));
    await admin.sees('This replaces the reference greedy.');
    await admin.push('Remove', admin.row('spare'));
    await admin.sees('This cannot be undone.');
    await expectFit(admin);
    await admin.confirm('Remove');
    await admin.row('spare').waitFor({ state: 'detached' });

    const ada = await logIn(site.url, 'ada');
    const good = `${LEFTMOST} // ${MARKUP}`;
    for (const bot of [good, THROWS]) await sendBot(ada, path, bot);
    const student = await visit(site.url, `${path.slice(1)}/entry`, ada);
    await student.button('Send').waitFor();
    await eventually(() => ok(site.admin.put(path, { ClosesAt: new Date(Date.now() + 500) })));
    await eventually(async () => expect((await ok(site.anyone.get(path))).Stage).toBe('closed'));
    await student.sees('You cannot send a bot now.');

    await admin.follow('Grades');
    await admin.follow('ada');
    await admin.sees('Ada Ash');
    await expectTexts(admin.locator('.source pre').last(), [good]);
    await admin.locator('.fault', { hasText: 'no idea' }).waitFor();
    await admin.getByText('The battles against greedy').click();
    await expectTexts(admin.locator('details .score'), ['Battle 1', 'Battle 2']);
    await admin.button('Read').first().click();
    await expectTexts(admin.locator('.source pre').last(), [THROWS]);
    await expectFit(admin);

    await admin.open(`${path.slice(1)}/grades`);
    await admin.row('Bo Birch').getByText('nothing').waitFor();
    await admin.follow('bo');
    await admin.push('Send a bot for them');
    await admin.field("The bot's file").setInputFiles(fileOf('late.js', THROWS));
    await admin.confirm('Send');
    await admin.sees('sent by the admin');
    await admin
      .getByRole('link', { name: /^Match \d/ })
      .first()
      .click();
    await admin.push('Show the output of bo');
    await admin.sees(/The bot of bo took .* and forfeited/);

    await runToEnd(site.admin, path);
    await admin.open(`${path.slice(1)}/grades`);
    await expectTexts(admin.locator('tbody .player'), ['ada', 'bo', 'cy']);
    await expectTexts(admin.row('Ada Ash').locator('td').nth(2), ['007']);
    await expectTexts(admin.row('Ada Ash').locator('td').nth(5), ['50%']);
    await expectFit(admin);
    expect(await rowsInWorkbook({ bytes: await bytesOf(admin, 'Download Excel') })).toMatchObject([
      { Username: 'ada', Id: '007', Rank: 1, greedy: 0.5 },
      { Username: 'bo', Rank: 2 },
      { Name: 'Cy Cedar' },
    ]);
    const sources = Object.values(unzipSync(await bytesOf(admin, 'Download all sources')));
    expect(sources.map((bytes) => String(Buffer.from(bytes)))).toEqual([good, THROWS]);

    await admin.follow('ada');
    await admin.push('Remove');
    await admin.sees("They will rank last, and the others' results stay. This cannot be undone.");
    await admin.confirm('Remove');
    await expectTexts(admin.locator('.figures dd').first(), ['2 of 2']);
  });

  it('enters a late player who has no row in the grades', async () => {
    const path = await openWith(site.admin, {}, []);
    await register(site.url, 'latecomer');
    const admin = await asAdmin(`${path}/grades`, PHONE);
    await admin.push('Somebody else');
    await admin.enter({ Username: 'LateComer' });
    await admin.confirm('Open');
    await admin.push('Enter them');
    await admin.confirm('Enter');
    await admin.sees('They have entered, and no match has been played yet.');
    await expectFit(admin);
  });

  it('previews a class list, and registers it only with the columns that were chosen', async () => {
    const admin = await asAdmin('admin/class-list', PHONE);
    await admin.enter({ 'Or paste it': 'Username\ns1\nnot a name' });
    await admin.push('Preview');
    await admin.sees('Line 3');
    expect(await admin.button('Register them').count()).toBe(0);
    await expectFit(admin);

    await admin.push('Choose another list');
    const list = '\uFEFFNumber\tFirst\tLast\r\ns1\tGrüne\tElfe\r\ns2\tGrey\tKnight\r\n';
    await admin.field('A CSV or Excel file').setInputFiles(fileOf('class.txt', Buffer.from(list, 'utf16le')));
    await admin.push('Preview');
    await admin.choose('Column of usernames', 'Number');
    await admin.choose('Column of names', 'First');
    await admin.choose('Followed by', 'Last');
    await admin.row('Grüne Elfe').waitFor();
    await expectFit(admin);
    await admin.push('Register them');
    await admin.sees('It makes 2 new accounts.');
    expect(await outcome(site.admin.get('/users/s1'))).toBe('404 unknown_player');
    const [saved] = await Promise.all([admin.waitForEvent('download'), admin.confirm('Register them')]);
    const [, password] = /s1,Grüne Elfe,([^,]+),created/.exec(readFileSync(await saved.path(), 'utf8'));
    await logIn(site.url, 's1', password);
    await admin.sees(password);

    const workbook = await workbookOf({
      Staff: [['Username'], ['t1']],
      Class: [['Username', 'Id'], ['s1', '007'], ['s2']],
    });
    await admin.field('A CSV or Excel file').setInputFiles(fileOf('class.xlsx', workbook));
    await admin.push('Preview');
    await admin.choose('Sheet', 'Class');
    await admin.field('Id').check();
    await admin.field('Replace the passwords of those who have never logged in').check();
    await admin.row('s2').getByText('new password').waitFor();
    await admin.push('Register them');
    await admin.sees('It replaces 1 password, and the earlier ones stop working.');
    await admin.confirm('Register them');
    await admin.sees('reissued');
    expect((await download(admin, 'Download again')).text).toMatch(
      /s1,Grüne Elfe,,exists\s+s2,Grey Knight,\S+,reissued/,
    );
    expect((await ok(site.admin.get('/users/s1'))).KeptColumns).toEqual({ Id: '007' });
  });

  it('finds a student by name, gives coins and a password, bans, lifts the ban, and deletes', async () => {
    await ok(site.admin.post('/roster', `Username,Name,Password\nx9,Özlem Oak,${PASSWORD}`));
    const student = await logIn(site.url, 'x9');
    const path = await openWith(site.admin, {}, [student]);
    const players = async () => (await ok(site.anyone.get(path))).Players;
    const admin = await asAdmin('admin', PHONE);
    await admin.field('Find a username or a name').pressSequentially('oak');
    await expectTexts(admin.locator('tbody .player'), ['x9']);
    expect(await rowsInWorkbook({ bytes: await bytesOf(admin, 'Download Excel') })).toMatchObject([
      { Username: 'x9', Name: 'Özlem Oak' },
    ]);
    await admin.push('Coins');
    await admin.enter({ Amount: 5 });
    await admin.confirm('Give');
    await admin.sees('x9 now has 25 coins.');

    await admin.push('Ban');
    await admin.enter({ Reason: 'Copied.' });
    await expectFit(admin);
    await admin.confirm('Ban');
    await admin.push('Lift ban');
    expect((await student.get('/stats')).body.detail).toContain('Copied.');
    expect(await players()).toBe(0);
    await admin.confirm('Lift ban');
    await admin.sees('x9 is no longer banned.');
    expect([await outcome(student.get('/stats')), await players()]).toEqual(['200', 1]);

    await admin.push('Password');
    await admin.enter({ 'New password': 'short' });
    await admin.confirm('Set');
    await admin.getByRole('alert').filter({ hasText: '“New password”' }).waitFor();
    await admin.enter({ 'New password': 'a much longer one' });
    await admin.confirm('Set');
    await admin.sees('x9 has a new password.');
    expect(await outcome(student.get('/stats'))).toBe('401 invalid_token');
    await logIn(site.url, 'x9', 'a much longer one');

    await admin.push('Delete');
    await admin.confirm('Delete');
    await admin.sees('Nobody has such a name.');
    expect(await outcome(site.admin.get('/players/x9'))).toBe('404 unknown_player');
  });

  it('adds a package once, names a faulty card, and asks before it withdraws one', async () => {
    const admin = await asAdmin('admin/stock');
    for (const place of [1, 2, 3, 4, 5])
      await admin.enter({ [`Card ${place}`]: place === 3 ? ' ' : 'Ork', [`Damage ${place}`]: place });
    await admin.push('Add package');
    await admin.sees('“Card 3” must not be blank.');
    await expectFit(admin);
    await admin.enter({ 'Card 3': 'Ork' });
    await admin.push('Add package');
    await admin.sees('The package is for sale.');
    await admin.push('Add package');
    await admin.push('Withdraw', admin.row('Ork 1, Ork 2, Ork 3, Ork 4, Ork 5'));
    await admin.sees('Its five cards are deleted.');
    expect(await ok(site.admin.get('/packages'))).toHaveLength(1);
    await admin.confirm('Withdraw');
    await admin.sees('The shop is empty.');
  });

  it('makes play-offs for the best of a league, which invite nobody else, and let a leaver back', async () => {
    const players = await times(3, () => register(site.url));
    const league = await openLadder(site.admin, { Name: 'League', Opening: 0 });
    for (const player of players) await sendBot(player, league, LEFTMOST);
    await runToEnd(site.admin, league);
    const admin = await asAdmin('admin/tournament');
    await admin.enter({ Name: 'Play-offs', 'Short name': 'offs' });
    await admin.choose('Game', 'Connect Four');
    await admin.field('Format').press('End');
    await admin.sees('Whoever loses a match is out.');
    await admin.choose('Take the entries of', 'League');
    await admin.enter({ 'Only its best': 2 });
    await admin.sees('The entries of League will be taken at once');
    await admin.push('Create');
    await admin.sees('It is only for the best 2 players of League');
    await admin.sees('3 players share rank 1 there. There is room for the 2 with the best seeds.');
    await expectFit(admin);
    await admin.follow('Settings');
    await admin.enter({ Name: 'Cup' });
    await admin.push('Save');
    await admin.getByRole('heading', { name: 'Cup' }).waitFor();
    expect(await ok(site.anyone.get('/tournaments/offs'))).toMatchObject({
      Format: 'knockout',
      Top: 2,
      Players: 2,
    });

    const qualified = await ok(site.anyone.get('/tournaments/offs/qualified'));
    const outsider = await visit(
      site.url,
      'tournaments/offs',
      players.find(({ name }) => !qualified.includes(name)),
    );
    await outsider.follow('Your entry');
    await outsider.sees('You are not among those who have qualified.');
    expect(await outsider.getByText(/^(Take part|Enter|Send)$/).count()).toBe(0);

    const page = await visit(
      site.url,
      'tournaments/offs/entry',
      players.find(({ name }) => name === qualified[0]),
    );
    await page.push('Leave');
    await page.sees('You can enter again until the deadline.');
    await page.confirm('Leave');
    await admin.sees('1 player');
    await page.push('Send');
    await page.button('Leave').waitFor();
    expect((await ok(site.anyone.get('/tournaments/offs'))).Players).toBe(2);
  });
});
