import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { befriend, ok, playerWithDeck, register, STRONG, untilWaiting } from '../support/client.js';
import { meet, move, movesPlugin } from '../support/moves.js';
import { eventually, times } from '../support/rig.js';
import { SECURE, useServer } from '../support/servers.js';
import { expectAccessible, expectTexts, hide, inChromium, SMALL_PHONE, useBrowser } from './browser.js';

inChromium('what the site tells a player', () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, { ...SECURE, plugins: [movesPlugin({ counting: '' })] });
  const challenge = (from, to, rated) =>
    ok(from.post(`/battles?game=war&opponent=${to.name}&rated=${rated}&format=json`));
  async function friends() {
    const [player, friend] = await times(2, () => register(site.url));
    await befriend(player, friend);
    return [player, friend];
  }

  it("tells of a move in a hidden tab's title and by a notification, and of the ending on any screen", async () => {
    const { path, seats } = await meet(...(await times(2, () => register(site.url))));
    const page = await visit(site.url, 'account', seats[1]);
    await page.evaluate(() => {
      // A browser without a window shows none, and asks nobody.
      window.notified = [];
      window.Notification = class {
        static permission = 'default';
        static async requestPermission() {
          Notification.permission = 'granted';
          return 'granted';
        }
        constructor(text) {
          window.notified.push(text);
        }
      };
    });
    await page.open('friends');
    await page.sees('You have no friends here yet.');
    await page.open('account');
    await page.push('Notify me of my moves');
    await hide(page);
    await ok(move(seats[0], path, 1, 4));
    await eventually(async () => expect(await page.title()).toBe('Your move · Your account · mtcg'));
    await eventually(async () =>
      expect(await page.evaluate(() => window.notified)).toEqual([
        `Your move against ${seats[0].name} in Connect Four`,
      ]),
    );

    await ok(seats[0].post(`${path}/resign`));
    await page.reload();
    await page.follow(`You won by resignation against ${seats[0].name} in Connect Four`);
    await page.sees('Move 1 of 1');
    await expectTexts(page.locator('.notice'), []);
    await eventually(async () => expect(await page.title()).not.toContain('Your move'));
  });

  it("shows a sale beside a phone's board and menu, once, and closes it", async () => {
    const [seller, buyer] = [await playerWithDeck(site.admin, STRONG), await register(site.url)];
    await ok(site.admin.post('/transactions/coins', { Username: seller.name, Amount: 7 }));
    const { Id } = await ok(seller.post('/tradings', { CardToTrade: seller.spare.Id, Price: 1 }));
    const { path } = await meet(seller, buyer);
    const page = await visit(site.url, path.slice(1), seller, SMALL_PHONE);
    await page.waitForFunction((name) => localStorage.getItem(`mtcg.${name}.inbox`), seller.name);
    await ok(buyer.post(`/tradings/${Id}`, { Price: 1 }));
    await expectTexts(page.locator('.notice a'), [`${buyer.name} has taken your offer`]);
    const [notice, board] = await Promise.all(
      ['.notice', '.board'].map((part) => page.locator(part).boundingBox()),
    );
    expect(notice.y + notice.height).toBeLessThan(board.y);
    await expectAccessible(page);
    await page.push('Close');
    await page.reload();
    await page.locator('.board').waitFor();
    await expectTexts(page.locator('.notice'), []);
  });

  it("shows a challenge on its game's own screen, takes its terms, and offers the rematch", async () => {
    const [player, friend] = await friends();
    await befriend(player, await register(site.url, 'aaa-first-in-the-list'));
    const page = await visit(site.url, 'play/war', player);
    await page.push('Play');
    await untilWaiting(site.url, 1);
    const asking = challenge(friend, player, false);
    await page.follow(`${friend.name} challenges you to WAR`);
    await page.sees('challenges you to a friendly battle.');
    await expectAccessible(page);
    await page.push('Accept');
    expect((await asking).Rated).toBe(false);

    await page.follow('Rematch');
    await page.field('Rated').waitFor();
    await page.push('Play');
    await page.sees(`Waiting for ${friend.name}…`);
    expect((await challenge(friend, player, false)).Rated).toBe(false);
  });

  it('lets a waiting player take the other terms of a friend who asks at the same time', async () => {
    const [player, friend] = await friends();
    const page = await visit(site.url, `play/war?rival=friend&opponent=${friend.name}`, player);
    await page.field('Rated').uncheck();
    await page.push('Play');
    await untilWaiting(site.url, 1);
    const asking = challenge(friend, player, true);
    await page.sees(`${friend.name} asks you for a rated battle instead.`);
    await expectAccessible(page);
    await page.push('Accept');
    expect((await asking).Rated).toBe(true);
    await page.sees('Rematch');
  });

  it('says truly what resigning does', async () => {
    const [player, rival] = await friends();
    const { path } = await meet(player, rival, 'counting');
    const page = await visit(site.url, path.slice(1), player);
    await page.button('Resign').press('Enter');
    await page.sees(`${rival.name} wins it.`);
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect((await ok(player.get(`${path}/turn`))).Result).toBeNull();

    await page.open(`battles/${(await ok(player.post('/battles?game=counting&computer=now'))).Battle}`);
    await page.sees('(computer)');
    await page.push('Resign');
    await page.sees('This is practice, so your results stay as they are.');
    await page.confirm('Resign');
    await page.follow('Play again');
    expect(await page.field('The computer').isChecked()).toBe(true);
    expect((await ok(player.get('/stats?game=counting'))).Losses).toBe(0);
  });
});
