import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { logIn, ok, outcome, PASSWORD, playerWithDeck, register, STRONG, stock } from '../support/client.js';
import { SECURE, useServer } from '../support/servers.js';
import { expectAccessible, expectTexts, inChromium, openTab, SMALL_PHONE, useBrowser } from './browser.js';

inChromium('what a player does on the site', () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, SECURE);
  const coinsOf = async (player) => (await ok(player.get('/wallet'))).Coins;
  const problemAt = (page, label) => page.locator('.field', { has: page.field(label) }).getByRole('alert');
  async function offer() {
    const seller = await playerWithDeck(site.admin, STRONG);
    const { Id } = await ok(seller.post('/tradings', { CardToTrade: seller.spare.Id, Price: 4 }));
    return () => ok(seller.delete(`/tradings/${Id}`));
  }

  it('says that a card is gone, before or after the purchase is confirmed, and only on that screen', async () => {
    const player = await register(site.url);
    let withdraw = await offer();
    const page = await visit(site.url, 'deals', player);
    await page.push('Buy');
    await page.route('**/tradings/*', (route) => withdraw().then(() => route.continue()));
    await page.confirm('Buy');
    await page.sees('No card is on offer.');
    await expectTexts(page.locator('.toast.error'), ['This card is gone.×']);
    await expectAccessible(page);
    await page.follow('Friends');
    await expectTexts(page.locator('.toast'), []);

    withdraw = await offer();
    await page.clock.install();
    await page.open('deals');
    await page.push('Buy');
    await withdraw();
    await page.clock.fastForward(10_000);
    await page.sees('This card is gone.');
  });

  it.each(['its Back button', "the browser's"])('sends a purchase no more after %s', async (way) => {
    const player = await register(site.url);
    const withdraw = await offer();
    const page = await visit(site.url, 'friends', player);
    await page.open('deals');
    await page.push('Buy');
    await page.context().setOffline(true);
    await page.confirm('Buy');
    await page.sees('Cut off from the server.');
    await (way === 'its Back button' ? page.confirm('Back') : page.goBack());
    await page.locator('dialog').waitFor({ state: 'detached' });
    await page.context().setOffline(false);
    await page.sees('Cancelled. It counts only if it reached the server');
    expect(await coinsOf(player)).toBe(20);
    await withdraw();
  });

  it('buys once for Enter twice, and says so', async () => {
    const player = await register(site.url);
    for (const _ of [1, 2]) await stock(site.admin, STRONG);
    const page = await visit(site.url, 'shop', player);
    await page.button('Buy a package').press('Enter');
    await page.sees('You have 20 coins. A purchase cannot be undone.');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await page.sees('Five new cards are yours.');
    await page.keyboard.press('Enter');
    await page.sees('You have 15 coins.');
    expect(await coinsOf(player)).toBe(15);
  });

  it('keeps an unsaved deck through a change of screen, a reload and a new login, and shares it with other tabs', async () => {
    const player = await playerWithDeck(site.admin, STRONG);
    const page = await visit(site.url, 'cards', player);
    await page.locator('.cards [aria-pressed=true]').first().click();
    await page.follow('Shop');
    await page.follow('Deck');
    await page.sees('3 of 4 chosen, not saved');
    await ok(player.delete('/sessions'));
    await page.reload();
    await page.logIn(player.name);
    await page.sees('3 of 4 chosen, not saved');
    await expectAccessible(page);
    const other = await openTab(page.context(), page.url());
    await other.push('Undo changes');
    await page.getByRole('heading', { name: '4 of 4 chosen', exact: true }).waitFor();
  });

  it('works without site data, and warns before a draft is lost', async () => {
    const player = await playerWithDeck(site.admin, STRONG);
    const page = await visit(site.url, '');
    await page.addInitScript(() => {
      for (const name of ['localStorage', 'sessionStorage'])
        Object.defineProperty(window, name, {
          get() {
            throw new DOMException('Access is denied for this document.', 'SecurityError');
          },
        });
    });
    await page.open('play/war?rival=computer');
    await page.reload();
    await page.logIn(player.name);
    await page.push('Play');
    await page.sees('practice, which is not stored');
    await page.follow('Cards');
    await page.locator('.cards [aria-pressed=true]').first().click();
    const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.type()));
    await page.reload();
    expect(await asked).toBe('beforeunload');
    await page.getByRole('heading', { name: 'Log in' }).waitFor();
  });

  it("changes a password, with each error beside its field in the form's words", async () => {
    const player = await register(site.url);
    const page = await visit(site.url, 'account', player, SMALL_PHONE);
    const change = (current, next) =>
      page
        .enter({ 'Current password': current, 'New password': next })
        .then(() => page.push('Change password'));
    await change(PASSWORD, 'short');
    await expectTexts(problemAt(page, 'New password'), ['“New password” must have at least 8 characters.']);
    await expectAccessible(page);
    await change('not the password', 'a longer secret');
    await expectTexts(problemAt(page, 'Current password'), ['That is not your current password.']);
    await change(PASSWORD, 'a longer secret');
    await page.sees('Your password is changed.');
    expect(await page.field('New password').inputValue()).toBe('');
    expect(await outcome(site.anyone.post('/sessions', { Username: player.name, Password: PASSWORD }))).toBe(
      '401 invalid_credentials',
    );

    await page.push('Delete account');
    await page.enter({ 'Your password': 'a longer secret' });
    await page.confirm('Delete account');
    await page.sees('Your account is deleted.');
    expect(await outcome(site.admin.get(`/users/${player.name}`))).toBe('404 unknown_player');
  });

  it('offers neither the admin a password form nor a listed student a deletion', async () => {
    const page = await visit(site.url, 'account', site.admin, SMALL_PHONE);
    await page.sees("The admin's password is set by whoever starts the server.");
    expect(await page.button('Change password').count()).toBe(0);
    const rights = await page
      .locator('.top nav a')
      .evaluateAll((links) => links.map((link) => link.getBoundingClientRect().right));
    expect(Math.max(...rights)).toBeLessThanOrEqual(360);
    await expectAccessible(page);

    await ok(site.admin.post('/roster', `Username,Password\npupil,${PASSWORD}\n`));
    const pupil = await visit(site.url, 'account', await logIn(site.url, 'pupil'));
    await pupil.sees('only the admin can delete it');
    expect(await pupil.button('Delete account').count()).toBe(0);
  });

  it('says what is missing with no word of the API', async () => {
    const page = await visit(site.url, 'play/mtcg', await register(site.url));
    await page.push('Play');
    await page.sees('You have no deck yet. Choose four cards under Cards.');
    await page.follow('Friends');
    await page.enter({ Username: 'nobody' });
    await page.push('Invite');
    await expectTexts(problemAt(page, 'Username'), ['No player is called “nobody”.']);
    await expectAccessible(page);
  });

  describe('on a server for another game', () => {
    const contest = useServer(QUICK_BACKEND, { ...SECURE, defaultGame: 'connect4' });

    it('opens with that game, and shows the cards only to those who go to the card game', async () => {
      const page = await visit(contest.url, 'scoreboard', await register(contest.url));
      expect(await page.field('Game').inputValue()).toBe('connect4');
      expect(await page.locator('.top nav a').allTextContents()).not.toContain('Cards');
      await page.open('play/mtcg');
      await page.follow('Cards');
      await page.sees('You have no cards yet.');
    });
  });
});
