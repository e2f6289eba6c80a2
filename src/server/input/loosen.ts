import { z } from 'zod';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { id } from './fields.js';
import type { Ignored } from './ignored.js';
import { nameOf, type Path } from './path.js';

const DECIMAL = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
const WITH_COMMA = /^\s*[+-]?[\d.]*\d,[\d,.]+\s*$/;
const WITH_THOUSANDS_POINT = /^\s*[+-]?[1-9]\d{0,2}(\.\d{3})+\s*$/;
/** No route takes a long list, and zod would spend an error object on each item of one. */
const MAX_LIST_LENGTH = 100;

type Source = 'field' | 'parameter';

/** What the keys are called in a refusal, and where to note those that have no effect. */
interface Reading {
  source: Source;
  ignored: Ignored;
}

/**
 * Respells input the way its schema spells it: keys and enum values in any case, numbers and booleans
 * in strings, ids as numbers, and lists inside an object. Schemas can so stay strict, and serve as the
 * OpenAPI file too. Judging is left to them.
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

function onlyListIn(object: object, { ignored }: Reading, path: Path): unknown[] | undefined {
  const [list, another] = Object.values(object).filter(Array.isArray);
  if (another) return undefined;
  for (const [key, value] of Object.entries(object)) if (value !== list) ignored.add([...path, key]);
  return list;
}

export function loosenEntries(
  schema: z.ZodObject,
  entries: Iterable<[string, unknown]>,
  reading: Reading,
  path: Path = [],
): Record<string, unknown> {
  const { source, ignored } = reading;
  const known = Object.keys(schema.shape);
  const lowerKnown = known.map((key) => key.toLowerCase());
  const isStrict = schema.def.catchall instanceof z.ZodNever;
  const loosened: Record<string, unknown> = {};
  for (const [given, value] of entries) {
    const key = known[lowerKnown.indexOf(given.toLowerCase())];
    if (key === undefined) {
      if (isStrict) {
        throw new Refusal(
          `unknown_${source}`,
          `"${excerpt(given)}" is not a ${source} here. Known: ${known.join(', ')}.`,
        );
      }
      ignored.add([...path, given]);
      continue;
    }
    if (key in loosened) {
      const code = source === 'field' ? 'repeated_field' : 'invalid_parameter';
      throw new Refusal(code, `${nameOf([...path, key])} is given twice.`);
    }
    loosened[key] = loosen(schema.shape[key], value, reading, [...path, key]);
  }
  if (source === 'field' && path.length === 0 && Object.keys(loosened).length === 0) {
    throw new Refusal('no_known_field', `The body has none of the fields ${known.join(', ')}.`);
  }
  return loosened;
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
