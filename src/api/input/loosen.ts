import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { id } from './fields.js';

const DECIMAL = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
const WITH_COMMA = /^\s*[+-]?[\d.]*\d,[\d,.]+\s*$/;
const WITH_THOUSANDS_POINT = /^\s*[+-]?[1-9]\d{0,2}(\.\d{3})+\s*$/;
/** No route takes a long list, and zod would spend an error object on each item of one. */
const MAX_LIST_LENGTH = 100;

type Source = 'field' | 'parameter';

type Path = readonly PropertyKey[];

interface Reading {
  /** What the keys are called in a refusal. */
  source: Source;
  /** The route's query if this is its body, and the other way round. */
  other: z.ZodType | undefined;
}

/** `Decks[0][2].Damage`, or `The body` for the whole. */
export function nameOf(path: Path): string {
  return z.core.toDotPath(path) || 'The body';
}

/**
 * Respells input the way its schema spells it: keys and enum values in any case, numbers and booleans
 * in strings, ids as numbers, and lists inside an object. That lets the schemas stay strict, and serve as
 * the OpenAPI file too. It refuses unknown keys, and leaves every other check to the schema.
 */
export function loosen(schema: z.core.$ZodType, value: unknown, reading: Reading, path: Path = []): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return loosen(schema.unwrap(), value, reading, path);
  }
  if (typeof value === 'string') return loosenText(schema, value, reading.source, path);
  // A larger number has lost digits already.
  if (Number.isSafeInteger(value) && isId(schema)) return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (schema instanceof z.ZodArray) return loosenList(schema, value, reading, path);
  const objectSchema = schema instanceof z.ZodUnion ? schema.options.at(-1) : schema;
  if (Array.isArray(value) || !(objectSchema instanceof z.ZodObject)) return value;
  return loosenEntries(objectSchema, Object.entries(value), reading, path);
}

/** A described copy of a schema shares its definition. */
function isId(schema: z.core.$ZodType): boolean {
  return schema instanceof z.ZodString && schema.def === id.def;
}

function loosenList(schema: z.ZodArray, value: object, reading: Reading, path: Path): unknown {
  const list = Array.isArray(value) ? value : onlyListIn(value, reading, path);
  if (!list) return value;
  if (list.length > MAX_LIST_LENGTH)
    throw new Refusal('invalid_field', `${nameOf(path)} has far too many items.`);
  return list.map((item, index) => loosen(schema.element, item, reading, [...path, index]));
}

function onlyListIn(object: object, reading: Reading, path: Path): unknown[] | undefined {
  const lists = Object.entries(object).filter(([, value]) => Array.isArray(value));
  const [[name, list] = [], another] = lists;
  if (name === undefined || another) return undefined;
  const stray = Object.keys(object).find((key) => key !== name);
  if (stray !== undefined) throw unknownKey(stray, [name], reading, path);
  return list;
}

export function loosenEntries(
  schema: z.ZodObject,
  entries: Iterable<[string, unknown]>,
  reading: Reading,
  path: Path = [],
): Record<string, unknown> {
  const { source } = reading;
  const known = Object.keys(schema.shape);
  const lowerKnown = known.map((key) => key.toLowerCase());
  const loosened: Record<string, unknown> = {};
  for (const [given, value] of entries) {
    const key = known[lowerKnown.indexOf(given.toLowerCase())];
    if (key === undefined) throw unknownKey(given, known, reading, path);
    if (source === 'parameter' && isList(schema.shape[key])) {
      loosened[key] = [...((loosened[key] as unknown[] | undefined) ?? []), value];
      continue;
    }
    if (key in loosened) {
      const code = source === 'field' ? 'repeated_field' : 'invalid_parameter';
      throw new Refusal(code, `${nameOf([...path, key])} is given twice.`);
    }
    loosened[key] = loosen(schema.shape[key], value, reading, [...path, key]);
  }
  return loosened;
}

/** A query gives a list by repeating its key. */
function isList(schema: z.core.$ZodType): boolean {
  return (schema instanceof z.ZodOptional ? schema.unwrap() : schema) instanceof z.ZodArray;
}

function unknownKey(given: string, known: string[], { source, other }: Reading, path: Path): Refusal {
  const shown = excerpt(given);
  const lower = shown.toLowerCase();
  const lowerKnown = known.map((key) => key.toLowerCase());
  const nearest = known.length > 0 ? closest(lower, lowerKnown) : '';
  const isMisplaced =
    path.length === 0 && other instanceof z.ZodObject && spelling(Object.keys(other.shape), given);
  const sentences = [
    `"${shown}" is not a ${source} ${path.length > 0 ? `of ${nameOf(path)}` : 'here'}.`,
    isMisplaced && `It belongs in the ${source === 'field' ? 'query' : 'JSON body'}.`,
    !isMisplaced &&
      nearest &&
      distance(lower, nearest) <= nearest.length / 2 &&
      `Did you mean ${spelling(known, nearest)}?`,
    known.length > 0
      ? `Known: ${known.join(', ')}.`
      : `This route takes no ${source === 'field' ? 'body' : 'query'}.`,
  ];
  return new Refusal(`unknown_${source}`, sentences.filter(Boolean).join(' '));
}

function loosenText(schema: z.core.$ZodType, value: string, source: Source, path: Path): unknown {
  if (schema instanceof z.ZodEnum) return spelling(schema.options.map(String), value) ?? value;
  if (schema instanceof z.ZodBoolean) return /^(true|false)$/i.test(value) ? /^t/i.test(value) : value;
  if (!(schema instanceof z.ZodNumber) || value.length > 64) return value;
  if (WITH_COMMA.test(value)) {
    throw new Refusal(
      `invalid_${source}`,
      `${nameOf(path)} is "${value}", and a comma could mark decimals or thousands. Write 10.5 or 1000.`,
    );
  }
  // Read as decimals, a Price of "1.000" would pass, and sell a card for one coin.
  if (schema.format === 'safeint' && WITH_THOUSANDS_POINT.test(value)) {
    throw new Refusal(
      `invalid_${source}`,
      `${nameOf(path)} is "${value}", and a point could mark decimals or thousands. Write digits only.`,
    );
  }
  return DECIMAL.test(value) ? Number(value) : value;
}

function spelling(known: readonly string[], given: string): string | undefined {
  const lower = given.toLowerCase();
  return known.find((candidate) => candidate.toLowerCase() === lower);
}
