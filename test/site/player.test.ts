import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import {
  battle,
  ok,
  PASSWORD,
  playerWithDeck,
  register,
  STRONG,
  stock,
  untilWaiting,
  WEAK,
} from '../support/client.js';
import { BLOTTO, EVEN_PLAN, STEEP_PLAN } from '../support/plugins.js';
import { SECURE, useServer } from '../support/servers.js';
import { expectAccessible, expectTexts, fileOf, inChromium, MARKUP, PHONE, useBrowser } from './browser.js';

inChromium('a player on the site', () => {
  const visit = useBrowser();
  const sites = {
    classic: useServer(QUICK_BACKEND, { plugins: [BLOTTO] }),
    secure: useServer(QUICK_BACKEND, SECURE),
  };

  it.each(['classic', 'secure'])(
    'registers, buys, builds a deck and plays, with %s tokens',
    async (tokens) => {
      const { url, admin } = sites[tokens];
      const rival = await playerWithDeck(admin, WEAK);
      for (const _ of [1, 2]) await stock(admin, STRONG);
      const page = await visit(url, 'shop', undefined, tokens === 'secure' ? PHONE : {});
      await page.follow('Register');
      await page.logIn('Łukasz', PASSWORD, 'Register');

      // The second click comes after the first has been answered.
      await page.push('Buy a package');
      await page.confirm('Buy');
      await page.sees('Your new cards');
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      await expectAccessible(page);
      await page.follow('Choose your deck');
      await expectTexts(page.locator('.cards b'), Array(5).fill('Fire Troll'));
      for (const place of [0, 1, 2, 3]) await page.locator('.cards button').nth(place).press('Space');
      await page.push('Save deck');
      await page.sees('Your deck is saved.');
      await expectAccessible(page);
      const [unsold] = await ok(admin.get('/packages'));
      await ok(admin.delete(`/packages/${unsold.Id}`));

      await page.follow('Play with your deck');
      await page.field('Booster').selectOption({ index: 1 });
      await page.push('Play');
      const record = await ok(rival.post('/battles?format=json'));
      expect(record.Players.find(({ Username }) => Username === 'Łukasz').Boost).toEqual(expect.any(String));
      await page.sees('Łukasz wins');
      await page.keyboard.press('ArrowLeft');
      const lastButOne = `Round ${record.Rounds.length - 1} of ${record.Rounds.length}`;
      await page.sees(lastButOne);
      await page.reload();
      await page.sees(lastButOne);
      await page.sees('Logged in as');
      await expectAccessible(page);

      await page.follow('History');
      await page.getByRole('img', { name: 'Elo from 100 to 103' }).waitFor();
      await expectTexts(page.row(rival.name).getByRole('link'), ['Won', rival.name]);
      await expectAccessible(page);

      await page.open('account');
      await page.push('Log out');
      await page.follow('Log in');
      await page.logIn('łukasz', 'not the password');
      await page.getByRole('alert').waitFor();
      await expectAccessible(page);
      await page.logIn('łukasz');
      await expectTexts(page.locator('.who bdi'), ['Łukasz']);
    },
  );

  it('is asked to log in again once the token has ended, and stays on the screen', async () => {
    const player = await register(sites.secure.url);
    const page = await visit(sites.secure.url, 'account', player);
    await page.enter({ Name: MARKUP, 'About you': MARKUP });
    await expectAccessible(page);
    await page.push('Save');
    await page.follow('As others see it');
    await expectTexts(page.locator('.heading p, .prose'), [MARKUP, MARKUP]);
    await expectAccessible(page);
    await ok(player.delete('/sessions'));
    await page.follow('Friends');
    await page.sees('Your login has ended.');
    await page.logIn(player.name);
    await page.sees('You have no friends here yet.');
  });

  describe('with classic tokens', () => {
    const site = sites.classic;

    it('sells, swaps and buys cards', async () => {
      const [player, other] = [
        await playerWithDeck(site.admin, WEAK),
        await playerWithDeck(site.admin, STRONG),
      ];
      const page = await visit(site.url, 'deals', player);
      await page.push('Offer a card');
      await page.enter({ Price: 3 });
      await expectAccessible(page);
      await page.confirm('Offer');
      await page.sees('3 coins');
      await page.push('Withdraw');
      await page.sees('No card is on offer.');

      await ok(other.post('/tradings', { CardToTrade: other.spare.Id, Type: 'monster', MinimumDamage: 10 }));
      await page.reload();
      await page.push('Swap');
      await page.confirm('Swap');
      await page.sees('FireTroll is yours.');
      await ok(other.post('/tradings', { CardToTrade: player.spare.Id, Price: 4 }));
      await page.reload();
      await page.push('Buy');
      await page.confirm('Buy');
      await page.sees('WaterTroll is yours.');
      expect(await ok(player.get('/cards'))).toHaveLength(6);
      expect((await ok(player.get('/wallet'))).Coins).toBe(11);
    });

    it('cancels a wait, by its button or by leaving', async () => {
      const page = await visit(site.url, 'play/war', await register(site.url));
      await page.button('Play').dblclick();
      await untilWaiting(site.url, 1);
      await expectAccessible(page);
      await page.push('Cancel');
      await untilWaiting(site.url, 0);
      await page.push('Play');
      await untilWaiting(site.url, 1);
      await page.follow('Games');
      await untilWaiting(site.url, 0);
    });

    it('makes a friend, and takes their friendly challenge', async () => {
      const [player, friend] = [await register(site.url), await register(site.url)];
      await ok(friend.put(`/friends/${player.name}`));
      const page = await visit(site.url, 'friends', player);
      await page.push('Accept');
      await page.button('Challenge').waitFor();
      await expectAccessible(page);
      const asking = ok(friend.post(`/battles?game=war&opponent=${player.name}&rated=false&format=json`));
      await page.follow(`${friend.name} challenges you to WAR`);
      await page.sees('challenges you to a friendly battle.');
      await page.push('Accept');
      const { Rounds } = await asking;
      await page.sees(`Round ${Rounds.length} of ${Rounds.length}`);
      await page.sees('Not rated');
      await expectAccessible(page);
    });

    it("plays a plugin's game with an entry from the box or a file", async () => {
      const [player, rival] = [await register(site.url), await register(site.url)];
      const page = await visit(site.url, 'play/blotto?rival=computer', player, PHONE);
      for (const [entry, why] of [
        ['[1, 2', 'Your entry is not JSON'],
        ['[1,1,1,1,1,1,1,1,1,1]', 'not 10'],
      ]) {
        await page.enter({ 'Your entry': entry });
        await page.push('Play');
        await page.sees(why);
      }
      await page
        .field('Load a file…')
        .setInputFiles(fileOf('plan.json', Buffer.from('\uFEFF[1]', 'utf16le')));
      await page.sees('plan.json is not text in UTF-8.');
      await page.field('Load a file…').setInputFiles(fileOf('plan.json', `\uFEFF[${STEEP_PLAN}]\r\n`));
      await expect.poll(() => page.field('Your entry').inputValue()).toBe(`[${STEEP_PLAN}]\n`);
      await page.push('Play');
      await page.sees('after 10 rounds');
      await page.reload();
      await page.sees('Soldiers');

      await page.follow('Play again');
      await page.field('Anyone').check();
      await page.push('Play');
      await ok(rival.post('/battles?game=blotto', { Entry: EVEN_PLAN }));
      await page.sees(`${player.name} wins`);
      await page.getByText("The game's own log").click();
      await page.sees('Castle 10:');
      await expectAccessible(page);
    });

    it("says what is refused or missing, and keeps others' battles from strangers", async () => {
      const { Id } = await battle(await register(site.url), await register(site.url), 'war');
      const page = await visit(site.url, 'scoreboard');
      await page.sees('only to its players');
      await page.open(`battles/${Id}`);
      await page.sees('only to its players');
      await page.open('tournaments/none');
      await page.sees('There is no such tournament.');
      await page.open('nowhere');
      await page.sees('Nothing is at this address.');
      await page.open('players/%E0');
      await page.sees('This cannot be shown');
      await page.open('admin');
      await page.logIn((await register(site.url)).name);
      await page.sees('Only the admin may open this page.');
    });
  });
});
