import type { z } from 'zod';
import type { Visitor } from '../accounts/rules.js';
import type { Caller } from '../db/queries/callers.js';
import { awakeMs } from '../lib/awake-clock.js';
import { ANSWER_MS } from '../lib/deadlines.js';
import { Overloaded } from '../lib/errors.js';
import type { QueueOwner } from '../lib/fair-queue.js';
import type { RefusalCode } from '../lib/refusal.js';
import type { Body as AnswerBody, Request } from '../server/http/message.js';
import type { App } from './app.js';
import { clientAddress, proxyFault } from './client-address.js';

export const JSON_TYPE = 'application/json; charset=utf-8';
export const TEXT_TYPE = 'text/plain; charset=utf-8';

export const TYPE_OF_FORMAT = { json: JSON_TYPE, plain: TEXT_TYPE };

/** For `answersIn`. */
export const JSON_OR_TEXT = ['application/json', 'text/plain'];
export const TEXT_OR_JSON = JSON_OR_TEXT.toReversed();

/**
 * Who may call a route. A token is ignored where it is `open`, optional for `anyone`, and for a `spectator` optional
 * only under `--public`.
 */
export type Access = 'open' | 'anyone' | 'spectator' | 'player' | 'admin';

/**
 * What a handler costs, which decides the queue in which it takes its turn.
 * - `ordinary`: a few short statements.
 * - `large`: a statement or an answer that can be long.
 * - `passwords`, `odds`, `replays` and `workbooks`: work that mostly waits for a thread or a process, and should not hold a database turn meanwhile.
 * - `none`: a handler that reaches the database only through a batch, or not at all.
 */
export type Cost = 'ordinary' | 'large' | 'passwords' | 'odds' | 'replays' | 'workbooks' | 'none';

/** An answer that is more than a value to send as JSON. */
export class Reply {
  constructor(
    readonly type: string,
    readonly body: AnswerBody,
    readonly headers?: Record<string, string>,
    /** Replaces the route's usual status. */
    readonly status?: 201,
  ) {}

  static json(value: unknown, headers?: Record<string, string>): Reply {
    return new Reply(JSON_TYPE, `${JSON.stringify(value)}\n`, headers);
  }

  static of(answer: unknown): Reply {
    return answer instanceof Reply ? answer : Reply.json(answer);
  }
}

/** A handler returns this to go on for minutes. It is called if the handler was in time, and keeps its own deadline. */
export type Wait = () => Promise<Reply>;

/** A request that has passed its route's checks. */
export interface Call<A extends Access = 'player', Query = unknown, Body = unknown> {
  app: App;
  request: Request;
  caller: A extends 'open' | 'anyone' | 'spectator' ? Caller | undefined : Caller;
  /** The path's first and second variable parts, decoded; empty where it has none. */
  param: string;
  subParam: string;
  query: Query;
  body: Body;
  /** Only on a route that is `idempotent`. */
  idempotencyKey: string | undefined;
  /** On the awake clock: when the answer is due, not counting a `Wait`. */
  dueMs: number;
}

/** What the OpenAPI file says of a route, beyond its input. */
interface Described<Body, Answer> {
  /** The `operationId`, which generated clients use as a method name. */
  name: string;
  summary: string;
  /** Bodies for the docs page, by name. The page shows the first. The examples of all routes work one after another. */
  examples?: Record<string, NoInfer<Body>>;
  /** The JSON that it answers with. */
  answer?: z.ZodType<Answer>;
  /** The JSON of a 201, if it can answer with that as well as with 200. */
  created?: z.ZodType;
  /** Its media types, if not JSON alone, with the usual one first. */
  answersIn?: readonly string[];
  /** The route's own refusals. Those for tokens, input, faults and an unknown id in the path are added for it. */
  errors?: readonly RefusalCode[];
  /** For an open route that does more for the admin. A token that does not work counts as none. */
  heedsToken?: true;
}

/** How a route shares the server with others. Most need none of this. */
interface Scheduled<Query, Body> {
  /** The default is `ordinary`, or more for a spreadsheet or a `limit` above the usual. A `Wait` holds no turn. */
  cost?(query: Query, body: Body): Cost | undefined;
  /** Its handler changes nothing that its caller could see, and may return a `Wait`. */
  parks?: true;
  /** Whether every player gets the same answer, so that their equal `GET`s can share one. */
  isPublic?(query: Query): boolean;
  /** The game whose standing the token's lookup should fetch too. */
  standingIn?(query: Query): string | undefined;
}

export interface Route<A extends Access = Access, Query = unknown, Body = unknown, Answer = unknown>
  extends Described<Body, Answer>,
    Scheduled<Query, Body> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Its second and fourth parts may be variable, as in `/users/{name}`. */
  path: string;
  access: A;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The media type of a body that is a file, not JSON. `body`, such as `z.string()`, then gets its text. */
  bodyType?: string;
  /** The handler reads that file's bytes itself, from the request. */
  takesBytes?: true;
  /** Also takes an `.xlsx` file in place of a text. The handler then gets its bytes. */
  takesWorkbook?: true;
  /** For a body beyond the usual 64 KiB. The token is then checked before the body is read. */
  maxBodyBytes?: A extends 'open' ? never : number;
  idempotent?: true;
  /** Takes any token that the store knows, even a banned player's. */
  takesSuspendedToken?: true;
  /** 200 unless given. */
  status?: 201;
  /** Where a client can see whether the change was made, if its commit is lost. */
  lookAt?: string;
  /** An admin route's own 400s and 404s, which come before the 403 that other players get. */
  check?(call: Call<A, Query, Body>): unknown;
  /**
   * Tried before the token is looked up, with the caller that it stood for last time, so its commit must check the token.
   * If it gives no answer or refuses, the request goes the usual way.
   */
  shortcut?(call: Call<A, Query, Body>): Promise<Reply | Wait | undefined>;
  handle(call: Call<A, Query, Body>): NoInfer<Answer | Reply | Promise<Answer | Reply | Wait>>;
}

/**
 * Declares a route once. Its checks, its handler's types and its part of the OpenAPI file all follow.
 *
 * @example
 * route({ method: 'GET', path: '/ping', name: 'ping', summary: 'Pong', access: 'open', answer: z.string(), handle: () => 'pong' });
 */
export function route<A extends Access, Query, Body, Answer>(
  declaration: Route<A, Query, Body, Answer>,
): Route {
  return declaration;
}

export function visitorOf({ app, request, caller }: Call<Access>): Visitor {
  return {
    address: clientAddress(request, app.settings.trustProxy),
    addressFault: proxyFault(request, app.settings.trustProxy),
    isAdmin: caller?.isAdmin === true,
    authorization: request.headers.get('authorization'),
  };
}

/** The player or the address whose share of a queue a request uses. */
export function ownerOf({ app, request, caller }: Call<Access>): QueueOwner {
  return caller?.id ?? clientAddress(request, app.settings.trustProxy);
}

/** Long enough for a client that closes its side as soon as it has asked, and still listens. */
const HANG_UP_GRACE_MS = 500;

/** For long work to call between its pieces. It throws once the caller has been answered or has hung up. */
export function stopIfUnwanted(call: Call<Access>): void {
  if (awakeMs() >= call.dueMs) throw new Overloaded('This request takes too long now.');
  stopIfHungUp(call);
}

/** Like `stopIfUnwanted`, for a `Wait`, which has no deadline. */
export function stopIfHungUp({ request, dueMs }: Call<Access>): void {
  if (request.client.hungUp && awakeMs() > dueMs - ANSWER_MS + HANG_UP_GRACE_MS)
    throw new Overloaded('You closed your side of the connection, so the server stopped this request.');
}

/** Logs who made a change to an account, the shop or a tournament, and what it was. Call it after the commit. */
export function logChange({ app, caller }: Call<Access>, change: string, what: object): void {
  app.log.info({ by: caller?.username, change, ...what }, 'changed');
}
