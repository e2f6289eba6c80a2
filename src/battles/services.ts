import type { Database } from '../db/database.js';
import type { Monitor } from '../lib/monitor.js';
import type { BattlePool } from '../workers/pool.js';
import type { History } from './history.js';

/** What every part that runs battles works with. */
export interface Services {
  db: Database;
  pool: BattlePool;
  history: History;
  monitor: Monitor;
}
