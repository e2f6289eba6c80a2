import type { Battle, BattlePlayer, BattleStart } from '../db/queries/battles.js';
import type { Pair } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import { movesIn } from '../games/moves/stored.js';
import type { Course, Reason } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { PlayFailed } from '../lib/errors.js';
import type { BattlePool } from '../workers/pool.js';
import type { PlayedBattle } from '../workers/tasks.js';
import { inItsDialect } from './dialects.js';
import { type Format, type Report, reportOf, resultOnly } from './report.js';

/** Has a thread play a battle, and make the `formats` of it. */
export function playOut(
  pool: BattlePool,
  start: Rules & { seed: string } & Partial<Battle>,
  players: Pair<Pick<BattlePlayer, 'name' | 'entry'>>,
  formats: readonly (Format | undefined)[],
  runsPlugins = start.plugins.length > 0,
): Promise<PlayedBattle> {
  const { game, rulesVersion, plugins, dialect, seed } = start;
  return pool.play({
    game,
    rulesVersion,
    plugins,
    dialect,
    seed,
    names: mapPair(players, ({ name }) => name),
    entries: mapPair(players, ({ entry }) => entry),
    runsPlugins,
    wantsLog: formats.includes('plain'),
    wantsRounds: formats.includes('json'),
    course: courseOf(start),
  });
}

/** Gives nothing unless the battle has moves and has ended. */
export function courseOf({ moves, reason, winner = null }: Partial<Battle>): Course<string> | undefined {
  if (moves === undefined) return undefined;
  return {
    moves: movesIn(moves).map(([, move]) => move),
    reason: reason as Reason,
    winner,
  };
}

/** For a battle that needs no commit: practice, or one of a tournament's. */
export async function playAndReport(
  pool: BattlePool,
  start: BattleStart,
  players: Pair<BattlePlayer>,
  format: Format,
  runsPlugins?: boolean,
): Promise<Report> {
  const played = await playOut(pool, start, players, [format], runsPlugins);
  const { plugins, checksum, winner } = played;
  return reportOf({ ...start, players, plugins, checksum, winner }, played);
}

/** Plays a stored battle again. If that could show another battle, the report says why instead. */
export async function reportAgain(pool: BattlePool, battle: Battle, format: Format): Promise<Report> {
  try {
    return reportOf(battle, await playAgain(pool, battle, format));
  } catch (error) {
    if (error instanceof OtherOutcome) {
      const suspects = battle.plugins.map(
        ({ Name, Version }) => ` It was played with the plugin ${Name} ${Version}.`,
      );
      return resultOnly(
        battle,
        `Its seed and entries no longer give the stored outcome.${suspects.join('')}`,
      );
    }
    if (error instanceof PlayFailed) return resultOnly(battle, `Playing it again failed: ${error.shown}`);
    throw error;
  }
}

export class OtherOutcome extends PlayFailed {
  constructor() {
    super('it no longer comes to the stored outcome');
  }
}

/** Throws `PlayFailed` unless a battle that has ended comes out as it is stored. */
export function playAgain(pool: BattlePool, battle: Battle, format?: Format): Promise<PlayedBattle> {
  return inItsDialect(pool, battle, async (dialect) => {
    const played = await playOut(pool, { ...battle, dialect }, battle.players, [format]);
    if (played.checksum !== battle.checksum || played.winner !== battle.winner) throw new OtherOutcome();
    return played;
  });
}
