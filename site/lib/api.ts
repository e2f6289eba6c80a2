import { signal } from '@preact/signals';
import { path as screenPath } from './address.js';
import { Problem, Refusal } from './problems.js';
import { session, setSession } from './session.js';
import { toast } from './toast.js';
import type { Answer, Input, Route } from './types.js';

/** The server answers within 10 s of a request's wait. After this long, the connection is taken for dead. */
const PATIENCE_SECONDS = 20;
const RETRY_MS = 1_000;
const MAX_PAGE = 1_000;
const PASSING = [
  'cut_off',
  'overloaded',
  'shutting_down',
  'database_unavailable',
  'outcome_unknown',
  'stale_cursor',
];

export const isCutOff = signal(false);

export function isRefusal(error: unknown, ...codes: string[]): boolean {
  return error instanceof Refusal && codes.includes(error.code);
}

/** Whether the same request may well succeed in a moment. */
export function isPassing(error: unknown): boolean {
  return isRefusal(error, ...PASSING);
}

/** For a `catch`: these refusals become `null`. */
export function nullOn(...codes: string[]) {
  return (error: unknown): null => {
    if (isRefusal(error, ...codes)) return null;
    throw error;
  };
}

interface AnyInput extends Pick<Input<'GET /'>, 'key' | 'token' | 'signal'> {
  path?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: unknown;
}

async function send(route: Route, input: object): Promise<{ content: ArrayBuffer; headers: Headers }> {
  const { path, query = {}, body, key, signal, token = session.value?.token } = input as AnyInput;
  const [method, pattern] = route.split(' ') as [string, string];
  const url = new URL(
    pattern.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(path?.[name] ?? '')),
    location.origin,
  );
  for (const [name, values] of Object.entries(query))
    for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
  const deadline =
    method === 'GET' && AbortSignal.timeout((Number(query.wait ?? 0) + PATIENCE_SECONDS) * 1000);

  let response: Response;
  let content: ArrayBuffer;
  try {
    response = await fetch(url, {
      method,
      // Also keeps a tab from queueing behind another's parked request for the same address.
      cache: 'no-store',
      // A classic token holds the username, and a header takes only Latin-1.
      headers: {
        ...(token && { Authorization: `Bearer ${encodeURIComponent(token)}` }),
        ...(key && { 'Idempotency-Key': key }),
      },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.any([signal, deadline].filter((given) => given instanceof AbortSignal)),
    });
    content = await response.arrayBuffer();
  } catch {
    signal?.throwIfAborted();
    throw cutOff();
  }
  // Any other error comes from a proxy, which speaks in the server's place.
  if (!response.ok && response.headers.get('content-type')?.includes('problem+json') !== true)
    throw response.status >= 500
      ? cutOff()
      : new Problem(
          response.status === 413
            ? 'That is too large for the proxy in front of this server.'
            : `A proxy refused this, with status ${response.status}.`,
        );
  isCutOff.value = false;
  if (response.ok) return { content, headers: response.headers };

  const { code, detail } = JSON.parse(textOf(content));
  const refusal = new Refusal(code, detail);
  if (code === 'invalid_token' && token === session.value?.token) {
    setSession(null);
    toast(refusal.message);
  }
  throw refusal;
}

function textOf(content: ArrayBuffer): string {
  return new TextDecoder().decode(content);
}

function cutOff(): Refusal {
  isCutOff.value = true;
  return new Refusal('cut_off', '', 'The server did not answer.');
}

/** Only a path with a variable requires any input. */
type Given<R extends Route> = R extends `${string}{${string}` ? [input: Input<R>] : [input?: Input<R>];

/**
 * Calls a route. Its input and its answer are typed by the OpenAPI file.
 *
 * @example
 * const { Name } = await api('GET /tournaments/{id}', { path: { id: 'cup' } });
 */
export async function api<R extends Route>(route: R, ...[input]: Given<R>): Promise<Answer<R>> {
  return JSON.parse(textOf((await send(route, input ?? {})).content));
}

/** The same, for a log. */
export async function apiText<R extends Route>(route: R, ...[input]: Given<R>): Promise<string> {
  return textOf((await send(route, input ?? {})).content);
}

/** The same, for a file to save. */
export async function apiFile<R extends Route>(route: R, ...[input]: Given<R>): Promise<Blob> {
  const { content, headers } = await send(route, input ?? {});
  return new Blob([content], { type: headers.get('content-type') ?? '' });
}

export interface List<Item> {
  items: Item[];
  hasMore: boolean;
}
type ItemOf<R extends Route> = Answer<R> extends (infer Item)[] ? Item : never;

/** The first `count` items of a list that comes in pages. */
export async function apiList<R extends Route>(
  route: R,
  count: number,
  ...[input]: Given<R>
): Promise<List<ItemOf<R>>> {
  const items: ItemOf<R>[] = [];
  let cursor: string | null = null;
  do {
    const query = {
      ...(input as AnyInput | undefined)?.query,
      cursor,
      limit: Math.min(count - items.length, MAX_PAGE),
    };
    const { content, headers } = await send(route, { ...input, query });
    items.push(...JSON.parse(textOf(content)));
    const next = /<([^>]+)>; rel="next"/.exec(headers.get('link') ?? '')?.[1];
    cursor = next ? new URL(next, location.origin).searchParams.get('cursor') : null;
  } while (cursor !== null && items.length < count);
  return { items, hasMore: cursor !== null };
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

let stops = 0;

/** The player has gone back, so nothing that is still unanswered may be sent again behind their back. */
export function stopResending(): void {
  stops++;
}
screenPath.subscribe(stopResending);

/**
 * Sends a request until it gets through. Each try gets the same key, so that it is carried out once.
 * Unless it `persists`, it stops when the player leaves its dialog or its screen.
 */
export async function untilAnswered<Value>(
  request: (key: string) => Promise<Value>,
  { persists = false } = {},
): Promise<Value> {
  // `randomUUID` is missing on plain HTTP, as in a classroom.
  const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
  const [sender, stopsBefore] = [session.value?.token, stops];
  while (sender === session.value?.token && (persists || stops === stopsBefore)) {
    try {
      return await request(key);
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
    await pause(RETRY_MS);
  }
  throw new Problem('Cancelled. It counts only if it reached the server before the connection broke.');
}
