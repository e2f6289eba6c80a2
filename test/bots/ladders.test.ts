import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { backupOf, restoredFrom } from '../store/backups.js';
import { client, ok, outcome, register, via } from '../support/client.js';
import { move, playOut } from '../support/moves.js';
import { expectTrueRecord } from '../support/records.js';
import { rig } from '../support/rig.js';
import { onBothBackends } from '../support/stores.js';
import { runToEnd } from '../support/tournaments.js';
import { LEFTMOST, openFor, RANDOM } from './support.js';

const SECRETS = ['secretSource', 'secret output', 'secret error'];
/** It makes one move, and fails at the next. */
const TELLTALE = `let secretSource = 0;
export default ({ moves }) => {
  console.log('secret' + ' output');
  if (secretSource++ > 0) throw new Error('secret' + ' error');
  return moves[0];
};`;

async function siteOf(test, backend, options) {
  const tools = await rig(test, backend);
  const server = await tools.serve(options);
  return { ...server, ...tools, admin: await register(server.url, 'admin') };
}
const settled = (path, players) =>
  Promise.all(players.map((player) => ok(player.get(`${path}/entry?wait=600`))));

onBothBackends('a ladder of bots', (backend) => {
  it('ranks each bot at once, lists only the battles of those in its table, and goes on after a restore', async (test) => {
    const site = await siteOf(test, backend);
    // After a longer opening, a rival could win before the telltale has failed.
    const settings = { Ladder: true, Battles: 2, Opening: 2, Format: 'knockout' };
    const { path, players } = await openFor(site, settings, [RANDOM, LEFTMOST, TELLTALE, RANDOM]);
    const idsNow = async () =>
      (await ok(site.admin.get(`${path}/matches`))).flatMap(({ BattleIds }) => BattleIds);
    await settled(path, players);
    const telltale = await ok(players[2].get(`${path}/entry`));
    expect(telltale.Standing).toMatchObject({ Rank: 4, Losses: 3 });
    expect(telltale.Faults).toEqual(
      Array(6).fill({
        Match: expect.any(Number),
        Reason: expect.stringMatching(/secret error \(line 4\)/),
        Output: 'secret output\nsecret output\n',
      }),
    );
    const before = await idsNow();
    expect(before).toHaveLength(12);

    await ok(players[2].put(`${path}/bot`, LEFTMOST));
    expect((await settled(path, players))[2].Faults).toEqual([]);
    await ok(players[3].delete(`${path}/entry`));
    const after = await idsNow();
    expect([after.length, after.filter((id) => before.includes(id)).length]).toEqual([6, 2]);
    await site.close();

    const file = await backupOf(site.store);
    expect(readFileSync(file, 'utf8').match(/"bout":\d/g)).toHaveLength(18);
    const copy = await restoredFrom(test, file);
    await copy.expectSound();
    const admin = via((await copy.serve()).url, site.admin);
    expect((await runToEnd(admin, path)).Status).toBe('finished');
    await expectTrueRecord(admin, path);
  });

  it('lets anyone practise against a bot, as it was when the battle began', async (test) => {
    const site = await siteOf(test, backend);
    const { path, players } = await openFor(site, { Ladder: true, Id: 'open' }, [LEFTMOST]);
    const [owner] = players;
    await settled(path, players);
    for (const player of [await register(site.url), owner]) {
      const first = await ok(
        player.post(`/battles?game=connect4&computer=now&ladder=open&opponent=${owner.name}`),
      );
      await ok(owner.put(`${path}/bot`, 'export default () => 4'));
      const { Players, Seat, View } = await playOut(
        player,
        first,
        ({ Number: number }) => 6 + (Math.floor((number - 1) / 2) % 2),
      );
      expect([Players[1 - Seat], View.Columns[0]]).toEqual([
        `(entry of ${owner.name})`,
        Array(4).fill(1 - Seat),
      ]);
      await ok(owner.put(`${path}/bot`, LEFTMOST));
      await settled(path, players);
    }
  });

  it("shows a bot's source, errors and output to its owner and the admin alone, and erases them with the account", async (test) => {
    const site = await siteOf(test, backend, { public: true });
    const { admin } = site;
    const ladder = await openFor(site, { Ladder: true, Id: 'open' }, [TELLTALE, RANDOM]);
    const [owner, rival] = ladder.players;
    await settled(ladder.path, ladder.players);
    const cup = await openFor(site, { From: 'open' }, []);
    await runToEnd(admin, ladder.path);
    await ok(rival.put(`${cup.path}/entry`));
    await ok(admin.post(`${cup.path}/start`));
    const last = await playOut(rival, (await ok(rival.get('/turns?wait=600')))[0]);
    expect(last.Result).toEqual({ Winner: rival.name, Reason: 'forfeit' });
    await ok(admin.get(`${cup.path}?wait=600`));
    const next = await openFor(site, { Ladder: true, Id: 'next', From: 'open' }, []);
    await settled(next.path, ladder.players);
    const practice = await ok(
      rival.post(`/battles?game=connect4&computer=now&ladder=next&opponent=${owner.name}`),
    );

    const told = [JSON.stringify([last, practice])];
    for (const reader of [rival, client(site.url)]) {
      for (const { path } of [ladder, cup, next]) {
        const ids = (await ok(reader.get(`${path}/matches`))).flatMap(({ BattleIds }) => BattleIds);
        const parts = [
          '',
          '/standings',
          '/matches',
          '/matches?format=csv',
          '/matches/1',
          '/matches/1?format=json',
          '/record',
          '/entry',
          `/entry?player=${owner.name}`,
        ];
        const battles = ids.flatMap((id) =>
          ['', '?format=json', '/turn', '/turn?number=2&format=plain'].map((part) => `/battles/${id}${part}`),
        );
        for (const target of [...parts.map((part) => path + part), ...battles, '/events'])
          told.push((await reader.get(target)).text);
      }
    }
    const foundIn = (text) => SECRETS.filter((secret) => text.includes(secret));
    expect(foundIn(told.join())).toEqual([]);
    for (const reader of [owner, admin])
      for (const { path } of [ladder, cup, next])
        expect(foundIn((await reader.get(`${path}/entry?player=${owner.name}`)).text)).toEqual(SECRETS);

    await ok(admin.delete(`/users/${owner.name}`));
    expect(await outcome(move(rival, `/battles/${practice.Battle}`, 9, 1))).toBe('409 battle_over');
    await site.close();
    const stored = readFileSync(await backupOf(site.store), 'utf8');
    const sources = stored.replace(/(?<=\\x)[\da-f]+/g, (hex) => Buffer.from(hex, 'hex').toString());
    expect([foundIn(sources), stored.includes(owner.name), sources.includes('roll(moves.length)')]).toEqual([
      [],
      false,
      true,
    ]);
  });
});
