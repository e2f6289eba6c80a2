import { Accounts } from '../accounts/accounts.js';
import { Tokens } from '../accounts/tokens.js';
import type { App } from '../api/app.js';
import { Polls } from '../api/polls.js';
import type { Settings } from '../api/settings.js';
import { Battles } from '../battles/battles.js';
import { Committer } from '../battles/committer.js';
import { SentEntries } from '../battles/entries.js';
import { History } from '../battles/history.js';
import { GameClock } from '../battles/moves/game-clock.js';
import { OwnSeat } from '../battles/moves/own-seat.js';
import { Referee } from '../battles/moves/referee.js';
import { Situations } from '../battles/moves/situations.js';
import { Timekeeper } from '../battles/moves/timekeeper.js';
import type { Participant } from '../battles/participant.js';
import { Practice } from '../battles/practice.js';
import { Scoreboards } from '../battles/scoreboards/scoreboards.js';
import { BotWorker } from '../contests/running/bot-worker.js';
import { Stepper } from '../contests/running/stepper.js';
import type { Database } from '../db/database.js';
import { DueLoop } from '../db/due-loop.js';
import { IdempotencyKeys } from '../db/idempotency.js';
import { type EventsWanted, readEvents } from '../db/queries/events.js';
import { findTurns, type RunningWanted } from '../db/queries/running.js';
import { TicketTable } from '../db/queries/tickets.js';
import { CardCache } from '../economy/card-cache.js';
import { withDecks } from '../economy/deck-entries.js';
import { batched } from '../lib/batch.js';
import type { Monitor } from '../lib/monitor.js';
import { Challenges } from '../matchmaking/challenges.js';
import { ClusterMatchmaker } from '../matchmaking/cluster/matchmaker.js';
import { Matchmaker } from '../matchmaking/queue/matchmaker.js';
import type { BattlePool } from '../workers/pool.js';

/** Makes the parts of a server, and connects them. None of them has started its work yet. */
export function appOf(settings: Settings, db: Database, pool: BattlePool, monitor: Monitor): App {
  const { log, metrics } = monitor;
  const tokens = new Tokens(db, settings, metrics);
  const keys = new IdempotencyKeys(db, metrics);
  const cards = new CardCache(db.reads, pool.games, metrics);
  const entries = withDecks(cards, new SentEntries(pool));
  const history = new History(db, entries, metrics);
  const committer = new Committer(db, metrics, settings.ratedPerPair);
  const services = { db, pool, history, monitor };
  const battles = new Battles({ ...services, keys, committer });
  const patienceMs = settings.matchPatience * 1000;
  const host = { db, pool, entries, history };
  const tournaments = new Stepper(host, monitor);
  const polls = new Polls(db.backend, settings.maxWaiting);
  const gameClock = new GameClock(db, log);
  const situations = new Situations({
    ...services,
    wake: (topic) => polls.wake(topic),
    onNotice: () => gameClock.nudge(),
    onDue: () => dueWork.wake('tournaments'),
  });
  const ownSeat = new OwnSeat(services, situations);
  const referee = new Referee({ ...services, situations, ownSeat });
  const timekeeper = new Timekeeper({ ...services, situations, ownSeat });
  const playable = { games: pool.games.names, plugins: pool.loadedPlugins };
  const botWorker = new BotWorker(host, (table) => dueWork.wake(table), metrics);
  const dueWork: DueLoop = new DueLoop(db, [timekeeper, tournaments, botWorker], playable, log);
  return {
    ...host,
    dueWork,
    polls,
    gameClock,
    situations,
    referee,
    settings,
    log,
    keys,
    tokens,
    cards,
    battles,
    tournaments,
    accounts: new Accounts(db, tokens, settings),
    practice: new Practice(db, pool, keys, settings.maxWaiting),
    scoreboards: new Scoreboards(db, log),
    matchmaker: db.backend.isShareable
      ? new ClusterMatchmaker(battles, new TicketTable<Participant>(db), patienceMs, monitor)
      : new Matchmaker(battles, patienceMs, monitor),
    findTurns: batched((wanted: RunningWanted[]) => findTurns(db, wanted), {
      kind: 'searches for turns',
      maxSize: 128,
      metrics,
    }),
    readEvents: batched((wanted: EventsWanted[]) => readEvents(db, wanted), {
      kind: 'event reads',
      maxSize: 128,
      ownerOf: ({ player }) => player,
      metrics,
    }),
    challenges: new Challenges(db, log),
  };
}
