import type { BattlePlayer } from '../../db/queries/battles.js';
import type { Outset } from '../../db/queries/running.js';
import type { Clock, Pair } from '../../games/game.js';
import { type Rules, rulesOf } from '../../games/game-list.js';
import { mapPair } from '../../games/sides.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Turned } from '../../workers/tasks.js';

/** Both players' first sights are made too, so that a battle that cannot be shown never starts. */
export async function outsetOf(
  pool: BattlePool,
  start: Rules & { seed: string },
  players: Pair<Pick<BattlePlayer, 'id' | 'entry'>>,
  clock = pool.games.current(start.game).clock as Clock,
): Promise<Outset> {
  const from = mapPair(players, ({ entry }) => entry);
  const job = { rules: rulesOf(start), seed: start.seed, from, viewers: [0, 1] as const };
  const { position, ending } = (await pool.turn(job, players[0].id)) as Turned;
  return { position, ending, clock };
}
