import { z } from 'zod';
import { parseInput } from '../../lib/json.js';
import { Refusal, type RefusalCode } from '../../lib/refusal.js';
import { decodeText } from '../../lib/text.js';
import type { Request } from '../../server/http/message.js';
import type { Route } from '../route.js';
import { XLSX } from '../workbook/run.js';
import { ID_PATTERN } from './fields.js';
import { loosen, loosenEntries, nameOf } from './loosen.js';
import { decodeQuery } from './target.js';

/** ASCII is left to the default, since the standard for decoders would take it for Windows-1252. */
const CHARSET = /;\s*charset\s*=\s*["']?(?!(?:us-)?ascii)([^\s"';,]+)/i;
const ZIP_SIGNATURE = 'PK\x03\x04';
const NO_KEYS = z.object({});
const NOTHING = {};
const SEND_FILE = 'Send the file itself, as curl --data-binary @FILE does.';

/** A route mostly gets the same query again and again, and checking it costs more than parsing the whole head. */
const lastQueries = new WeakMap<Route, { text: string; read: Record<string, unknown> }>();

/** Returns a refusal instead of throwing it, since a bad token is reported first. */
export function readQuery(route: Route, text: string): Record<string, unknown> | Refusal {
  if (!route.query && text === '') return NOTHING;
  const last = lastQueries.get(route);
  const read = last?.text === text ? last.read : checkQuery(route, text);
  if (read instanceof Refusal) return read;
  if (read !== last?.read) lastQueries.set(route, { text, read });
  // The dispatcher fills in `format` from this request's headers.
  return { ...read };
}

function checkQuery({ query: schema, body }: Route, query: string): Record<string, unknown> | Refusal {
  try {
    // Some clients add it to get past a cache.
    const entries = decodeQuery(query).filter(([key]) => key !== '_');
    const given = loosenEntries(schema ?? NO_KEYS, entries, { source: 'parameter', other: body });
    return checked(schema ?? NO_KEYS, given, 'invalid_parameter');
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export function readBody(route: Route, { body, headers }: Request): unknown {
  const sentAs = headers.get('content-type') ?? '';
  // curl sends any file with the type of a form unless it is told otherwise. No text starts as a zip file does.
  if (
    route.takesWorkbook &&
    (sentAs.toLowerCase().startsWith(XLSX) || body.toString('latin1', 0, 4) === ZIP_SIGNATURE)
  )
    return body;
  if (route.bodyType && /^multipart\//i.test(sentAs))
    throw new Refusal('unexpected_body', `The body is a form with parts. ${SEND_FILE}`);
  if (route.takesBytes && body.length > 0) return undefined;
  if (route.bodyType)
    return checked(route.body ?? z.string(), fileText(body, sentAs, route.bodyType), 'invalid_field');
  const text = body.length === 0 ? '' : decodeText(body, 'The body', charsetIn(sentAs));
  const trimmed = text.trim();
  if (trimmed === '') {
    if (needsBody(route)) throw new Refusal('empty_body', 'This request needs a JSON body, and has none.');
    return NOTHING;
  }
  if (!route.body && !trimmed.startsWith('{'))
    throw new Refusal('unexpected_body', 'This route takes no body.');
  const schema = route.body ?? NO_KEYS;
  // A body that is one id may lack its quotes.
  const given =
    ID_PATTERN.test(trimmed) && schema.safeParse(trimmed).success ? trimmed : parseInput(text, 'The body');
  return checked(schema, loosen(schema, given, { source: 'field', other: route.query }), 'invalid_field');
}

/** Only the charset in `sentAs` counts, since curl sends a file with the type of a form, or with none. */
function fileText(bytes: Buffer, sentAs: string, type: string): string {
  const text = decodeText(bytes, 'The file', charsetIn(sentAs), type);
  if (text.trim() === '') throw new Refusal('empty_body', `The body is empty. ${SEND_FILE}`);
  if (text.includes('\0'))
    throw new Refusal('nul_character', `The file has a NUL, so it is not ${type} in UTF-8. Save it as that.`);
  return text;
}

export function charsetIn(contentType: string): string | undefined {
  return CHARSET.exec(contentType)?.[1];
}

const refusesNothing = new WeakMap<z.ZodType, boolean>();

/** An empty body stands for `{}`. */
export function needsBody({ body }: Route): boolean {
  if (!body) return false;
  if (!refusesNothing.has(body)) refusesNothing.set(body, !body.safeParse(NOTHING).success);
  return refusesNothing.get(body) === true;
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
