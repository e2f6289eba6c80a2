import type { Logger } from 'pino';
import type { Accounts } from '../../accounts/accounts.js';
import type { Tokens } from '../../accounts/tokens.js';
import type { Battles } from '../../battles/battles.js';
import type { SubmittedEntries } from '../../battles/entries.js';
import type { Practice } from '../../battles/practice.js';
import type { Database } from '../../db/database.js';
import type { eventReader } from '../../db/queries/events.js';
import type { CardCache } from '../../economy/card-cache.js';
import type { Catalogue } from '../../games/mtcg/bestiary.js';
import type { Challenges } from '../../matchmaking/challenges.js';
import type { Matchmaker } from '../../matchmaking/queue/matchmaker.js';
import type { Runner } from '../../tournaments/runner.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Settings } from '../settings.js';
import type { Polls } from './polls.js';

/** The parts of a running server that the dispatcher and the routes use. */
export interface App {
  settings: Settings;
  log: Logger;
  db: Database;
  accounts: Accounts;
  tokens: Tokens;
  cards: CardCache;
  catalogue: Catalogue;
  pool: BattlePool;
  entries: SubmittedEntries;
  battles: Battles;
  practice: Practice;
  matchmaker: Matchmaker;
  polls: Polls;
  readEvents: ReturnType<typeof eventReader>;
  challenges: Challenges;
  tournaments: Runner;
}
