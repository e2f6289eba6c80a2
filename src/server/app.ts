import type { Database } from '../db/database.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { Arena } from '../matchmaking/arena.js';
import type { Matchmaker } from '../matchmaking/matchmaker.js';
import type { BattlePool } from '../workers/pool.js';
import type { Accounts } from './accounts/accounts.js';
import type { Tokens } from './accounts/tokens.js';
import type { HoldingsCache } from './holdings-cache.js';
import type { Settings } from './settings.js';

/** The parts of a running server that routes may use. */
export interface App {
  settings: Settings;
  db: Database;
  accounts: Accounts;
  tokens: Tokens;
  holdings: HoldingsCache;
  catalogue: Catalogue;
  pool: BattlePool;
  arena: Arena;
  matchmaker: Matchmaker;
}
