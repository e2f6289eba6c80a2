import { expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battle, ok, register } from '../support/client.js';
import { eventually, times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { expectTexts, inChromium, PHONE, useBrowser } from './browser.js';
import { expectFit, LEFTMOST, openLadder, RIGHTMOST, sendBot, THROWS } from './contest.js';

const WALL = { viewport: { width: 1280, height: 720 } };
const TIT_FOR_TAT = { First: 'C', CC: 'C', CD: 'D', DC: 'C', DD: 'D' };

/** All of the projector is on the wall, and no name is cut. */
async function expectWhole(page) {
  const overflows = await page.evaluate(() => [
    document.documentElement.scrollHeight > innerHeight,
    [...document.querySelectorAll('.projector :has(bdi)')].some(
      (box) => box.scrollWidth > box.clientWidth + 1,
    ),
  ]);
  expect(overflows).toEqual([false, false]);
  await expectFit(page);
}

inChromium('what a spectator sees', () => {
  const visit = useBrowser();
  const plugins = [packageFile('examples/games/dilemma.js')];
  const site = useServer(QUICK_BACKEND, { ...SECURE, public: true, defaultGame: 'connect4', plugins });
  const watch = (path, screen) => visit(site.url, path.slice(1), undefined, screen);
  const named = (...names) => Promise.all(names.map((name) => register(site.url, name)));

  it('finds a ladder and a live battle at the top of the home page', async () => {
    const [one, other] = await times(2, () => register(site.url));
    await openLadder(site.admin, { Name: 'Term', StartsAt: '2040-06-15T18:00Z' });
    await battle(one, other, 'connect4');
    const page = await watch('/', PHONE);
    const ladder = page.getByRole('link', { name: /Term.*deadline and final/ });
    expect((await ladder.boundingBox()).y).toBeLessThan(PHONE.viewport.height / 2);
    await expectTexts(page.locator('.games h3').first(), ['Connect Four']);
    await expectFit(page);
    await page.getByRole('link', { name: /move 1 Watch/ }).click();
    await page.sees(/to move/);
  });

  it("reads a ladder's intervals and its leader's battles, whose links outlast a new bot and the final", async () => {
    const [ada, bo, cy] = await named('ada', 'bo', 'cy');
    const path = await openLadder(site.admin, { Opening: 0 });
    await sendBot(ada, path, LEFTMOST);
    await sendBot(bo, path, THROWS);
    const page = await watch(path);
    const [{ WinRateRange }] = await ok(site.anyone.get(`${path}/standings`));
    const bar = page.row('ada').locator('.bar');
    expect(await bar.evaluate(({ style }) => style.getPropertyValue('--low'))).toBe(
      `${(100 * WinRateRange[0]).toFixed(1)}%`,
    );
    await page.sees('A bar shows where the true value lies');
    await expectFit(page);
    await page.follow('ada');
    await expectTexts(page.locator('.figures dd').nth(2), ['2']);
    await expectFit(page);
    await page.locator('.score').click();
    await page.sees('Match: ada wins');
    await page.getByRole('link', { name: /^2\. ada won/ }).click();
    await page.locator('.battles [aria-current]', { hasText: '2. ' }).waitFor();
    const shared = page.url();

    await sendBot(cy, path, THROWS);
    await sendBot(bo, path, RIGHTMOST);
    await ok(cy.send('DELETE', `${path}/entry`));
    await runToEnd(site.admin, path);
    await page.reload();
    await page.sees('ada wins');
    await page.sees('by forfeit');
    expect(page.url()).toBe(shared);

    await page.open(path.slice(1));
    await page.sees('share first place');
    await page.getByRole('columnheader', { name: 'On the ladder' }).waitFor();
    await page.follow('Ladder');
    await page.sees('This is the ladder as it stood when the final began.');
    await expectFit(page);
    await page.follow('Matches');
    await page.choose('Stage', 'Ladder');
    const [{ BattleIds }] = await ok(site.anyone.get(`${path}/matches?stage=ladder`));
    await page.locator(`.score[href$="${BattleIds[0]}"]`).click();
    await page.sees(/Cup, ladder/);
  });

  it('is told when a linked battle of a ladder that plays itself is gone, and keeps the table of a cancelled one', async () => {
    const players = await times(2, () => register(site.url));
    const path = await openWith(site.admin, { Game: 'dilemma', Ladder: true, Battles: 2 }, players, () => ({
      Entry: TIT_FOR_TAT,
    }));
    await ok(players[1].get(`${path}/entry?wait=60`));
    const page = await watch(`${path}/matches`);
    await page.locator('.score').click();
    await page.waitForURL(/dice=/);
    await page.getByRole('region', { name: 'Rounds' }).waitFor();
    expect(await page.locator('main').innerText()).not.toMatch(/[{"]/);
    await page.getByRole('link', { name: /^2\. / }).click();
    await expectFit(page);

    const player = await visit(site.url, `${path.slice(1)}/entry`, players[0]);
    await player.choose('First', 'D');
    await player.reload();
    expect(await player.field('First').inputValue()).toBe('"D"');
    await player.push('Send again');
    await player.sees('Your entry is changed.');
    await ok(players[0].get(`${path}/entry?wait=60`));
    await page.reload();
    await page.sees('The battle that this link was made for is gone');

    const admin = await visit(site.url, path.slice(1), site.admin);
    await admin.push('Cancel');
    await admin.sees('Its table so far can still be read.');
    await admin.confirm('Cancel it');
    await admin.getByText('Cancelled', { exact: true }).waitFor();
    const ranks = (await ok(site.anyone.get(`${path}/standings`))).map(({ Rank }) => String(Rank));
    await expectTexts(admin.locator('.rank'), ranks);
  });

  it('learns why a ladder was cancelled at its deadline', async () => {
    const path = await openLadder(site.admin);
    await eventually(() => ok(site.admin.put(path, { StartsAt: new Date(Date.now() + 500) })));
    await (await watch(path)).sees('It needed two players to start, and had none.');
  });

  it('follows a live round from battle to battle, on the projector too, until a player leaves', async () => {
    const players = await named('christopher.mayer', 'christopher.maier');
    const settings = { Game: 'connect4', Battles: 2, Clock: { Seconds: 7200 } };
    const path = await openWith(site.admin, settings, players);
    await ok(site.admin.post(`${path}/start`));
    const wall = await watch(`${path}/projector`, WALL);
    await wall.locator('.pairings', { hasText: 'christopher.maier' }).waitFor();
    await expectWhole(wall);
    const page = await watch(path);
    await page.sees('Being played now');
    await page.sees('0 of 2 battles played');
    await page.follow('Live 0 : 0');
    await page.sees(/to move/);

    const player = await visit(site.url, `${path.slice(1)}/matches`, players[0]);
    await player.follow('Live 0 : 0');
    await player.push('Resign');
    await player.confirm('Resign');
    await page
      .getByRole('region', { name: 'Match' })
      .getByText(/(1 : 0|0 : 1)/)
      .waitFor();
    await page.follow('Go to battle 2');
    await page.sees(/to move/);
    await expectFit(page);
    await player.open(`${path.slice(1)}/entry`);
    await player.push('Leave');
    await player.sees('You forfeit the matches still to come. You cannot come back.');
    await player.confirm('Leave');
    await expectTexts(wall.locator('.champion'), ['christopher.maier wins']);
    await expectWhole(wall);
  });

  it('sees how many battles are played, and how long the rest will take', async () => {
    const path = await openLadder(site.admin, { Ladder: false, RoundSeconds: 7200 });
    for (const player of await times(3, () => register(site.url))) await sendBot(player, path, LEFTMOST);
    await ok(site.admin.post(`${path}/start`));
    const page = await watch(path);
    await page.sees(/2 of 6 battles played · about \d hours left/);
    await expectFit(page);
  });

  it('is told why a match went by seed', async () => {
    const players = await times(5, () => register(site.url));
    const level = await openLadder(site.admin, { Ladder: false, Format: 'knockout', Opening: 0 });
    for (const player of players.slice(0, 2)) await sendBot(player, level, LEFTMOST);
    await runToEnd(site.admin, level);
    const page = await watch(`${level}/bracket`);
    await page.locator('.champion', { hasText: 'wins by seed, as the battles were level' }).waitFor();
    await page.locator('.tie').click();
    await page.sees(/Match: \S+ wins by seed/);

    // Seeds 2 and 3 have byes, and leave while 4 and 5 still play.
    const left = await openWith(site.admin, { Game: 'connect4', Format: 'knockout' }, players);
    await ok(site.admin.post(`${left}/start`));
    await eventually(async () => expect(await ok(site.anyone.get(`${left}/matches`))).toHaveLength(4));
    const seeded = await ok(site.anyone.get(`${left}/standings`));
    for (const { Username } of seeded.slice(1, 4))
      await ok(site.admin.send('DELETE', `${left}/entry?player=${Username}`));
    await page.open(`${left.slice(1)}/bracket`);
    const tie = page.locator('.bracket > :nth-child(2) li:last-child a.tie');
    await tie.getByText('by seed, as both forfeited').waitFor();
    expect(await tie.locator('b').count()).toBe(0);
    await tie.click();
    await page.getByRole('region', { name: 'Result' }).getByText('by seed, as both forfeited').waitFor();
  });

  it('sees what breaks a tie on a phone and a wall, finds matches by part of a name, and comes back to the same place', async () => {
    const players = await named(
      ...Array.from({ length: 20 }, (_, index) => `christopher.mayer-${index + 10}`),
    );
    const path = await openWith(site.admin, { Format: 'swiss', Rounds: 4 }, players);
    await runToEnd(site.admin, path);
    const wall = await watch(`${path}/projector`, WALL);
    const page = await watch(path, PHONE);
    await wall.getByRole('columnheader', { name: 'Buchholz' }).first().waitFor();
    await page
      .locator('.tie-break', { hasText: /^Buchholz \d/ })
      .first()
      .waitFor();
    for (const screen of [wall, page]) await screen.sees('Players who are level are ordered by Buchholz');
    await expectWhole(wall);
    await expectFit(page);

    await page.follow('Matches');
    const last = page.locator('.score').nth(39);
    await last.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    expect(place).toBeGreaterThan(1_000);
    await last.click();
    await page.getByRole('region', { name: 'Result' }).waitFor();
    await page.goBack();
    await eventually(async () => expect(await page.evaluate(() => scrollY)).toBe(place));

    await page.enter({ 'Find a player': 'MAYER-2' });
    await page.push('christopher.mayer-27');
    await expectTexts(page.locator('tbody td:first-child'), ['1', '2', '3', '4']);
    await page.enter({ 'Find a player': 'r-13' });
    await eventually(async () => expect(await page.row('mayer-13').count()).toBe(4));
  });
});
