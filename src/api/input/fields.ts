import { z } from 'zod';
import { MAX_PASSWORD_LENGTH } from '../../accounts/rules.js';
import { MAX_SPELLING_LENGTH } from '../../db/queries/players.js';
import { whyUnstorable } from '../../games/plugins/entry.js';
import type { RefusalCode } from '../../lib/refusal.js';
import { MAX_COINS, MAX_WAIT_SECONDS } from '../settings.js';

export const ID_PATTERN = /^[A-Za-z0-9_-]{1,64}$/;
const USERNAME_PATTERN = /^[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}_.-]{0,31}$/u;
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(?:Z|UTC|([+-]\d\d)(?::?(\d\d))?)$/i;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
/** Embeddings, overrides and isolates, which turn the text after them around. */
const REVERSES_TEXT = /[\u202a-\u202e\u2066-\u2069]/;

/** Options for a zod check whose failure has an error code of its own. */
export function failsAs(code: RefusalCode, error: string) {
  return { error, params: { code } };
}

/** Counts characters as people do, not in UTF-16 units, and no further than it must. */
function hasAtMost(characters: number, value: string): boolean {
  if (value.length <= characters) return true;
  let index = 0;
  for (let count = 0; count < characters; count++) index += (value.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return index >= value.length;
}

function text(maxLength: number) {
  return z
    .string('must be a string')
    .refine((value) => hasAtMost(maxLength, value), `must have at most ${maxLength} characters`)
    .meta({ maxLength });
}

function line(maxLength: number) {
  return text(maxLength).refine((value) => !/\p{Cc}/u.test(value), 'must have no control characters');
}

/** Names the character, which its sender cannot see. */
function without(characters: RegExp, what: string) {
  return z.superRefine((value: string, context) => {
    const code = characters.exec(value)?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    if (code) context.addIssue({ code: 'custom', message: `must have no ${what}, and has U+${code}` });
  });
}

export function numberFrom(min: number, max: number) {
  return z.number(`must be a number from ${min} to ${max}`).min(min).max(max);
}

export function wholeNumberFrom(min: number, max: number) {
  return z.int(`must be a whole number from ${min} to ${max}`).min(min).max(max);
}

export function oneOf<const Values extends readonly string[]>(values: Values) {
  return z.enum(values, `must be one of ${values.join(', ')}`);
}

export function listOf<Item extends z.ZodType>(item: Item, length: number, what: string, code: RefusalCode) {
  const rule = `must be a list of exactly ${length} ${what}`;
  return z
    .array(item, rule)
    .refine((items) => items.length === length, failsAs(code, rule))
    .meta({ minItems: length, maxItems: length });
}

export const id = z.string('must be a string of 1 to 64 of A-Z, a-z, 0-9, _ and -').regex(ID_PATTERN);

export const username = z
  .string('must be a string')
  .check(without(INVISIBLE, 'invisible character'))
  .refine(
    (value) => value.length <= MAX_SPELLING_LENGTH && USERNAME_PATTERN.test(value.normalize('NFC')),
    'must have 1 to 32 letters, digits, _, . or -, and start with a letter or digit',
  )
  .describe('1 to 32 letters of any script, digits, `_`, `.` or `-`. Compared without case.');

/** A name to look up. One that could not be registered is simply unknown. */
export const anyUsername = line(256);
export const anotherPlayer = anyUsername.optional().describe('For the admin: whose to show.');
export const password = text(MAX_PASSWORD_LENGTH).min(1, 'must not be empty');
export const name = line(100).check(without(REVERSES_TEXT, 'character that turns text around'));
export const title = name.refine((value) => value.trim() !== '', 'must not be blank');
export const prose = text(2_000).refine(
  (value) => !/[^\P{Cc}\t\r\n]/u.test(value),
  'must have no control characters but tabs and line ends',
);
export const image = text(500_000);
export const coins = wholeNumberFrom(1, MAX_COINS);
export const coinsEitherWay = wholeNumberFrom(-MAX_COINS, MAX_COINS).refine(
  (amount) => amount !== 0,
  'must not be 0',
);
/** A game's entry. `loosen` leaves it as it was sent. */
export const entry = z
  .unknown()
  .superRefine((value, context) => {
    const message = whyUnstorable(value);
    if (message) context.addIssue({ code: 'custom', message, params: { code: 'invalid_entry' } });
  })
  .meta({ id: 'Entry' });
export const wait = (description: string) => numberFrom(0, MAX_WAIT_SECONDS).default(0).describe(description);
export const format = oneOf(['plain', 'json']).optional();
export const yesOrNo = z.boolean('must be true or false');
/** ISO 8601 has several ways to write a time. This gives the one that `Date` is sure to read. */
export function canonicalTime(text: string): string {
  const [, day, minute, second = ':00', hours, minutes = '00'] = TIME.exec(text.trim()) ?? [];
  return `${day}T${minute}${second}${hours ? `${hours}:${minutes}` : 'Z'}`;
}

export const time = z
  .string('must be a string')
  .refine(
    (value) => z.iso.datetime({ offset: true }).safeParse(canonicalTime(value)).success,
    'must be a time with its zone, such as 2030-01-31T19:00:00Z',
  )
  .refine((value) => /^\s*2\d{3}/.test(value), 'must be in the years 2000 to 2999')
  .meta({ format: 'date-time' });
