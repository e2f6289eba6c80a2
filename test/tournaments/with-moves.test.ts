import { describe, expect, it } from 'vitest';
import { countCourse, newMatch, nextSetup } from '../../src/contests/rules/match.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { ok, outcome, register } from '../support/client.js';
import { movesPlugin } from '../support/moves.js';
import { replayed } from '../support/records.js';
import { eventually, rig } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { untilIdle } from './ladders.js';

const THROWS = `throw new Error('the hidden cards');`;
const plugin = movesPlugin({
  sound: '',
  broken: `apply() { ${THROWS} }`,
  touchy: `entry: {}, check(entry) { if (entry === 'check') ${THROWS} },
    start({ entries }) { if (entries[0] === 'start') ${THROWS} return usual.start(); },
    computerEntry() { ${THROWS} }`,
});
const BOT = 'export default ({ moves }) => moves[0];';

async function openForTwoBots(admin, settings) {
  const path = await openWith(admin, settings, []);
  const players = [await register(admin.url), await register(admin.url)];
  for (const player of players) await ok(player.put(`${path}/bot`, BOT));
  return { path, players };
}

it("the error message of a game with moves reaches the server's log, and no player", async (test) => {
  const server = await (await rig(test, QUICK_BACKEND)).spawn(['--plugin', plugin]);
  const admin = await register(server.url, 'admin');
  const { path, players } = await openForTwoBots(admin, { Game: 'broken', Ladder: true });
  await untilIdle(admin, path);
  for (const player of players)
    expect((await ok(player.get(`${path}/entry`))).Faults).toEqual([
      { Match: 1, Reason: "The game failed, and the server's log says why.", Output: '' },
    ]);
  await eventually(() => expect(server.output.stdout + server.output.stderr).toContain('the hidden cards'));

  const entry = `${await openWith(admin, { Game: 'touchy' }, [])}/entry`;
  const answers = [
    await players[0].put(entry, { Entry: 'check' }),
    await players[0].put(entry, { Entry: 'start' }),
    await players[0].post('/battles?game=touchy&computer=now', { Entry: 1 }),
  ];
  expect(answers.map(({ body }) => body.code)).toEqual(['play_failed', 'invalid_entry', 'play_failed']);
  for (const { text } of answers) expect(text).not.toContain('hidden');
});

describe('a paired match with moves whose players both leave', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [plugin] });

  it.each(['round-robin', 'swiss'])('is lost by both in a %s', async (Format) => {
    // The game's failure stops the tournament with the match paired and unplayed.
    const { path, players } = await openForTwoBots(site.admin, { Game: 'broken', Format, Battles: 3 });
    expect((await runToEnd(site.admin, path)).Status).toBe('failed');
    for (const player of players) await ok(player.delete(`${path}/entry`));
    expect((await runToEnd(site.admin, path)).Status).toBe('finished');

    expect(await ok(site.anyone.get(`${path}/standings`))).toMatchObject(
      Array(2).fill({ Points: 0, Draws: 0, Losses: 1 }),
    );
    const [match] = await ok(site.anyone.get(`${path}/matches`));
    expect(match).toMatchObject({ Winner: null, Draws: 0, Forfeited: match.Players });
    const record = await ok(site.anyone.get(`${path}/record`));
    expect(await replayed(record, ['--plugin', plugin])).toMatchObject({ code: 0 });
  });

  it('is still drawn in a tournament of version 2', () => {
    const [match, rules] = [
      newMatch(1, [0, 1]),
      { seed: 'a', battles: 1, allowsDraws: true, formatVersion: 2 },
    ];
    countCourse(match, rules, nextSetup(match, rules), { winner: null, reason: 'forfeit', moves: [] });
    expect(match).toMatchObject({ draws: 1, forfeit: 0 });
  });
});

/** Starts a round of two live matches. Gives the first player, and their running battle. */
async function startLiveRound(admin) {
  const players = await Promise.all([1, 2, 3, 4].map(() => register(admin.url)));
  const path = await openWith(admin, { Game: 'connect4' }, players);
  await ok(admin.post(`${path}/start`));
  const [{ Players, BattleIds }] = await eventually(async () => {
    const matches = await ok(admin.get(`${path}/matches`));
    expect(matches.flatMap((match) => match.BattleIds)).toHaveLength(2);
    return matches;
  });
  const loser = players.find(({ name }) => name === Players[0]);
  return {
    path,
    loser,
    battle: `/battles/${BattleIds[0]}`,
    ended: { Winner: Players[1], Running: false, BattleIds },
  };
}

onBothBackends('a live tournament that is cancelled', (backend) => {
  const site = useServer(backend);

  it('keeps the match of its round that has ended', async () => {
    const { path, loser, battle, ended } = await startLiveRound(site.admin);
    await ok(loser.post(`${battle}/resign`));
    await eventually(async () => expect((await ok(loser.get(`${path}/matches`)))[0]).toMatchObject(ended));
    await ok(site.admin.delete(path));
    expect(await ok(site.anyone.get(`${path}/matches`))).toMatchObject([ended]);
    expect(await ok(site.anyone.get(`${path}/matches/1`))).toContain(`${ended.Winner} wins`);
    expect(await outcome(site.anyone.get(`${path}/matches/2`))).toBe('404 unknown_match');
  });
});

onPostgres('a live tournament that is cancelled before its next step', () => {
  it('keeps the match whose last battle has just ended', async (test) => {
    const { serve, sql, expectSound } = await rig(test);
    const admin = await register((await serve()).url, 'admin');
    const { path, loser, battle, ended } = await startLiveRound(admin);
    // As if another server had taken the step, and were slow.
    await eventually(async () =>
      expect(
        await sql(
          `update tournaments set held_until = now() + interval '1 hour' where held_until is null or held_until <= now() returning id`,
        ),
      ).toHaveLength(1),
    );
    await ok(loser.post(`${battle}/resign`));
    expect((await ok(admin.get(`${path}/matches`)))[0].Running).toBe(true);
    await ok(admin.delete(path));
    expect(await ok(admin.get(`${path}/matches`))).toMatchObject([ended]);
    await expectSound();
  });
});
