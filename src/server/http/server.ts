import type { Server, Socket } from 'node:net';
import type { Application } from './application.js';
import { Connection } from './connection.js';
import { HttpFault } from './faults.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { addressOf, listenOnAll } from './listen.js';
import { OpenFilesWatch } from './open-files.js';
import { ServerState } from './server-state.js';

interface HttpServerOptions extends Application {
  maxConnections: number;
  limits?: Partial<Limits>;
}

/** Sockets past `maxConnections` that may linger to read their 503. Any more are cut off after the write. */
const MAX_TURNED_AWAY = 1024;

/**
 * HTTP/1.1 on plain sockets.
 *
 * @example
 * const server = new HttpServer({
 *   handle: ({ path }) => ({ status: 200, type: 'text/plain; charset=utf-8', body: path }),
 *   refuse: (fault) => ({ status: HTTP_FAULTS[fault.code].status, body: fault.message }),
 *   onError: console.error,
 *   maxConnections: 1000,
 * });
 * const port = await server.listen(0, ['127.0.0.1', '::1']);
 */
export class HttpServer {
  /** The IP addresses that `listen` bound, such as `127.0.0.1` and `::1`. */
  addresses: string[] = [];
  readonly #state: ServerState;
  readonly #open = new Map<Socket, Connection>();
  readonly #turnedAway = new Set<Socket>();
  readonly #events = socketEvents(this.#open, (socket) => this.#forget(socket));
  readonly #openFiles = new OpenFilesWatch((error) => this.options.onError(error));
  #listeners: Server[] = [];
  #sweeper: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;
  #onEmpty: (() => void) | undefined;

  constructor(private readonly options: HttpServerOptions) {
    this.#state = new ServerState(options, { ...DEFAULT_LIMITS, ...options.limits });
  }

  get connections(): number {
    return this.#open.size - this.#turnedAway.size;
  }

  /** Resolves with the port, which is the same on every host. */
  async listen(port: number, hosts: readonly string[]): Promise<number> {
    this.#listeners = await listenOnAll(port, hosts, (socket) => this.#accept(socket));
    for (const listener of this.#listeners) listener.on('error', (error) => this.options.onError(error));
    const bound = this.#listeners.map(addressOf);
    this.addresses = bound.map(({ address }) => address);

    const { headMs, bodyMs, idleMs, sendMs, lingerMs, parkMs } = this.#state.limits;
    const sweepMs = Math.min(headMs, bodyMs, idleMs, sendMs, lingerMs, parkMs);
    this.#sweeper = setInterval(() => this.#sweep(sweepMs), sweepMs).unref();
    return bound[0]?.port ?? port;
  }

  /** Stops accepting and drops idle connections. The others have `graceMs` to finish one last answer. */
  close(graceMs: number): Promise<void> {
    this.#closing ??= this.#shutDown(graceMs);
    return this.#closing;
  }

  async #shutDown(graceMs: number): Promise<void> {
    this.#state.isShuttingDown = true;
    for (const listener of this.#listeners) listener.close();
    for (const connection of this.#open.values()) connection.advance();
    const deadline = setTimeout(() => {
      for (const connection of this.#open.values()) connection.destroy();
    }, graceMs);
    if (this.#open.size > 0) {
      await new Promise<void>((resolve) => {
        this.#onEmpty = resolve;
      });
    }
    clearTimeout(deadline);
    clearInterval(this.#sweeper);
  }

  #accept(socket: Socket): void {
    const connection = new Connection(socket, this.#state);
    const { data, end, close, error } = this.#events;
    socket.on('data', data).on('end', end).on('close', close).on('error', error);
    this.#open.set(socket, connection);
    this.#openFiles.check(this.#state.nowMs, this.#open.size);
    if (this.connections <= this.options.maxConnections) return;

    this.#turnedAway.add(socket);
    connection.refuse(new HttpFault('too_many_connections', 'The server is full. Try again shortly.'));
    if (this.#turnedAway.size > MAX_TURNED_AWAY) connection.destroy();
  }

  #forget(socket: Socket): void {
    this.#open.delete(socket);
    this.#turnedAway.delete(socket);
    if (this.#open.size === 0) this.#onEmpty?.();
  }

  #sweep(elapsedMs: number): void {
    this.#state.nowMs += elapsedMs;
    this.#openFiles.check(this.#state.nowMs, this.#open.size);
    for (const connection of this.#open.values()) connection.checkDeadline();
  }
}

/** One set of listeners for all sockets: closures would cost every parked request their memory. */
function socketEvents(open: ReadonlyMap<Socket, Connection>, forget: (socket: Socket) => void) {
  return {
    data(this: Socket, chunk: Buffer) {
      open.get(this)?.receive(chunk);
    },
    end(this: Socket) {
      open.get(this)?.hangUp();
    },
    close(this: Socket) {
      const connection = open.get(this);
      connection?.destroy();
      connection?.hangUp();
      forget(this);
    },
    // A reset is the client's affair, and 'close' follows it.
    error() {},
  };
}
