import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../api/app.js';
import { type ServerOptions, type Settings, settle } from '../api/settings.js';
import { keepSweeping } from '../db/admin/sweep.js';
import { CHANNELS } from '../db/backends/backend.js';
import { openDatabase } from '../db/open.js';
import { addGames, storedGames } from '../db/queries/standings.js';
import { missingSpeciesWarning } from '../economy/cards.js';
import { DRAIN_MS, SHUTDOWN_MS } from '../lib/deadlines.js';
import { messageOf, UserError } from '../lib/errors.js';
import { BattlePool } from '../workers/pool.js';
import { Dispatcher } from './api/dispatcher.js';
import { refuseChangedPlugins } from './changed-plugins.js';
import { HttpServer } from './http/server.js';
import { createLogger } from './logger.js';
import { appOf } from './parts.js';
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
    metrics.watch(app, http);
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
