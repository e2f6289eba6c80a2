import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import { Refusal, type RefusalCode } from '../../lib/refusal.js';
import type { Route } from '../route.js';
import { ID_PATTERN } from './fields.js';
import type { Ignored } from './ignored.js';
import { decodeBody, parseJson, parseLeniently } from './json.js';
import { loosen, loosenEntries } from './loosen.js';
import { nameOf } from './path.js';
import { decodeQuery } from './target.js';

/** Whatever a body of this size holds, reading it costs about as much as a few ordinary requests. */
export const CHEAP_BODY_BYTES = 4 * 1024;

const KNOWN_QUERIES_A_ROUTE = 64;

const NOTHING = {};

/** Clients send the same few queries again and again. Nothing may change one that has been read. */
const knownQueries = new WeakMap<Route, LRUCache<string, Record<string, unknown>>>();

/** Returns a refusal instead of throwing it, since a bad token is reported first. */
export function readQuery(route: Route, query: string, ignored: Ignored): Record<string, unknown> | Refusal {
  if (!route.query && query === '') return NOTHING;
  const known = knownQueries.get(route)?.get(query);
  if (known) return known;
  try {
    const entries = decodeQuery(query);
    if (!route.query) {
      for (const [key] of entries) ignored.add([key]);
      return NOTHING;
    }
    const given = loosenEntries(route.query, entries, { source: 'parameter', ignored });
    const read = checked(route.query, given, 'invalid_parameter');
    if (!knownQueries.has(route)) knownQueries.set(route, new LRUCache({ max: KNOWN_QUERIES_A_ROUTE }));
    if (ignored.header === '') knownQueries.get(route)?.set(query, Object.freeze(read));
    return read;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function readBody(route: Route, body: Buffer, type: string | undefined, ignored: Ignored): unknown {
  if (!route.body) return ignore(body, type, ignored);
  if (route.ignoresBodies && body.length === 0) return NOTHING;
  if (route.ignoresBodies === 'empty' && /^\s*(\{\s*\}\s*)?$/.test(decodeBody(body, type))) return NOTHING;
  const bare = route.takesBareId && decodeBody(body, type).trim();
  const read =
    route.ignoresBodies === 'foreign' ? parseIfMeant.bind(undefined, route.body as z.ZodObject) : parseJson;
  const given = bare && ID_PATTERN.test(bare) ? bare : read(body, type);
  return given === NOTHING
    ? ignore(body, type, ignored)
    : checked(route.body, loosen(route.body, given, { source: 'field', ignored }), 'invalid_field');
}

/** Notes a body that has no effect: by its keys if they are cheap to find, or else as a whole. */
function ignore(body: Buffer, type: string | undefined, ignored: Ignored): object {
  if (body.length === 0) return NOTHING;
  const given = body.length <= CHEAP_BODY_BYTES && parseLeniently(body, type);
  if (isObject(given)) for (const key of Object.keys(given)) ignored.add([key]);
  else ignored.add([]);
  return NOTHING;
}

function isObject(given: unknown): given is object {
  return given instanceof Object && !Array.isArray(given);
}

/** A body is meant for the route if it is a JSON object with one of its keys. */
function parseIfMeant({ shape }: z.ZodObject, body: Buffer, type: string | undefined): unknown {
  const known = Object.keys(shape).map((key) => key.toLowerCase());
  const isMeant = (given: unknown) =>
    isObject(given) && Object.keys(given).some((key) => known.includes(key.toLowerCase()));
  try {
    const given = parseJson(body, type);
    return isMeant(given) ? given : NOTHING;
  } catch (error) {
    if (isMeant(parseLeniently(body, type))) throw error;
    return NOTHING;
  }
}

function checked<T>(schema: z.ZodType<T>, value: unknown, invalid: RefusalCode): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = closest(result.error.issues);
  const found = issue.path.reduce((outer, step) => (outer as Record<PropertyKey, unknown>)[step], value);
  if (found === undefined) throw new Refusal('missing_field', `${nameOf(issue.path)} is missing.`);
  const code: RefusalCode = (issue.code === 'custom' && issue.params?.code) || invalid;
  const rule =
    issue.code === 'invalid_type' && issue.expected === 'object' ? 'must be a JSON object' : issue.message;
  const count =
    issue.code === 'custom' && issue.path.length === 0 && Array.isArray(found) ? `, not ${found.length}` : '';
  throw new Refusal(code, `${nameOf(issue.path)} ${rule}${count}.`);
}

/** Of a union's branches, the one that got past the outer type says most. */
function closest(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue {
  const first = issues[0] as z.core.$ZodIssue;
  if (first.code !== 'invalid_union') return first;
  return first.errors.flat().find(({ path }) => path.length > 0) ?? first;
}
