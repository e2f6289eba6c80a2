import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { replay as replayBattle } from '../../src/battles/replay.js';
import { packageFile } from '../../src/lib/package-file.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';
import { succeeds } from '../cli/outcomes.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { ok, register, via } from '../support/client.js';
import { FOUR_DOWN, meet, meetOn, movesPlugin, playAll, playOut } from '../support/moves.js';
import { mtcg } from '../support/processes.js';
import { rig } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { hasPostgres, scratchFolder } from '../support/stores.js';

const KUHN = packageFile('examples/games/kuhn.js');

function saved(record) {
  const file = join(scratchFolder(), 'battle.json');
  writeFileSync(file, JSON.stringify(record));
  return file;
}

/** Why `mtcg replay` would refuse a record, found without its process. */
async function objectionTo(record) {
  const { versions } = await loadPlugins([KUHN]);
  try {
    return replayBattle(record, versions).mismatch;
  } catch (error) {
    return error.message;
  }
}

const recordOf = ({ path, seats }) => ok(seats[0].get(`${path}?format=json`));

describe('the record of a battle with moves', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [KUHN] });
  const records = {};
  beforeAll(async () => {
    for (const [name, game, moves] of [
      ['won', 'connect4', FOUR_DOWN],
      ['resigned', 'connect4', [4]],
      ['scored', 'kuhn', ['bet', 'call']],
    ]) {
      const battle = await meetOn(site, site, game);
      const { Result } = await playAll(battle, moves);
      if (!Result) await ok(battle.seats[0].post(`${battle.path}/resign`));
      records[name] = await recordOf(battle);
    }
  });
  const replay = (record) => mtcg(['replay', saved(record), '--plugin', KUHN]);

  it.each(['won', 'resigned', 'scored'])('replays when it is %s', async (name) => {
    expect(await replay(records[name])).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^Verified/),
    });
  });

  const withMove = (index, change) => (record) => ({
    Moves: record.Moves.with(index, { ...record.Moves[index], ...change }),
  });
  it.each([
    ['an illegal move', 'won', withMove(2, { Move: 8 }), 'move 3 is illegal'],
    ['another last move', 'won', withMove(6, { Move: 3 }), 'not over after move 7'],
    ['a move of the wrong seat', 'won', withMove(1, { Seat: 0 }), 'Moves[1].Seat is 0 in the record'],
    [
      'a move too many',
      'won',
      ({ Moves }) => ({ Moves: [...Moves, Moves[1]] }),
      'move 8 comes after the end',
    ],
    ['no moves', 'won', () => ({ Moves: undefined }), 'it lacks Moves or Reason'],
    ['another winner', 'won', ({ Players }) => ({ Winner: Players[1].Username }), 'Winner is'],
    ['another reason', 'won', () => ({ Reason: 'resigned' }), 'Reason is "resigned" in the record'],
    ['a loss on time out of turn', 'resigned', () => ({ Reason: 'time' }), 'only the player who is to move'],
    ['a resignation that nobody won', 'resigned', () => ({ Winner: null }), 'must have a winner'],
    ['a winner of a void battle', 'resigned', () => ({ Reason: 'void' }), 'has no winner'],
    ['other scores', 'scored', () => ({ Scores: [9, -9] }), 'Scores[0] is 9 in the record'],
  ])('is refused with %s', async (_, name, tamper, reason) => {
    expect(await objectionTo({ ...records[name], ...tamper(records[name]) })).toContain(reason);
  });

  it('fails the command if it is refused', async () => {
    expect(await replay({ ...records.won, Reason: 'resigned' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('does not match its replay'),
    });
  });

  it("has a seed with which mtcg play makes the computer's very moves", async () => {
    const player = await register(site.url);
    const { Battle, Seat } = await playOut(
      player,
      await ok(player.post('/battles?game=connect4&computer=now')),
    );
    const { Seed, Moves } = await ok(player.get(`/battles/${Battle}?format=json`));
    const bot = join(scratchFolder(), 'first.js');
    writeFileSync(bot, 'export default ({ moves }) => moves[0];');
    const seats = Seat === 0 ? [bot, 'computer'] : ['computer', bot];
    const log = await succeeds(['play', 'connect4', ...seats, '--seed', Seed]);
    expect(log.match(/(?<=: )\d$/gm).map(Number)).toEqual(Moves.map(({ Move }) => Move));
  });
});

it.skipIf(!hasPostgres)(
  "opens the battles of a plugin's connect4, once its next version has renamed the game",
  async (test) => {
    const { serve, sql } = await rig(test);
    const before = await serve({ plugins: [movesPlugin({ counting: '' }, { version: '0' })] });
    const builtIn = await meetOn(before, before);
    await playAll(builtIn, FOUR_DOWN);
    const [finished, running] = [
      await meet(...builtIn.seats, 'counting'),
      await meet(...builtIn.seats, 'counting'),
    ];
    await playAll(finished, [2, 2, 2, 2, 2]);
    const [record, own] = [await recordOf(builtIn), await recordOf(finished)];
    // Release 2.0.0 stored this for a plugin's game of that name.
    const Plugins = [{ Name: 'counting', Version: '1' }];
    for (const table of ['battles', 'running_battles'])
      await sql(
        `update ${table} set game = 'connect4', plugins = '${JSON.stringify(Plugins)}' where game = 'counting'`,
      );
    await before.close();

    const [old, renamed] = [movesPlugin({ connect4: '' }), movesPlugin({ counting: '' }, { version: '2' })];
    await expect(serve({ plugins: [old] })).rejects.toThrow('"connect4" is taken by a built-in game');
    const { url } = await serve({ plugins: [old, renamed] });
    const moved = (battle) => ({ ...battle, seats: battle.seats.map((player) => via(url, player)) });
    expect(await recordOf(moved(finished))).toEqual({ ...own, Game: 'connect4', Plugins });
    expect(await playAll(moved(running), [2, 2, 2, 2, 2])).toMatchObject({
      View: { Sum: 10 },
      Result: { Reason: 'rules' },
    });
    expect(await recordOf(moved(builtIn))).toEqual(record);
    const replay = (battle) => succeeds(['replay', saved(battle), '--plugin', old, '--plugin', renamed]);
    expect(await replay(record)).toContain('R Y . . . . .');
    expect(await replay(await recordOf(moved(finished)))).toContain('{"Sum":10}');
  },
);
