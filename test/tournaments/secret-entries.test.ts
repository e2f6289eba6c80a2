import { expect, it } from 'vitest';
import { ok, outcome, register } from '../support/client.js';
import { movesPlugin, playOut } from '../support/moves.js';
import { replayed } from '../support/records.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { untilIdle } from './ladders.js';

const plugin = movesPlugin({
  ships: `entry: { type: 'string' }, start: ({ entries }) => ({ ...usual.start(), Goal: 2, entries }),
    view: ({ state, seat }) => ({ Sum: state.sum, Own: state.entries[seat] ?? null })`,
});
const BOT = 'export default ({ moves }) => moves[0];';
const SHIPS = ['ship-at-a1', 'ship-at-b2'];

onBothBackends('a secret entry', (backend) => {
  const site = useServer(backend, { plugins: [plugin], public: true });
  const twoPlayers = async () => [await register(site.url), await register(site.url)];

  /** The ships that a reader finds on every route about this tournament and its battles, in both formats. */
  async function shipsSeenBy(reader, path, moreBattles = []) {
    const matches = await ok(site.anyone.get(`${path}/matches`));
    const battles = [...matches.flatMap(({ BattleIds }) => BattleIds), ...moreBattles];
    const targets = ROUTES.filter(({ method }) => method === 'GET').flatMap(({ path: pattern }) => {
      if (pattern.startsWith('/tournaments'))
        return pattern.replace('/tournaments/{id}', path).replace('{number}', 1);
      if (pattern.startsWith('/battles/')) return battles.map((id) => pattern.replace('{id}', id));
      return ['/battles', '/turns', '/events'].includes(pattern) ? pattern : [];
    });
    let seen = '';
    for (const target of [...targets, ...battles.map((id) => `/battles/${id}/turn?number=1`)])
      for (const Accept of ['application/json', 'text/plain'])
        seen += (await reader.get(target, { headers: { Accept } })).text;
    return SHIPS.filter((ship) => seen.includes(ship));
  }

  async function openLadder(players, settings = {}) {
    const path = await openWith(site.admin, { Game: 'ships', Ladder: true, ...settings }, []);
    for (const [index, player] of players.entries())
      await ok(player.put(`${path}/bot?entry=${encodeURIComponent(JSON.stringify(SHIPS[index]))}`, BOT));
    await untilIdle(site.anyone, path);
    return path;
  }

  it('is shown only to its owner and the admin until its tournament has ended', async () => {
    const players = await twoPlayers();
    const path = await openWith(site.admin, { Game: 'ships', Battles: 2 }, players, (index) => ({
      Entry: SHIPS[index],
    }));
    await ok(site.admin.post(`${path}/start`));
    async function playBattle() {
      const [{ Battle }] = await Promise.race(players.map((player) => ok(player.get('/turns?wait=60'))));
      await Promise.all(
        players.map(async (player) => playOut(player, await ok(player.get(`/battles/${Battle}/turn`)))),
      );
      return `/battles/${Battle}?format=json`;
    }
    const first = await playBattle();
    expect(await shipsSeenBy(site.anyone, path)).toEqual([]);
    expect(await shipsSeenBy(players[0], path)).toEqual([SHIPS[0]]);
    expect(await shipsSeenBy(site.admin, path)).toEqual(SHIPS);
    const early = await ok(site.anyone.get(first));
    expect(early.Players).toMatchObject([{ EntryHidden: true }, { EntryHidden: true }]);
    expect((await replayed(early, ['--plugin', plugin])).stderr).toContain('is hidden');

    await playBattle();
    await ok(site.anyone.get(`${path}?wait=60`));
    expect(await shipsSeenBy(site.anyone, path)).toEqual(SHIPS);
    expect(await replayed(await ok(site.anyone.get(first)), ['--plugin', plugin])).toMatchObject({ code: 0 });
  });

  it('stays hidden on a ladder, and in practice against it', async () => {
    const [players, learner] = [await twoPlayers(), await register(site.url)];
    const path = await openLadder(players);
    const query = `game=ships&computer=now&ladder=${path.split('/').at(-1)}&opponent=${players[1].name}`;
    const { Battle } = await playOut(
      learner,
      await ok(learner.post(`/battles?${query}`, { Entry: 'a raft' })),
    );
    for (const reader of [site.anyone, learner])
      expect(await shipsSeenBy(reader, path, [Battle])).toEqual([]);
    expect(await shipsSeenBy(players[0], path, [Battle])).toEqual([SHIPS[0]]);

    await ok(site.admin.delete(path));
    expect((await learner.get(`/battles/${Battle}?format=json`)).text).toContain(SHIPS[1]);
  });

  it('stays hidden until the last season that takes it over has ended', async () => {
    const first = await openLadder(await twoPlayers());
    const after = (path) => openWith(site.admin, { Game: 'ships', From: path.split('/').at(-1) }, []);
    const second = await after(first);
    const third = await after(second);
    await runToEnd(site.admin, first);
    expect(await shipsSeenBy(site.anyone, first)).toEqual([]);
    expect(await outcome(site.anyone.get(`${first}/record`))).toBe('409 tournament_unfinished');
    expect(await outcome(site.admin.get(`${first}/record`))).toBe('200');

    await ok(site.admin.delete(second));
    expect(await shipsSeenBy(site.anyone, first)).toEqual([]);
    await ok(site.admin.delete(third));
    expect(await replayed(await ok(site.anyone.get(`${first}/record`)), ['--plugin', plugin])).toMatchObject({
      code: 0,
    });
  });
});
