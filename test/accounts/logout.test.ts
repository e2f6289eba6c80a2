import { expect, it } from 'vitest';
import { logIn, ok, outcome, register, via } from '../support/client.js';
import { rig } from '../support/rig.js';
import { ADMIN_PASSWORD, SECURE } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

onBothBackends('a logout', (backend) => {
  it('of a banned player still holds when the ban is lifted', async (test) => {
    const { url } = await (await rig(test, backend)).serve(SECURE);
    const admin = await logIn(url, 'admin', ADMIN_PASSWORD);
    const [atSchool, atHome] = [await register(url, 'rogue'), await logIn(url, 'rogue')];
    await ok(admin.put('/bans/rogue'));
    await ok(atSchool.delete('/sessions'));
    await ok(admin.delete('/bans/rogue'));
    expect(await outcome(atSchool.get('/stats'))).toBe('401 invalid_token');
    expect(await outcome(atHome.get('/stats'))).toBe('200');
  });

  it("of the admin holds even if the server was started without the admin's password", async (test) => {
    const { serve } = await rig(test, backend);
    const first = await serve(SECURE);
    const admin = await logIn(first.url, 'admin', ADMIN_PASSWORD);
    await first.close();
    const second = await serve({ tokens: 'secure' });
    await ok(via(second.url, admin).delete('/sessions'));
    await second.close();
    expect(await outcome(via((await serve(SECURE)).url, admin).get('/users'))).toBe('401 invalid_token');
  });
});
