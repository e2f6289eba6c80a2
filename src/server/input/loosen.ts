import { z } from 'zod';
import { excerpt, Refusal } from '../../lib/refusal.js';

const DECIMAL = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
const WITH_COMMA = /^\s*[+-]?[\d.]*\d,[\d,.]+\s*$/;
const WITH_THOUSANDS_POINT = /^\s*[+-]?[1-9]\d{0,2}(\.\d{3})+\s*$/;
/** No route takes a long list, and zod would spend an error object on each item of one. */
const MAX_LIST_LENGTH = 100;

export type Path = readonly PropertyKey[];
type Source = 'field' | 'parameter';

/** `Decks[0][2].Damage`, or `The body` for the whole. */
export function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '') || 'The body';
}

/**
 * Respells input the way its schema spells it: keys and enum values in any case, and numbers and
 * booleans in strings. Schemas can so stay strict, and serve as the OpenAPI file too. Judging is left to them.
 */
export function loosen(schema: z.core.$ZodType, value: unknown, source: Source, path: Path = []): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return loosen(schema.unwrap(), value, source, path);
  }
  if (typeof value === 'string') return loosenText(schema, value, source, path);
  if (Array.isArray(value)) {
    if (!(schema instanceof z.ZodArray)) return value;
    if (value.length > MAX_LIST_LENGTH)
      throw new Refusal('invalid_field', `${nameOf(path)} has far too many items.`);
    return value.map((item, index) => loosen(schema.element, item, source, [...path, index]));
  }
  const objectSchema = schema instanceof z.ZodUnion ? schema.options.at(-1) : schema;
  if (typeof value !== 'object' || value === null || !(objectSchema instanceof z.ZodObject)) return value;
  return loosenEntries(objectSchema, Object.entries(value), source, path);
}

export function loosenEntries(
  schema: z.ZodObject,
  entries: Iterable<[string, unknown]>,
  source: Source,
  path: Path = [],
): Record<string, unknown> {
  const known = Object.keys(schema.shape);
  const lowerKnown = known.map((key) => key.toLowerCase());
  const isStrict = schema.def.catchall instanceof z.ZodNever;
  const loosened: Record<string, unknown> = {};
  for (const [given, value] of entries) {
    const key = known[lowerKnown.indexOf(given.toLowerCase())];
    if (key === undefined) {
      if (!isStrict) continue;
      throw new Refusal(
        `unknown_${source}`,
        `"${excerpt(given)}" is not a ${source} here. Known: ${known.join(', ')}.`,
      );
    }
    if (key in loosened) {
      const code = source === 'field' ? 'repeated_field' : 'invalid_parameter';
      throw new Refusal(code, `${nameOf([...path, key])} is given twice.`);
    }
    loosened[key] = loosen(schema.shape[key], value, source, [...path, key]);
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
