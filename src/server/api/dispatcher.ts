import { VARIES } from '../../api/accept.js';
import type { App } from '../../api/app.js';
import { idempotencyKeyOf } from '../../api/idempotency.js';
import { readBody, readQuery } from '../../api/input/read.js';
import { decodePathPart } from '../../api/input/target.js';
import { type Access, type Call, Reply, type Route, type Wait } from '../../api/route.js';
import { acceptedSheet, offersSheets } from '../../api/sheets.js';
import type { Caller } from '../../db/queries/callers.js';
import { awakeMs, byDeadline } from '../../lib/awake-clock.js';
import { ANSWER_MS } from '../../lib/deadlines.js';
import { DatabaseUnavailable, messageOf, OutcomeUnknown } from '../../lib/errors.js';
import type { Monitor } from '../../lib/monitor.js';
import { Refusal } from '../../lib/refusal.js';
import type { LargeBody } from '../http/application.js';
import type { HttpFault } from '../http/faults.js';
import type { Head } from '../http/head.js';
import { DEFAULT_LIMITS } from '../http/limits.js';
import type { Request, Response } from '../http/message.js';
import { PREFLIGHT_HEADERS, withCors } from './cors.js';
import { HandlerQueues } from './handler-queues.js';
import { refuseStrangers } from './local-only.js';
import { problem, refusalFor } from './problem.js';
import { Router, refuseUnknownPath } from './router.js';

/** All that is kept of a request until its answer, which for a parked battle may be minutes away. */
interface Visit {
  route: Route | undefined;
  player: string | undefined;
  origin: string | undefined;
  startedMs: number;
  mayHaveChanged: boolean;
}

/** A request that has found its route. */
interface Arrival {
  route: Route;
  request: Request;
  rawParams: readonly string[];
  query: ReturnType<typeof readQuery>;
  visit: Visit;
  dueMs: number;
}

/** Takes a request through its route's checks to its handler, and turns whatever comes of it into a response. */
export class Dispatcher {
  readonly #router: Router;
  readonly #queues: HandlerQueues;

  constructor(
    private readonly app: App,
    routes: readonly Route[],
    private readonly monitor: Monitor,
  ) {
    this.#router = new Router(routes);
    this.#queues = new HandlerQueues(app.settings);
  }

  handle(request: Request): Promise<Response> {
    const visit = visitOf(request);
    return this.#respond(visit, this.#serve(request, visit));
  }

  /** Only a few routes take a large body, and only from a player whose token is good. */
  largeBody(head: Head): LargeBody | undefined {
    const route = this.#router.find(head.path)?.resource.routes.get(head.method);
    if (!route?.maxBodyBytes) return undefined;
    const refusal = async () => {
      const visit = { ...visitOf(head), route };
      try {
        this.#refuseStrangers(head);
        await this.app.tokens.callerOf(head.headers.get('authorization'));
        return undefined;
      } catch (error) {
        return this.#respond(visit, Promise.reject(error));
      }
    };
    return { maxBytes: route.maxBodyBytes, refusal };
  }

  refuse(fault: HttpFault, headers?: ReadonlyMap<string, string>): Response {
    const response = problem(fault);
    this.monitor.log.info({ status: response.status, code: fault.code }, 'refused');
    return withCors(response, this.app.settings.corsOrigins, headers?.get('origin'));
  }

  async #serve(request: Request, visit: Visit): Promise<unknown> {
    this.#refuseStrangers(request);
    if (request.path === '*') return this.#options('GET, HEAD, POST, PUT, DELETE, OPTIONS');
    const { resource, rawParams } = this.#router.find(request.path) ?? refuseUnknownPath(request.path);
    if (request.method === 'OPTIONS') return this.#options(resource.allow);
    const route = resource.routes.get(request.method);
    if (!route) {
      throw new Refusal('method_not_allowed', `This path takes ${resource.allow}.`, {
        Allow: resource.allow,
      });
    }
    visit.route = route;

    const query = readQuery(route, request.query);
    if (offersSheets(route) && !(query instanceof Refusal)) query.format ??= acceptedSheet(request, route);
    const arrival = { route, request, rawParams, query, visit, dueMs: awakeMs() + ANSWER_MS };
    const answer = await byDeadline(this.#call(arrival), arrival.dueMs, () => lateError(visit));
    return typeof answer === 'function' ? (answer as Wait)() : answer;
  }

  async #call(arrival: Arrival): Promise<unknown> {
    const { app } = this;
    const { route, request, query, visit } = arrival;
    const authorization = request.headers.get('authorization');
    const early = route.shortcut && (await this.#tryShortcut(arrival, authorization));
    if (early) return early;
    const game = query instanceof Refusal ? undefined : route.standingIn?.(query);
    const caller = await this.#callerOf(route, authorization, game);
    visit.player = caller?.username;
    if (caller && route.shortcut) app.tokens.remember(authorization, caller);
    const readAndHandle = () => {
      const call = callOf(app, arrival, caller);
      return this.#queues.run(route, call, () => checkAndHandle(route, call, visit));
    };
    try {
      const isLarge = caller && request.body.length > DEFAULT_LIMITS.bodyBytes;
      return await (isLarge ? this.#queues.upload(caller, request, readAndHandle) : readAndHandle());
    } catch (error) {
      // A reset takes the caller away in the middle of a request. That is a 401, and no fault of the server's.
      if (caller && refusalFor(error).code === 'handler_failed') await app.tokens.callerOf(authorization);
      throw error;
    }
  }

  async #tryShortcut(arrival: Arrival, authorization: string | undefined): Promise<unknown> {
    const { app } = this;
    const { route, visit } = arrival;
    const caller = app.tokens.recall(authorization);
    if (!caller) return undefined;
    visit.mayHaveChanged = true;
    try {
      const answer = await route.shortcut?.(callOf(app, arrival, caller));
      if (answer) {
        visit.player = caller.username;
        return answer;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    visit.mayHaveChanged = false;
    return undefined;
  }

  #callerOf(route: Route, authorization: string | undefined, game: string | undefined) {
    const { tokens, settings } = this.app;
    const { access, heedsToken } = route;
    if (route.takesSuspendedToken) return tokens.holderOf(authorization);
    if (access === 'open') return heedsToken && tokens.callerIfAny(authorization);
    const isOptional = access === 'anyone' || (access === 'spectator' && settings.public);
    return isOptional && !authorization ? undefined : tokens.callerOf(authorization, game);
  }

  #refuseStrangers({ headers }: Pick<Head, 'headers'>): void {
    const { tokens, corsOrigins } = this.app.settings;
    if (!tokens) refuseStrangers(headers, corsOrigins);
  }

  #options(allow: string): Reply {
    return new Reply('', '', {
      Allow: allow,
      ...(this.app.settings.corsOrigins.length > 0 && PREFLIGHT_HEADERS),
    });
  }

  #respond(visit: Visit, answer: Promise<unknown>): Promise<Response> {
    return answer.then(
      (value) => this.#finish(visit, success(visit.route, value)),
      (error: unknown) => {
        const refusal = refusalFor(error, visit.route?.lookAt);
        const response = problem(refusal);
        if (response.status >= 500 && refusal !== error) this.#logFault(error, response.status);
        return this.#finish(visit, response, refusal.code);
      },
    );
  }

  /** Only the message and the stack: a database error's other fields may quote a row. */
  #logFault(error: unknown, status: number): void {
    if (status === 503) this.monitor.log.warn({ reason: messageOf(error) }, 'request not served');
    else this.monitor.log.error({ stack: error instanceof Error ? error.stack : error }, 'request failed');
  }

  #finish({ route, player, origin, startedMs }: Visit, response: Response, code?: string): Response {
    const { status } = response;
    const durationMs = performance.now() - startedMs;
    // The pattern, never the target: people put tokens in the wrong place.
    const pattern = route ? `${route.method} ${route.path}` : 'no route';
    this.monitor.log.info({ status, code, player, ms: Math.round(durationMs) }, pattern);
    this.monitor.metrics?.request(pattern, status, durationMs);
    return withCors(response, this.app.settings.corsOrigins, origin);
  }
}

function visitOf({ headers }: Pick<Head, 'headers'>): Visit {
  const [origin, startedMs] = [headers.get('origin'), performance.now()];
  return { route: undefined, player: undefined, origin, startedMs, mayHaveChanged: false };
}

function callOf(app: App, { route, request, rawParams, query, dueMs }: Arrival, caller: Caller | undefined) {
  const [param = '', subParam = ''] = rawParams.map(decodePathPart);
  if (query instanceof Refusal) throw query;
  const body = readBody(route, request);
  const idempotencyKey = route.idempotent && idempotencyKeyOf(request);
  return { app, request, caller, param, subParam, query, body, idempotencyKey, dueMs };
}

/** Not `async`, which would cost every request another promise. */
function checkAndHandle(route: Route, call: Call<Access>, visit: Visit): unknown {
  if (!route.check) return handleIfAllowed(route, call, visit);
  return Promise.resolve(route.check(call)).then(() => handleIfAllowed(route, call, visit));
}

function handleIfAllowed(route: Route, call: Call<Access>, visit: Visit): unknown {
  if (route.access === 'admin' && !call.caller?.isAdmin) {
    throw new Refusal('admin_only', `Only the admin may ${route.method} ${route.path}.`);
  }
  // Past the deadline, the client has been told that nothing was changed, so the handler must not start.
  if (awakeMs() >= call.dueMs) throw lateError(visit);
  visit.mayHaveChanged = route.method !== 'GET' && !route.parks;
  return route.handle(call);
}

function lateError({ mayHaveChanged }: Visit): Error {
  return new (mayHaveChanged ? OutcomeUnknown : DatabaseUnavailable)(
    'the answer was not ready by its deadline',
  );
}

/** Only `OPTIONS` succeeds without a route. */
function success(route: Route | undefined, value: unknown): Response {
  const { type, body, headers, status } = Reply.of(value);
  if (!route) return { status: 204, headers };
  const allHeaders = offersSheets(route) ? { ...headers, ...VARIES } : headers;
  return { status: status ?? route.status ?? 200, type, body, headers: allHeaders };
}
