import { setTimeout as sleep } from 'node:timers/promises';
import { Accounts } from '../accounts/accounts.js';
import { Tokens } from '../accounts/tokens.js';
import type { App } from '../api/app.js';
import { Polls } from '../api/polls.js';
import { type ServerOptions, type Settings, settle } from '../api/settings.js';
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
import { keepSweeping } from '../db/admin/sweep.js';
import { CHANNELS } from '../db/backends/backend.js';
import type { Database } from '../db/database.js';
import { DueLoop } from '../db/due-loop.js';
import { IdempotencyKeys } from '../db/idempotency.js';
import { openDatabase } from '../db/open.js';
import { type EventsWanted, readEvents } from '../db/queries/events.js';
import { findTurns, type RunningWanted } from '../db/queries/running.js';
import { addGames, storedGames } from '../db/queries/standings.js';
import { TicketTable } from '../db/queries/tickets.js';
import { CardCache } from '../economy/card-cache.js';
import { missingSpeciesWarning } from '../economy/cards.js';
import { withDecks } from '../economy/deck-entries.js';
import { batched } from '../lib/batch.js';
import { DRAIN_MS, SHUTDOWN_MS } from '../lib/deadlines.js';
import { messageOf, UserError } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { Challenges } from '../matchmaking/challenges.js';
import { ClusterMatchmaker } from '../matchmaking/cluster/matchmaker.js';
import { Matchmaker } from '../matchmaking/queue/matchmaker.js';
import { BattlePool } from '../workers/pool.js';
import { Dispatcher } from './api/dispatcher.js';
import { refuseChangedPlugins } from './changed-plugins.js';
import { HttpServer } from './http/server.js';
import { createLogger } from './logger.js';
import type { prometheusMetrics } from './metrics.js';
import { routesFor } from './routes/index.js';

const MAX_METRICS_CONNECTIONS = 16;

export interface RunningServer {
  /** Such as `http://127.0.0.1:10001`. */
  url: string;
  port: number;
  metricsPort: number | undefined;
  /** Where the data is kept, in words. */
  store: string;
  /** Answers waiting requests with 503 and finishes running battles, within 10 s. */
  close(): Promise<void>;
}

type Undo = () => unknown;

/**
 * Opens the store, starts the battle threads and listens.
 *
 * @example
 * const server = await startServer({ port: 0, storage: { ephemeral: true }, restock: true });
 * console.log(await (await fetch(`${server.url}/health`)).json());
 * await server.close();
 */
export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const settings = settle(options);
  const undos: Undo[] = [];
  const undoAll = async () => {
    for (const undo of undos.splice(0).reverse()) await undo();
  };
  try {
    const started = await assemble(settings, (undo) => undos.push(undo));
    let closing: Promise<void> | undefined;
    const close = () => {
      // A database that hangs must not hold up the end.
      closing ??= Promise.race([undoAll(), sleep(SHUTDOWN_MS, undefined, { ref: false })]);
      return closing;
    };
    return { ...started, close };
  } catch (error) {
    await undoAll();
    throw error;
  }
}

async function assemble(
  settings: Settings,
  onClose: (undo: Undo) => void,
): Promise<Omit<RunningServer, 'close'>> {
  const log = await createLogger(settings.logLevel);
  const metrics =
    settings.metricsPort === undefined ? undefined : (await import('./metrics.js')).prometheusMetrics();
  const monitor = { log, metrics };

  const pool = await BattlePool.start(settings.workers, settings.plugins, monitor, settings.botThreads);
  onClose(() => pool.close());
  const { games } = pool;
  if (!games.names.includes(settings.defaultGame))
    throw new UserError(
      `--default-game must be one of ${games.names.join(', ')}, not "${settings.defaultGame}". --plugin adds more games.`,
    );
  if (games.plugins.length > 0)
    log.info({ plugins: games.plugins, games: games.names }, 'new battles are played with');
  const db = await openDatabase(settings.storage, { log });
  onClose(() => db.backend.close());
  onClose(keepSweeping(db, log));

  const app = appOf(settings, db, pool, monitor);
  const { accounts, matchmaker } = app;
  await accounts.refuseDowngrade();
  await db.maintenance('write', (sql) => addGames(sql, games.names));
  await refuseChangedPlugins(app);
  await warnOfMissingPlugins(app);

  const dispatcher = new Dispatcher(app, routesFor(settings, games, await storedGames(db)), monitor);
  const common = {
    refuse: dispatcher.refuse.bind(dispatcher),
    onError: (error: unknown) => log.error({ reason: messageOf(error) }, 'connection failed'),
  };
  const http = new HttpServer({
    ...common,
    handle: dispatcher.handle.bind(dispatcher),
    largeBody: dispatcher.largeBody.bind(dispatcher),
    maxConnections: settings.maxConnections,
  });
  onClose(() =>
    Promise.all([
      http.close(DRAIN_MS),
      matchmaker.close(DRAIN_MS),
      app.polls.close(),
      app.dueWork.close(),
      app.gameClock.stop(),
      app.scoreboards.stop(),
    ]),
  );
  await matchmaker.start();

  let metricsPort: number | undefined;
  if (metrics) {
    addGauges(metrics, app, http);
    const scrapes = new HttpServer({
      ...common,
      handle: metrics.scrape,
      maxConnections: MAX_METRICS_CONNECTIONS,
    });
    onClose(() => scrapes.close(0));
    metricsPort = await listen(scrapes, settings.metricsPort ?? 0, settings.host, '--metrics-port');
  }
  const port = await listen(http, settings.port, settings.host, '--port');
  await accounts.secureStore();
  app.gameClock.start();
  app.scoreboards.start();
  db.backend.listen(CHANNELS.work, (table) => app.dueWork.wake(table));
  app.dueWork.wake();
  const [address = ''] = http.addresses;
  return {
    url: `http://${address.includes(':') ? `[${address}]` : address}:${port}`,
    port,
    metricsPort,
    store:
      db.isNew && !('ephemeral' in settings.storage)
        ? `a new store in ${db.backend.place}`
        : db.backend.place,
  };
}

function appOf(settings: Settings, db: Database, pool: BattlePool, monitor: Monitor): App {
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

function listen(server: HttpServer, port: number, host: string | undefined, flag: string): Promise<number> {
  return server
    .listen(port, host === undefined ? ['127.0.0.1', '::1'] : [host])
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'EADDRINUSE')
        throw new UserError(`Port ${port} is taken. Stop what is using it, or choose another with ${flag}.`);
      throw new UserError(`Cannot listen on ${host ?? 'localhost'} port ${port}: ${error.message}`);
    });
}

async function warnOfMissingPlugins({ db, cards, log }: App): Promise<void> {
  const warning = await db.maintenance('read', (sql) => missingSpeciesWarning(sql, cards.catalogue));
  if (!warning) return;
  if (log.isLevelEnabled('warn')) log.warn(warning);
  else process.emitWarning(warning);
}

function addGauges(
  { gauge }: ReturnType<typeof prometheusMetrics>,
  { matchmaker, battles, pool, polls, tournaments }: App,
  http: HttpServer,
): void {
  gauge('connections', 'Open client connections.', () => http.connections);
  gauge('waiting_tickets', 'Parked battle requests.', () => matchmaker.waiting);
  gauge(
    'waiting_polls',
    "Parked requests for an event, a move or a tournament's change.",
    () => polls.parked,
  );
  gauge('running_battles', 'Battles that are paired and not yet committed.', () => battles.running);
  gauge(
    'running_tournaments',
    'Tournaments of which this server is playing a round.',
    () => tournaments.running,
  );
  gauge('pool_busy_threads', 'Battle threads at work.', () => pool.busyThreads);
  gauge('pool_waiting_tasks', 'Batches and odds that wait for a thread.', () => pool.waitingTasks);
}
