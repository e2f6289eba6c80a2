import fc from 'fast-check';
import { z } from 'zod';

const AWKWARD_TEXTS = [
  '',
  ' ',
  '\0',
  '\\',
  '"',
  "'; --",
  '{a,b}',
  'NULL',
  '%',
  '$1',
  '__proto__',
  'constructor',
  'İß',
  '🐉',
  'x'.repeat(300),
];
const AWKWARD_NUMBERS = [0, -0, 1, -1, 0.1, 5e-324, 1e-310, 999, 1e6, 2 ** 31, 2 ** 53, 1e308];
const CURSORS = [
  '0',
  '9'.repeat(15),
  '999999999_999999999',
  '-999999999.9_0',
  '0.000000000000000000000001_1',
  '0'.repeat(32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
];
const BAD_ESCAPES = ['%', '%f', '%ff%fe', '%00', '%c0%80', '%ed%a0%80', '%2f', '%7B%7D'];

const numbers = fc.constantFrom(...AWKWARD_NUMBERS);
const texts = fc.oneof(fc.constantFrom(...AWKWARD_TEXTS), fc.string({ unit: 'grapheme' }));
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 14 }, { arbitrary: rare, weight: 1 });

/** Values close enough to a JSON schema that many get past the checks and reach the store. */
function near(schema, words) {
  return mostly(
    fitting(schema, words),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), texts, numbers, fc.constant('\ud800')),
  );
}

function fitting(schema, words) {
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((option) => fitting(option, words)));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  switch (schema.type) {
    case 'object': {
      const fields = Object.entries(schema.properties).map(([key, field]) => [key, near(field, words)]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
    }
    case 'array':
      return fc.array(fitting(schema.items, words), {
        minLength: schema.minItems,
        maxLength: schema.maxItems,
      });
    case 'number':
    case 'integer':
      return fc.constantFrom(
        ...AWKWARD_NUMBERS.filter((value) => value >= schema.minimum && value <= schema.maximum),
      );
    case 'boolean':
      return fc.boolean();
    case 'null':
      return fc.constant(null);
    default:
      return schema.pattern ? words : fc.oneof(words, fc.string({ minLength: 1, unit: 'grapheme' }));
  }
}

const escaped = (value) =>
  encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed());
const schemaOf = (declared) => z.toJSONSchema(declared, { io: 'input' });

function queriesOf(route, words) {
  if (!route.query) return fc.constant('');
  const given = fitting(schemaOf(route.query), fc.oneof(words, fc.constantFrom(...CURSORS)));
  return fc
    .tuple(given, mostly(fc.constant(''), fc.constantFrom(...BAD_ESCAPES)))
    .map(([parameters, tail]) => {
      // A battle request that waited would hold up the run.
      const pairs = Object.entries({ ...parameters, ...('wait' in route.query.shape && { wait: 0 }) });
      return `?${pairs.map(([key, value]) => `${key}=${escaped(value)}`).join('&')}${tail}`;
    });
}

/** Requests to a route, made from its declaration. `known` are names and ids that exist. */
export function requestsTo(route, known) {
  const words = fc.oneof(fc.constantFrom(...known), fc.stringMatching(/^[a-z0-9]{1,12}$/));
  const part = fc.oneof(words, words, texts.map(escaped), fc.constantFrom(...BAD_ESCAPES, ...CURSORS));
  const json = route.body && near(schemaOf(route.body), words).map((value) => JSON.stringify(value));
  return fc.record({
    target: fc
      .tuple(part, queriesOf(route, words))
      .map(([value, query]) => route.path.replace(/\{\w+\}/, () => value) + query),
    body: json
      ? mostly(
          json,
          fc.uint8Array().map((bytes) => Buffer.from(bytes)),
        )
      : fc.constant(undefined),
  });
}
