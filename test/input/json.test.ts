import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/lib/refusal.js';
import { decodeBody, parseJson } from '../../src/server/input/json.js';

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16le = (text) => Buffer.from(text, 'utf16le');
const utf16be = (text) => utf16le(text).swap16();
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

function faultOf(body, contentType) {
  try {
    parseJson(Buffer.from(body), contentType);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

describe('text', () => {
  test.each([
    ['UTF-8 labelled as a form', bytes('ü€🐉'), 'application/x-www-form-urlencoded', 'ü€🐉'],
    ['UTF-8 with a BOM, whatever is declared', bytes('\ufeffü€'), 'a/b; charset=latin1', 'ü€'],
    ['UTF-8 declared as ASCII', bytes('ü€'), 'a/b; charset=us-ascii', 'ü€'],
    ['UTF-16LE with a BOM', utf16le('\ufeffü🐉'), 'a/b; charset=utf-8', 'ü🐉'],
    ['UTF-16BE with a BOM', utf16be('\ufeffü🐉'), undefined, 'ü🐉'],
    ['declared UTF-16, little-endian', utf16le('"€"'), 'a/b; charset=UTF-16', '"€"'],
    ['declared UTF-16, big-endian', utf16be('"€"'), 'a/b; charset=UTF-16', '"€"'],
    ['undeclared Windows-1252', latin1('\xfc\x80\x81\x93\x9f'), undefined, 'ü€\x81“Ÿ'],
    ['Windows-1252 declared as UTF-8', latin1('\xfc\x80'), 'a/b; charset=utf-8', 'ü€'],
    ['declared Latin-1 that would pass as UTF-8', latin1('\xc3\x80'), 'a/b;Charset="ISO-8859-1"', 'Ã€'],
    ['declared Cyrillic', latin1('\xe4\xe0'), 'a/b; charset=windows-1251', 'да'],
  ])('%s', (_, body, contentType, text) => {
    expect(decodeBody(body, contentType)).toBe(text);
  });
});

describe('refused', () => {
  test.each([
    ['nothing', '', 'empty_body'],
    ['only a BOM and space', '\ufeff \r\n', 'empty_body'],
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
    expect(faultOf('{}', 'a/b; charset=klingon')?.code).toBe('unsupported_charset');
  });

  test('bytes that are not in the declared charset', () => {
    expect(faultOf([0x22, 0x82, 0x22], 'a/b; charset=shift_jis')?.code).toBe('bad_text_encoding');
  });
});

test.each([
  nested(32),
  `[${nested(31)},${nested(31)}]`,
  `"\\"${'['.repeat(40)}"`,
  '"\\\\u0000"',
  '"\\ud83d\\uDC09"',
])('%s is accepted', (json) => expect(parseJson(bytes(json))).toEqual(JSON.parse(json)));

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
    expect(parseJson(bytes(json))).toEqual(JSON.parse(json));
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

test('no byte turns into U+FFFD', () => {
  for (let byte = 1; byte < 256; byte++) expect(decodeBody(bytes([0xe2, byte]))).not.toContain('\ufffd');
});
