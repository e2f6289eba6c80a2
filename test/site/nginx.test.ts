import { expect, it } from 'vitest';
import { hasNginx, startNginx } from '../cluster/nginx.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { logIn, ok, PASSWORD, register, untilWaiting } from '../support/client.js';
import { move } from '../support/moves.js';
import { rig } from '../support/rig.js';
import { SECURE } from '../support/servers.js';
import { expectTexts, inChromium, useBrowser } from './browser.js';

inChromium('the site behind the example nginx', () => {
  const visit = useBrowser();

  it('loads, waits for a rival and for moves, changes a password, and outlasts a restart', async (test) => {
    test.skip(!hasNginx, 'nginx or openssl is not installed');
    const { serve } = await rig(test, QUICK_BACKEND);
    const options = { ...SECURE, trustProxy: true };
    const server = await serve(options);
    const port = Number(new URL(server.url).port);
    const { url } = await startNginx(test, [{ port }, { port }]);
    const rival = await register(server.url);
    const page = await visit(url, 'register?next=%23/play/connect4', undefined, { ignoreHTTPSErrors: true });
    await page.logIn('ada', PASSWORD, 'Register');

    // Only if nginx passes the hang-up on does the wait end.
    for (const [button, waiting] of [
      ['Play', 1],
      ['Cancel', 0],
      ['Play', 1],
    ]) {
      await page.push(button);
      await untilWaiting(server.url, waiting);
    }
    const { Battle, Seat } = await ok(rival.post('/battles?game=connect4'));
    const path = `/battles/${Battle}`;
    if (Seat === 0) await ok(move(rival, path, 1, 1));
    await page.locator('.board [data-move="4"]').first().click();
    await page.sees(`${rival.name} to move`);

    // nginx now answers in the server's place, with a page of its own.
    await server.close();
    await page.sees('Cut off from the server.');
    await serve({ ...options, port });
    await ok(move(rival, path, Seat === 0 ? 3 : 2, 7));
    await expectTexts(page.locator('.to-move, .toast.error'), ['Your move']);

    await page.open('account');
    await page.enter({ 'Current password': PASSWORD, 'New password': 'a longer secret' });
    await page.push('Change password');
    await page.sees('Your password is changed.');
    expect((await logIn(server.url, 'ada', 'a longer secret')).token).toEqual(expect.any(String));
  });
});
