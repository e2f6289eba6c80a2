import { TextDecoder } from 'node:util';
import { Refusal } from '../../lib/refusal.js';
import { decodeText, decodeWindows1252 } from '../http/text.js';
import { position, syntaxErrorIndex, tooDeepIndex, unfitEscapeIndex } from './json-scan.js';

const MAX_DEPTH = 32;
const CHARSET = /;\s*charset\s*=\s*["']?([^\s"';,]+)/i;
/** Clients claim these whatever they send. */
const DEFAULT_CHARSET = /^(?:utf-?8|(?:us-)?ascii)$/;

/** The body as text. A byte order mark decides, then a declared charset, then the bytes themselves. */
export function decodeBody(bytes: Buffer, contentType = ''): string {
  const text = decode(bytes, CHARSET.exec(contentType)?.[1]?.toLowerCase());
  const nul = text.indexOf('\0');
  if (nul < 0) return text;
  throw new Refusal(
    'nul_character',
    `The body has a NUL at ${position(text, nul)}. If it is UTF-16, start it with a byte order mark.`,
  );
}

/**
 * Reads a body as JSON, whatever media type it claims. Every string in the result is fit to store.
 * A refusal may give a position, but never quotes the body, which may hold a password.
 */
export function parseJson(bytes: Buffer, contentType?: string): unknown {
  const text = decodeBody(bytes, contentType);
  if (text.trim() === '') throw new Refusal('empty_body', 'This request needs a JSON body, and has none.');
  checkDepth(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw syntaxFault(text);
  }
  checkEscapes(text);
  return value;
}

/** Takes any depth and any escape. Gives `undefined` for what is no JSON at all. */
export function parseLeniently(bytes: Buffer, contentType?: string): unknown {
  try {
    return JSON.parse(decodeBody(bytes, contentType));
  } catch {
    return undefined;
  }
}

function decode(bytes: Buffer, charset: string | undefined): string {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return decodeText(bytes.subarray(3));
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decodeAs('utf-16le', bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decodeAs('utf-16be', bytes);
  if (charset === undefined || DEFAULT_CHARSET.test(charset)) return decodeText(bytes);
  // JSON starts with an ASCII character, which gives the byte order away.
  return decodeAs(charset === 'utf-16' && bytes[0] === 0 ? 'utf-16be' : charset, bytes);
}

function decodeAs(charset: string, bytes: Buffer): string {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(charset, { fatal: true });
  } catch {
    throw new Refusal('unsupported_charset', 'The charset in Content-Type is unknown here. Send UTF-8.');
  }
  if (decoder.encoding === 'windows-1252') return decodeWindows1252(bytes);
  try {
    return decoder.decode(bytes);
  } catch {
    throw new Refusal('bad_text_encoding', `The body claims to be ${decoder.encoding}, but is not.`);
  }
}

function checkDepth(text: string): void {
  const index = tooDeepIndex(text, MAX_DEPTH);
  if (index < 0) return;
  throw new Refusal('json_too_deep', `The JSON nests over ${MAX_DEPTH} deep at ${position(text, index)}.`);
}

/** Decoding lets no NUL or lone surrogate through, so only an escape can bring one in. */
function checkEscapes(json: string): void {
  const index = unfitEscapeIndex(json);
  if (index < 0) return;
  throw json.startsWith('\\u0000', index)
    ? new Refusal('nul_character', `The body has an escaped NUL at ${position(json, index)}.`)
    : new Refusal('lone_surrogate', `The body has half a surrogate pair at ${position(json, index)}.`);
}

function syntaxFault(text: string): Refusal {
  const index = syntaxErrorIndex(text);
  const hasBareWords = /^\s*[[{]/.test(text) && !/["']/.test(text) && /^[\p{L}\d_-]/u.test(text.slice(index));
  const keptShellQuoting = /^(?:\s*'|[[{\s]*\\)/.test(text);
  if (hasBareWords || keptShellQuoting) {
    return new Refusal(
      'json_quotes_lost',
      `The JSON's double quotes are missing or mangled at ${position(text, index)}. Each key, id and text needs ` +
        'them, as in ["goblin-1", "ork-1"]. If you wrote them, a shell has changed them, as those of Windows do. ' +
        'In cmd.exe, wrap the body in double quotes and put a backslash before each one inside. ' +
        'A file works in any shell: curl -d "@body.json".',
    );
  }
  const problem = index === text.length ? 'ends too early, at' : 'is not valid JSON from';
  return new Refusal('malformed_json', `The body ${problem} ${position(text, index)}.${hintAt(text, index)}`);
}

/** Names the habits of other notations that people bring to JSON. */
function hintAt(text: string, index: number): string {
  const rest = text.slice(index);
  if (/^[\]}]/.test(rest) && text.slice(0, index).trimEnd().endsWith(','))
    return ' Remove the comma before it.';
  if (/^(?:\/[/*]|#)/.test(rest)) return ' JSON has no comments.';
  if (/^['“”„‘’]/.test(rest)) return ' Strings take plain double quotes.';
  if (/^(?:NaN|-?Infinity)/.test(rest)) return ' JSON has finite numbers only.';
  if (rest.startsWith('```')) return ' Remove the code fence around it.';
  return '';
}
