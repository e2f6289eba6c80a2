import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battle, ok, outcome, register } from '../support/client.js';
import { eventually, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';

const botOf = (place) => `export default ({ moves }) => moves.at(${place});`;

describe.each([false, true])('finding battles, with --public %s', (isPublic) => {
  const site = useServer(QUICK_BACKEND, { public: isPublic });
  const matchOf = (id) => site.anyone.get(`/battles/${id}/match`);

  it('lists the running battles that anyone may watch, and leads from one to its match', async () => {
    const [ada, bo] = await times(2, () => register(site.url));
    await ok(ada.post('/battles?game=connect4&computer=now'));
    const casual = await battle(ada, bo, 'connect4');
    const path = await openWith(site.admin, { Id: 'cup', Game: 'connect4', Battles: 2 }, [ada, bo]);
    await ok(site.admin.post(`${path}/start`));
    const [{ Battle: first, Players }] = await eventually(async () => {
      const live = await ok(site.anyone.get('/live'));
      const others = isPublic ? [{ Battle: casual.Battle, Tournament: null }] : [];
      expect(live).toMatchObject([{ Tournament: 'cup', Game: 'connect4', Number: 1 }, ...others]);
      return live;
    });
    expect(Players.toSorted()).toEqual([ada.name, bo.name].sort());

    await ok(ada.post(`/battles/${first}/resign`));
    await eventually(async () =>
      expect(await ok(matchOf(first))).toMatchObject({
        Tournament: 'cup',
        Stage: 'rounds',
        Number: 1,
        Battles: [
          { Id: first, Winner: bo.name, Reason: 'resigned' },
          { Winner: null, Reason: null },
        ],
      }),
    );
    expect(await outcome(matchOf(casual.Battle))).toBe(isPublic ? '404 unknown_match' : '401 missing_token');
  });

  if (isPublic) return;

  it("keeps a ladder's battle in its match through the final, until its bot is replaced", async () => {
    const players = await times(3, () => register(site.url));
    const path = await openWith(site.admin, { Id: 'term', Game: 'connect4', Ladder: true }, []);
    const next = await openWith(site.admin, { Game: 'connect4', From: 'term', Top: 2 }, []);
    async function send(player, place) {
      await ok(player.put(`${path}/bot`, botOf(place)));
      await ok(player.get(`${path}/entry?wait=60`));
      return ok(site.anyone.get(`${path}/matches?player=${player.name}`));
    }
    for (const player of players.slice(1)) await send(player, 0);
    const [replaced] = await send(players[0], 0);
    const [kept] = await send(players[0], -1);
    expect(await outcome(matchOf(replaced.BattleIds[0]))).toBe('404 unknown_match');
    expect(await ok(site.anyone.get(`${next}/qualified`))).toEqual([]);

    await runToEnd(site.admin, path);
    expect(await ok(matchOf(kept.BattleIds[0]))).toMatchObject({ Stage: 'ladder', Number: kept.Number });
    const best = (await ok(site.anyone.get(`${path}/standings?limit=2`))).map(({ Username }) => Username);
    await eventually(async () => expect(await ok(site.anyone.get(`${next}/qualified`))).toEqual(best));
  });
});
