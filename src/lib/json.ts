import jsonc, { type JSONVisitor } from 'jsonc-parser';
import { excerpt, Refusal, type RefusalCode } from './refusal.js';

const MAX_DEPTH = 32;
/** Far more than any request needs. A megabyte of short keys would hold the main thread for a tenth of a second. */
const MAX_VALUES = 10_000;

/**
 * Reads JSON. A refusal gives line and column, and never quotes the text, which may hold a password.
 * V8's own message would. `subject` names the text, as in `The body`.
 */
export function parseJson(text: string, subject: string, checks: JSONVisitor = {}): unknown {
  const onError: JSONVisitor['onError'] = (_error, offset, _length, line, column) => {
    throw syntaxFault(text, subject, offset, placeOf(line, column));
  };
  jsonc.visit(text, { ...checks, onError }, { disallowComments: true });
  return JSON.parse(text);
}

/** As `parseJson`, for what a player sends: all that is read can be stored, and nothing is lost on the way. */
export function parseInput(text: string, subject: string): unknown {
  /** The keys so far of each open object or list. */
  const levels: Set<string>[] = [];
  let values = 0;
  function refuse(code: RefusalCode, what: string, line: number, column: number): never {
    throw new Refusal(code, `${subject} ${what} at ${placeOf(line, column)}.`);
  }
  function checkText(value: string, line: number, column: number): void {
    if (value.includes('\0')) refuse('nul_character', 'has an escaped NUL', line, column);
    if (!value.isWellFormed()) refuse('lone_surrogate', 'has half a surrogate pair', line, column);
  }
  function count(line: number, column: number): void {
    if (++values > MAX_VALUES) refuse('json_too_deep', `has over ${MAX_VALUES} values`, line, column);
  }
  function open(_offset: number, _length: number, line: number, column: number): undefined {
    count(line, column);
    if (levels.push(new Set()) > MAX_DEPTH)
      refuse('json_too_deep', `nests over ${MAX_DEPTH} deep`, line, column);
  }
  const close = () => void levels.pop();
  return parseJson(text, subject, {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty(key, _offset, _length, line, column) {
      checkText(key, line, column);
      if (levels.at(-1)?.has(key)) refuse('repeated_field', `gives "${excerpt(key)}" twice`, line, column);
      levels.at(-1)?.add(key);
    },
    onLiteralValue(value, offset, length, line, column) {
      count(line, column);
      if (typeof value === 'string') checkText(value, line, column);
      if (typeof value === 'number' && !isKeptExactly(value, text.slice(offset, offset + length)))
        refuse('inexact_number', 'has a number that 64 bits cannot keep (send it as a string)', line, column);
    },
  });
}

/** Whether the number prints with the digits that were sent, either in its shortest form or to their precision. */
function isKeptExactly(value: number, written: string): boolean {
  const digitsOf = (number: string) => /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ''))?.[0] ?? '';
  const digits = digitsOf(written);
  if (digits === digitsOf(String(value))) return true;
  return digits.length <= 100 && digits === digitsOf(value.toPrecision(digits.length));
}

function placeOf(line: number, column: number): string {
  return `line ${line + 1}, column ${column + 1}`;
}

function syntaxFault(text: string, subject: string, offset: number, place: string): Refusal {
  const rest = text.slice(offset);
  if (text.includes('\0'))
    return new Refusal(
      'nul_character',
      `${subject} has a NUL. If it is UTF-16, start it with a byte order mark.`,
    );
  const hasBareWords = /^\s*[[{]/.test(text) && !/["']/.test(text) && /^[\p{L}\d_-]/u.test(rest);
  const keptShellQuoting = /^(?:\s*'|[[{\s]*\\)/.test(text);
  if (hasBareWords || keptShellQuoting) {
    return new Refusal(
      'json_quotes_lost',
      `The JSON's double quotes are missing or mangled at ${place}. Each key, id and text needs ` +
        'them, as in ["goblin-1", "ork-1"]. If you wrote them, a shell has changed them, as those of Windows do. ' +
        'In cmd.exe, wrap the body in double quotes and put a backslash before each one inside. ' +
        'A file works in any shell: curl -d "@body.json".',
    );
  }
  const problem = rest === '' ? 'ends too early, at' : 'is not valid JSON from';
  return new Refusal(
    'malformed_json',
    `${subject} ${problem} ${place}.${hintFor(text.slice(0, offset), rest)}`,
  );
}

/** Names the habits of other notations that people bring to JSON. */
function hintFor(before: string, rest: string): string {
  if (/^[\]}]/.test(rest) && before.trimEnd().endsWith(',')) return ' Remove the comma before it.';
  if (/^(?:\/[/*]|#)/.test(rest)) return ' JSON has no comments.';
  if (/^['“”„‘’]/.test(rest)) return ' Strings take plain double quotes.';
  if (/^(?:NaN|-?Infinity)/.test(rest)) return ' JSON has finite numbers only.';
  if (rest.startsWith('```')) return ' Remove the code fence around it.';
  if (before === '' && /^\w+=/.test(rest)) return ' Write {"key": "value"}, not key=value.';
  return '';
}
