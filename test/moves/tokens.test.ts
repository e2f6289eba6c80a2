// From a player's second move on, the token is checked by the move's commit, and not by a lookup before it.
import { expect, it } from 'vitest';
import { ok, outcome, register, via } from '../support/client.js';
import { meetOn, move, playAll } from '../support/moves.js';
import { rig } from '../support/rig.js';
import { onBothBackends, onPostgres } from '../support/stores.js';

const SECURE = { tokens: 'secure' };

/** Both players have moved, and the first seat is to make move 3. */
async function begun(server) {
  const battle = await meetOn(server, server);
  await playAll(battle, [1, 2]);
  return battle;
}

onBothBackends('a token that has made a move', (backend) => {
  it.for([
    ['a legal move', { Number: 3, Move: 1 }],
    ['an illegal one', { Number: 3, Move: 99 }],
    ['a repeat', { Number: 1, Move: 1 }],
    ['a faulty body', { Move: 1 }],
  ])('gets 401 for %s once it is logged out', async ([, body], test) => {
    const { serve } = await rig(test, backend);
    const { seats, path } = await begun(await serve(SECURE));
    await ok(seats[0].delete('/sessions'));
    expect(await outcome(seats[0].post(`${path}/moves`, body))).toBe('401 invalid_token');
    expect(await ok(seats[1].get(`${path}/turn`))).toMatchObject({ Number: 3, Result: null });
  });

  it('gets 403 once its player is banned', async (test) => {
    const { serve } = await rig(test, backend);
    const server = await serve();
    const [admin, { seats, path }] = [await register(server.url, 'admin'), await begun(server)];
    await ok(admin.put(`/bans/${seats[0].name}`));
    expect(await outcome(move(seats[0], path, 3, 1))).toBe('403 banned');
  });
});

onPostgres('a token that has made a move, on several servers', () => {
  it('makes no other after a logout elsewhere, or once it has expired', async (test) => {
    const { serve, sql, count } = await rig(test);
    const [server, other] = [await serve(SECURE), await serve(SECURE)];
    const [left, expired] = [await begun(server), await begun(server)];
    await ok(via(other.url, left.seats[0]).delete('/sessions'));
    expect(await outcome(move(left.seats[0], left.path, 3, 1))).toBe('401 invalid_token');
    await sql('update sessions set expires_at = now()');
    expect(await outcome(move(expired.seats[0], expired.path, 3, 1))).toBe('401 invalid_token');
    expect(await count('moves')).toBe(4);
  });

  it('makes no other, if it is classic, once the store is served as secure', async (test) => {
    const { serve, count } = await rig(test);
    const { seats, path } = await begun(await serve());
    await serve(SECURE);
    expect(await outcome(move(seats[0], path, 3, 1))).toBe('401 invalid_token');
    expect(await count('moves')).toBe(2);
  });

  it('makes none for the player who has its old id, as after the restore of another store', async (test) => {
    const { serve, sql } = await rig(test);
    const server = await serve();
    const { seats, path } = await begun(server);
    await sql(`update players set name_key = 'somebody-else' where name_key = '${seats[0].name}'`);
    await sql(
      `update players set name_key = '${seats[0].name}' where name_key = '${(await register(server.url)).name}'`,
    );
    expect(await outcome(move(seats[0], path, 3, 1))).toBe('403 not_your_battle');
  });
});
