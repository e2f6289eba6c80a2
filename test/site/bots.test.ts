import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { inWat } from '../sandbox/support.js';
import { ok, register } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { expectAccessible, expectTexts, fileOf, inChromium, MARKUP, useBrowser } from './browser.js';

const LEFTMOST = 'export default ({ moves }) => moves[0];';
const THROWS = `export default () => { console.log(${JSON.stringify(MARKUP)}); throw new Error('no idea'); };`;

inChromium('bots and ladders on the site', () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND);

  async function create(id, fillIn) {
    const admin = await visit(site.url, 'admin/tournament', site.admin);
    await admin.enter({ Name: id, 'Short name': id });
    await admin.choose('Game', 'Connect Four');
    await fillIn(admin);
    await admin.push('Create');
    await admin.sees('Nobody has entered.');
  }

  it('takes a bot into a ladder, shows its rank and faults, and offers practice', async () => {
    await create('ladder', (admin) => admin.getByLabel('Ladder:').check());
    await ok((await register(site.url, 'steady')).put('/tournaments/ladder/bot', LEFTMOST));
    const page = await visit(site.url, 'tournaments/ladder/entry', await register(site.url, 'Łukasz'));
    await page.enter({ 'Your bot': '\nexport default (' });
    await page.push('Enter');
    await page
      .getByRole('alert')
      .filter({ hasText: /line 2/i })
      .waitFor();
    await page.field('Load a file…').setInputFiles(fileOf('bot.js', THROWS));
    await expect.poll(() => page.field('Your bot').inputValue()).toBe(THROWS);
    await page.push('Enter');
    await page.locator('.fault', { hasText: 'no idea' }).waitFor();
    expect(await page.locator('.fault pre').first().textContent()).toContain(MARKUP);
    await expectTexts(page.locator('.figures dd').first(), ['2']);
    await expectAccessible(page);
    await page.reload();
    expect(await page.field('Your bot').inputValue()).toBe(THROWS);
    await page.locator('.fault a').first().click();
    await page.sees('steady wins');
    await page.locator('.board').waitFor();

    await page.open('tournaments/ladder');
    await expectTexts(page.locator('tbody .player'), ['steady', 'Łukasz']);
    await page.follow('Practise');
    await page.push('Play');
    await page.locator('.board [data-move="7"]').first().click();
    await page.locator('.board tr:nth-child(6) td:first-child .piece').waitFor();
  });

  it('takes a bot in Python, and one that is compiled', async () => {
    await create('polyglot', async () => {});
    const player = await register(site.url);
    const page = await visit(site.url, 'tournaments/polyglot/entry', player);
    const entry = () => ok(player.get('/tournaments/polyglot/entry'));
    await page.choose('Who plays', 'My bot');
    await page.choose('Language', 'Python');
    await page.push('Enter');
    await page.button('Leave').waitFor();
    expect(await entry()).toMatchObject({ Language: 'python', Bot: expect.stringMatching(/^def move/) });
    await page.choose('Language', 'Compiled to WebAssembly');
    await page.field('Your bot').setInputFiles(fileOf('mine.wasm', inWat('').bytes));
    await page.push('Send again');
    await expect.poll(async () => (await entry()).Language).toBe('wasm');
  });

  it('calls a live player to their battle against a bot, and lets anyone watch', async () => {
    await create('night', (admin) => admin.enter({ 'Seconds on each clock': 7200 }));
    await ok((await register(site.url, 'robot')).put('/tournaments/night/bot', LEFTMOST));
    const page = await visit(site.url, 'tournaments/night/entry', await register(site.url, 'human'));
    await page.push('Enter');
    await page.button('Leave').waitFor();
    const stranger = await visit(site.url, 'tournaments/night');
    await ok(site.admin.post('/tournaments/night/start'));

    await stranger.follow('Matches');
    await stranger.follow('Live 0 : 0');
    await stranger.sees('human to move');
    await page.getByRole('link', { name: 'Your move against robot' }).click();
    await page
      .getByRole('timer', { name: 'Clock of human' })
      .filter({ hasText: /^(2:00|1:59):/ })
      .waitFor();
    await page.push('Resign');
    await page.confirm('Resign');
    await stranger.sees('robot wins');
    await stranger.goBack();
    await expectTexts(stranger.locator('tbody .winner'), ['robot']);
  });
});
