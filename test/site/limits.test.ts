import { expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, ok, outcome, register, untilWaiting } from '../support/client.js';
import { eventually, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { expectTexts, hide, inChromium, openTab, useBrowser } from './browser.js';

inChromium('the site under strain', () => {
  const visit = useBrowser();
  const site = useServer(QUICK_BACKEND, { maxWaiting: 2 });

  it('keeps eight tabs up to date with one parked request, and one wait for a rival', async () => {
    const player = await register(site.url);
    const path = await openWith(site.admin, {}, []);
    const tabs = [await visit(site.url, 'play/war', player)];
    const context = tabs[0].context();
    const parked = new Set();
    context.on(
      'request',
      (request) => /[?&]wait=[1-9]/.test(request.url()) && request.method() === 'GET' && parked.add(request),
    );
    for (const end of ['requestfinished', 'requestfailed'])
      context.on(end, (request) => parked.delete(request));
    await tabs[0].push('Play');
    await untilWaiting(site.url, 1);
    await tabs[0].sees('Waiting for a rival');
    while (tabs.length < 8) tabs.push(await openTab(context, `${site.url}/#${path}`));
    for (const tab of tabs.slice(1)) await tab.sees('Nobody has entered.');
    await eventually(() => expect(parked.size).toBe(1));
    await ok(player.put(`${path}/entry`));
    for (const tab of tabs.slice(1)) await tab.row(player.name).waitFor();

    await eventually(() => expect(parked.size).toBe(1));
    await hide(tabs[7]);
    await eventually(() => expect(parked.size).toBe(0));

    await tabs[1].open('play/connect4');
    await tabs[1].push('Play');
    await tabs[0].button('Play').waitFor();
    await untilWaiting(site.url, 1);
    await tabs[2].open('account');
    await tabs[2].push('Log out');
    await tabs[7].getByRole('link', { name: 'Log in' }).waitFor();
    await untilWaiting(site.url, 0);
  });

  it('keeps a spectator up to date whose address may park no more requests', async () => {
    const path = await openWith(site.admin, {}, []);
    const others = [1, 2, 3].map(() => site.anyone.get(`${path}?wait=600`));
    expect(await outcome(Promise.race(others))).toBe('429 too_many_waiting');
    const page = await visit(site.url, path.slice(1));
    await page.waitForResponse((response) => response.status() === 429);
    const player = await register(site.url);
    await ok(player.put(`${path}/entry`));
    await page.row(player.name).waitFor();
    await ok(site.admin.delete(path));
    await Promise.all(others);
  });

  it('draws the top of a table of 1,000 players, finds any of them, and shows all if asked', async () => {
    const names = Array.from({ length: 1_000 }, (_, index) => `p${index}`);
    const path = await openWith(site.admin, { Format: 'swiss', Rounds: 1 }, []);
    await ok(site.admin.post('/roster', ['Username', ...names].join('\n')));
    await times(10, async (lane) => {
      for (const name of names.slice(100 * lane, 100 * lane + 100))
        await ok(client(site.url, `${name}-mtcgToken`).put(`${path}/entry`));
    });
    await runToEnd(site.admin, path);
    const standings = (await ok(site.anyone.get(`${path}/standings?limit=1000`))).map(
      ({ Username }) => Username,
    );

    const page = await visit(site.url, path.slice(1));
    const shown = page.locator('tbody .player');
    await expectTexts(shown, standings.slice(0, 100));
    await page.enter({ 'Find a player': 'P999' });
    await expectTexts(shown, ['p999']);
    await page.enter({ 'Find a player': '' });
    await page.push('Show more');
    await expectTexts(shown, standings);
  });
});
