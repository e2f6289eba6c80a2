import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseInput } from '../../src/lib/json.js';
import { Refusal } from '../../src/lib/refusal.js';
import { decodeText } from '../../src/lib/text.js';

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16le = (text) => Buffer.from(text, 'utf16le');
const utf16be = (text) => utf16le(text).swap16();
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

const read = (body, charset) => parseInput(decodeText(Buffer.from(body), 'The body', charset), 'The body');

function faultOf(body, charset) {
  try {
    read(body, charset);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

describe('text', () => {
  test.each([
    ['UTF-8', bytes('ü€🐉'), undefined, 'ü€🐉'],
    ['UTF-8 with a BOM, whatever is declared', bytes('\ufeffü€'), 'latin1', 'ü€'],
    ['UTF-16LE with a BOM', utf16le('\ufeffü🐉'), 'utf-8', 'ü🐉'],
    ['UTF-16BE with a BOM', utf16be('\ufeffü🐉'), undefined, 'ü🐉'],
    ['declared UTF-16', utf16le('"€"'), 'UTF-16', '"€"'],
    ['declared Latin-1 that would pass as UTF-8', latin1('\xc3\x80'), 'ISO-8859-1', 'Ã€'],
    ['declared Windows-1250', latin1('\xa3ukasz'), 'windows-1250', 'Łukasz'],
  ])('%s', (_, body, charset, text) => {
    expect(decodeText(body, 'The body', charset)).toBe(text);
  });
});

describe('refused', () => {
  test.each([
    ['Windows-1250 that is not declared', latin1('"\xa3ukasz"'), 'bad_text_encoding'],
    ['a key twice', '[{"a":1,"b":{"a":1},"a":2}]', 'repeated_field'],
    ['a whole number past 53 bits', '9007199254740993', 'inexact_number'],
    ['too many decimals', '0.12345678901234567890', 'inexact_number'],
    ['a number too large', '[1e999]', 'inexact_number'],
    ['a number too small', '1e-999', 'inexact_number'],
    ['10,001 values', `[${Array(10_000).fill(0)}]`, 'json_too_deep'],
    ['a raw NUL', '"\0"', 'nul_character'],
    ['UTF-16 with no BOM', utf16le('{}'), 'nul_character'],
    ['an escaped NUL in a key', '[{"\\u0000":1}]', 'nul_character'],
    ['an escaped NUL after a backslash', '"\\\\\\u0000"', 'nul_character'],
    ['a high surrogate', '"\\uD83D!"', 'lone_surrogate'],
    ['a low surrogate in a key', '{"\\udc09":1}', 'lone_surrogate'],
    ['a reversed pair', '"\\udc09\\ud83d"', 'lone_surrogate'],
    ['a lone surrogate in UTF-16', utf16le('\ufeff"\ud83d"'), 'bad_text_encoding'],
    ['half a UTF-16 unit', bytes(utf16le('\ufeff1'), [0x31]), 'bad_text_encoding'],
    ['33 levels', nested(33), 'json_too_deep'],
    ['a megabyte of brackets', '['.repeat(2 ** 20), 'json_too_deep'],
    ['an unclosed megabyte string', `"${'a'.repeat(2 ** 20)}`, 'malformed_json'],
    ['an object without quotes', '{Username:ann, Password:secret}', 'json_quotes_lost'],
    ['ids without quotes', '[845f0dc7-37d0, 99f8f8dc-e25e]', 'json_quotes_lost'],
    ['single quotes that cmd.exe kept', "'{Password:secret}'", 'json_quotes_lost'],
    ['backslashes that PowerShell kept', '{\\"Password\\":\\"secret\\"}', 'json_quotes_lost'],
    ['a form', 'Username=ann&Password=secret', 'malformed_json'],
    ['one bare word', '{"Password":secret}', 'malformed_json'],
    ['a trailing comma', '[1,]', 'malformed_json'],
  ])('%s', (_, body, code) => {
    expect(faultOf(body)).toMatchObject({ code, message: expect.not.stringContaining('secret') });
  });

  test('an unknown charset', () => {
    expect(faultOf('{}', 'klingon')?.code).toBe('unsupported_charset');
  });

  test('bytes that are not in the declared charset', () => {
    expect(faultOf([0x22, 0x82, 0x22], 'shift_jis')?.code).toBe('bad_text_encoding');
  });
});

test.each([
  nested(32),
  `[${nested(31)},${nested(31)}]`,
  `"\\"${'['.repeat(40)}"`,
  '"\\\\u0000"',
  '"\\ud83d\\uDC09"',
  '[9007199254740992, 1e23, 0.10000000000000001, 5.684341886080802e-14, 10.500, -0.0, 0e9, 5E-324]',
])('%s is accepted', (json) => expect(read(json)).toEqual(JSON.parse(json)));

test.each([
  ['{"a": x}', 'from line 1, column 7'],
  ['{\n  "a": 1,\n}', 'from line 3, column 1'],
  ['{"a" 1}', 'from line 1, column 6'],
  ['["a\\x"]', 'from line 1, column 2'],
  ['{} {}', 'from line 1, column 4'],
  ['{"a": [1', 'ends too early, at line 1, column 9'],
])('the mistake in %j is located', (json, place) => {
  expect(faultOf(json)?.message).toContain(place);
});

test('any JSON is read back, and junk behind it is located exactly', () => {
  const property = fc.property(fc.json({ maxDepth: 5 }), (json) => {
    expect(read(json)).toEqual(JSON.parse(json));
    expect(faultOf(`${json}\n?`)?.message).toContain('line 2, column 1');
  });
  fc.assert(property, { seed: 10001 });
});

test('a string is accepted exactly when it has no NUL and no lone surrogate', () => {
  const unit = fc.constantFrom('\ud83d', '\udc09', '\0', '\\', 'u0000', 'ud83d', 'a');
  const property = fc.property(fc.string({ unit, maxLength: 4 }), (text) => {
    expect(faultOf(JSON.stringify(text)) === undefined).toBe(text.isWellFormed() && !text.includes('\0'));
  });
  fc.assert(property, { seed: 10001, numRuns: 1000 });
});

test('whatever JSON.parse refuses is refused with a place', () => {
  const unit = fc.constantFrom(...'{}[]",:\\ \t\n\v\xa0\u2028-+.01eEu/*a', 'true', '"a"');
  const property = fc.property(fc.string({ unit, minLength: 1, maxLength: 6 }), (text) => {
    const fault = faultOf(text);
    if (fault) expect(fault.message).toMatch(/line \d+, column \d+/);
    else expect(read(text)).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 10001, numRuns: 5000 });
});
