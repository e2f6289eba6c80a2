import type { BattlePlayer, BattleStart } from '../../db/queries/battles.js';
import type { Opening } from '../../db/queries/running.js';
import type { Clock, Pair } from '../../games/game.js';
import { mapPair } from '../../games/sides.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Turned } from '../../workers/tasks.js';

/** Both players' first sights are made too, so that a battle that cannot be shown never starts. */
export async function openingOf(
  pool: BattlePool,
  { game, rulesVersion, plugins, seed }: Omit<BattleStart, 'id' | 'playedAtMs' | 'isRated'>,
  players: Pair<Pick<BattlePlayer, 'id' | 'entry'>>,
  clock = pool.games.current(game).clock as Clock,
): Promise<Opening> {
  const job = {
    rules: { game, rulesVersion, plugins },
    seed,
    from: mapPair(players, ({ entry }) => entry),
    viewers: [0, 1] as const,
  };
  const { position, ending } = (await pool.turn(job, players[0].id)) as Turned;
  return { position, ending, clock };
}
