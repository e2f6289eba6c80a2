import { expect, it } from 'vitest';
import { keyed, ok, outcome, playerWithDeck, register, STRONG, WEAK } from '../support/client.js';
import { gamePlugin } from '../support/plugins.js';
import { runSql } from '../support/postgres.js';
import { times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';
import { openWith, runToEnd, TALL } from '../support/tournaments.js';
import { untilIdle } from './ladders.js';

onPostgres("practice against a ladder's entry", () => {
  const site = useServer('postgres', { plugins: [gamePlugin({ tall: TALL })] });
  const sql = (text, values) => runSql(site.store.url, text, values);

  /** Its players have entered with 1, 2, 3 and so on. */
  async function ladderOf(Id, count, settings = {}) {
    const players = await times(count, () => register(site.url));
    const path = await openWith(
      site.admin,
      { Id, Game: 'tall', Ladder: true, ...settings },
      players,
      (index) => ({
        Entry: index + 1,
      }),
    );
    await untilIdle(site.anyone, path);
    return { path, players };
  }
  const practise = (player, query, options = {}) =>
    player.post(`/battles?game=tall&computer=now&format=json&${query}`, { Entry: 5 }, options);

  it("meets the named player's entry in the table, and is not stored", async () => {
    const { path, players } = await ladderOf('named', 2);
    const [one, other] = players;
    await sql("update tournaments set held_until = now() + interval '1 hour' where public_id = 'named'");
    await ok(other.put(`${path}/entry`, { Entry: 9 }));
    const answer = await practise(one, `ladder=named&opponent=${other.name}`);
    expect(await ok(answer)).toMatchObject({
      Players: [{ Username: one.name }, { Username: `(entry of ${other.name})`, Entry: 2 }],
      Winner: one.name,
      Rated: false,
    });
    expect(answer.headers.get('content-location')).toBeNull();
    expect(await ok(one.get('/battles'))).toEqual([]);
  });

  it('picks a neighbour, or the last for one who has not entered', async () => {
    const { players } = await ladderOf('near', 5);
    const rivalsOf = async (player) =>
      new Set(await times(40, async () => (await ok(practise(player, 'ladder=near'))).Players[1].Entry));
    expect(await rivalsOf(players[2])).toEqual(new Set([2, 4]));
    expect(await rivalsOf(players[4])).toEqual(new Set([4]));
    expect(await rivalsOf(await register(site.url))).toEqual(new Set([1]));
  });

  it('works with decks', async () => {
    const [weak, strong] = [await playerWithDeck(site.admin, WEAK), await playerWithDeck(site.admin, STRONG)];
    await untilIdle(
      site.anyone,
      await openWith(site.admin, { Id: 'decks', Game: 'mtcg', Ladder: true }, [weak]),
    );
    const log = await ok(strong.post('/battles', { computer: 'now', ladder: 'decks' }));
    expect(log).toContain(`(entry of ${weak.name})`);
    expect(log).toContain('This was practice');
  });

  it("is told again for its key, without a deleted rival's name", async () => {
    const { players } = await ladderOf('keyed', 2);
    const [one, other] = players;
    const again = (query = 'ladder=keyed') => practise(one, query, keyed('once'));
    const first = await ok(again());
    expect(await ok(again())).toEqual(first);
    expect(await outcome(again('ladder=other'))).toBe('422 idempotency_key_reused');
    await ok(site.admin.delete(`/users/${other.name}`));
    expect(await ok(again())).toMatchObject({
      Id: first.Id,
      Players: [{}, { Username: expect.stringMatching(/^\(entry of \(deleted-\d+\)\)$/) }],
    });
    expect(JSON.stringify(await sql('select answer from idempotency_keys'))).not.toContain(other.name);
  });

  it('says what is wrong with a request', async () => {
    const [one] = (await ladderOf('lone', 1)).players;
    await ladderOf('plain', 2, { Ladder: false });
    await runToEnd(site.admin, (await ladderOf('over', 2)).path);
    for (const [query, expected] of Object.entries({
      'ladder=lone': '409 no_opponent',
      'ladder=lone&opponent=admin': '404 not_entered',
      'ladder=lone&opponent=nobody': '404 unknown_player',
      'ladder=nowhere': '404 unknown_tournament',
      'ladder=plain': '400 invalid_parameter',
      'ladder=over': '409 tournament_closed',
    }))
      expect(await outcome(practise(one, query)), query).toBe(expected);
    for (const query of ['game=war&computer=now', 'game=tall', 'game=tall&computer=fallback'])
      expect(await outcome(one.post(`/battles?ladder=lone&${query}`)), query).toBe('400 invalid_parameter');
  });
});
