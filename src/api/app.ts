import type { Logger } from 'pino';
import type { Accounts } from '../accounts/accounts.js';
import type { Tokens } from '../accounts/tokens.js';
import type { Battles } from '../battles/battles.js';
import type { GameClock } from '../battles/moves/game-clock.js';
import type { Referee } from '../battles/moves/referee.js';
import type { Situations } from '../battles/moves/situations.js';
import type { Practice } from '../battles/practice.js';
import type { Scoreboards } from '../battles/scoreboards/scoreboards.js';
import type { Host } from '../contests/host.js';
import type { Stepper } from '../contests/running/stepper.js';
import type { DueLoop } from '../db/due-loop.js';
import type { IdempotencyKeys } from '../db/idempotency.js';
import type { EventsWanted, StoredEvent } from '../db/queries/events.js';
import type { RunningWanted } from '../db/queries/running.js';
import type { CardCache } from '../economy/card-cache.js';
import type { Challenges } from '../matchmaking/challenges.js';
import type { Matchmaker } from '../matchmaking/queue/matchmaker.js';
import type { Polls } from './polls.js';
import type { Settings } from './settings.js';

/** The parts of a running server that the dispatcher and the routes use. */
export interface App extends Host {
  settings: Settings;
  log: Logger;
  keys: IdempotencyKeys;
  dueWork: DueLoop;
  accounts: Accounts;
  tokens: Tokens;
  cards: CardCache;
  battles: Battles;
  practice: Practice;
  scoreboards: Scoreboards;
  situations: Situations;
  referee: Referee;
  gameClock: GameClock;
  findTurns: (wanted: RunningWanted) => Promise<string[]>;
  matchmaker: Matchmaker;
  polls: Polls;
  readEvents: (wanted: EventsWanted) => Promise<StoredEvent[]>;
  challenges: Challenges;
  tournaments: Stepper;
}
