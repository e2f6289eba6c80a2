import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { backupOf, restoredFrom } from '../store/backups.js';
import {
  battle,
  befriend,
  keyed,
  ok,
  outcome,
  PASSWORD,
  playerWithDeck,
  register,
} from '../support/client.js';
import { rig } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';

describe('a backup taken after a deletion', () => {
  it("holds nothing of that player's name, profile or password, and the name stays taken", async (test) => {
    const { serve, store, expectSound } = await rig(test, QUICK_BACKEND);
    const server = await serve({ restock: true });
    const admin = await register(server.url, 'admin');
    const [leaver, rival] = [await register(server.url, 'Wanderer'), await playerWithDeck(admin)];
    const profile = { Name: 'Shown name', Bio: 'A life story', Image: 'A portrait' };
    await ok(leaver.put('/users/Wanderer', profile));
    await befriend(leaver, rival);
    await battle(leaver, rival, 'war');
    await ok(leaver.post('/battles?game=war&computer=now', undefined, keyed('practice')));
    const gift = () =>
      ok(admin.post('/transactions/coins', { Username: 'wanderer', Amount: 1 }, keyed('gift')));
    await gift();
    const [card] = await ok(leaver.post('/transactions/packages', undefined, keyed('package')));
    await ok(leaver.post('/tradings', { Id: 'wanderers-deal', CardToTrade: card.Id, Price: 1 }));
    await ok(rival.post('/tradings/wanderers-deal', { Price: 1 }, keyed('purchase')));
    await runToEnd(admin, await openWith(admin, {}, [leaver, rival]));
    await ok(admin.put('/bans/Wanderer', { Reason: 'Wanderer asked to leave' }));
    await ok(admin.delete('/users/Wanderer'));
    expect(await gift()).toMatchObject({ Username: expect.stringContaining('deleted'), Balance: 21 });
    expect(await outcome(leaver.get('/stats'))).toBe('401 invalid_token');
    await server.close();

    await expectSound();
    const file = await backupOf(store);
    const backup = readFileSync(file, 'utf8').toLowerCase();
    for (const text of ['Wanderer', ...Object.values(profile)])
      expect(backup).not.toContain(text.toLowerCase());
    expect(backup).toContain(rival.name);
    expect(backup.match(/\$argon2/g)).toHaveLength(2);

    const restored = await restoredFrom(test, file);
    await expect(register((await restored.serve()).url, 'wanderer')).rejects.toThrow('username_taken');
  });
});

onPostgres('--closed-registration', () => {
  it('lets in the admin, and those whom the admin registers', async (test) => {
    const { url } = await (await rig(test)).serve({ closedRegistration: true });
    await expect(register(url)).rejects.toThrow('admin_only');
    const admin = await register(url, 'admin');
    await ok(admin.post('/users', { Username: 'member', Password: PASSWORD }));
    const headers = { Authorization: 'Bearer member-mtcgToken' };
    const body = { Username: 'guest', Password: PASSWORD };
    expect(await outcome(admin.post('/users', body, { headers }))).toBe('403 admin_only');
  });
});
