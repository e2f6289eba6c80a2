import type { Battle } from '../../db/queries/battles.js';
import { rulesOf } from '../../games/game-list.js';
import { Refusal } from '../../lib/refusal.js';
import type { BattlePool } from '../../workers/pool.js';
import type { TurnJob } from '../../workers/tasks.js';

/** Has a thread make the job's move, if it has one, and then the sights. Nothing is stored. */
export function takeTurn(pool: BattlePool, battle: Battle, job: Omit<TurnJob, 'rules' | 'seed'>) {
  refuseUnloaded(pool, battle);
  return pool.turn({ rules: rulesOf(battle), seed: battle.seed, ...job }, battle.players[0].id);
}

export function refuseUnloaded(pool: BattlePool, battle: Battle): void {
  if (pool.canPlay(battle)) return;
  const needed = battle.plugins.map(({ Name, Version }) => `${Name} ${Version}`);
  throw new Refusal(
    'game_not_loaded',
    `This battle needs the plugin ${needed}, which this server has not loaded.`,
  );
}
