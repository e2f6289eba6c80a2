/** Finds places in JSON text. Each scan is one pass that builds nothing, since a body may have a million tokens. */

const codeOf = (char: string) => char.charCodeAt(0);
const QUOTE = codeOf('"');
const BACKSLASH = codeOf('\\');
const COMMA = codeOf(',');
const COLON = codeOf(':');
const LIST_START = codeOf('[');
const LIST_END = codeOf(']');
const OBJECT_START = codeOf('{');
const OBJECT_END = codeOf('}');
const LINE_FEED = codeOf('\n');
const SPACE = codeOf(' ');
const LETTER_U = codeOf('u');

const SPACES = /[ \t\r\n]*/y;
const STRING = /"[ !#-[\]-\uffff]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[ !#-[\]-\uffff]*)*"/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const SURROGATE_PAIR = /\\ud[89ab]..\\ud[c-f]../iy;
const NUL_OR_SURROGATE = /\\u(?:0000|d[89a-f])/iy;

/** The first bracket that opens a level past `maxDepth`, or -1. */
export function tooDeepIndex(text: string, maxDepth: number): number {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) inString = !inString;
    else if (inString) index += code === BACKSLASH ? 1 : 0;
    else if (code === LIST_END || code === OBJECT_END) depth--;
    else if ((code === LIST_START || code === OBJECT_START) && ++depth > maxDepth) return index;
  }
  return -1;
}

/** In valid JSON, the first escape of a NUL or of half a surrogate pair, or -1. */
export function unfitEscapeIndex(json: string): number {
  if (!json.includes('\\u')) return -1;
  for (let index = 0; index < json.length; index++) {
    if (json.charCodeAt(index) !== BACKSLASH) continue;
    if (json.charCodeAt(index + 1) !== LETTER_U || !matchesAt(NUL_OR_SURROGATE, json, index)) index++;
    else if (matchesAt(SURROGATE_PAIR, json, index)) index = SURROGATE_PAIR.lastIndex - 1;
    else return index;
  }
  return -1;
}

/** Where the first token that does not fit starts. `JSON.parse` often quotes the text and gives no position. */
export function syntaxErrorIndex(text: string): number {
  let index = 0;
  const moveTo = (next: number): true => {
    index = text.charCodeAt(next) <= SPACE && matchesAt(SPACES, text, next) ? SPACES.lastIndex : next;
    return true;
  };
  const mark = (code: number): boolean => text.charCodeAt(index) === code && moveTo(index + 1);
  const token = (pattern: RegExp): boolean => matchesAt(pattern, text, index) && moveTo(pattern.lastIndex);
  const listOf = (item: () => boolean, end: number): boolean => {
    if (mark(end)) return true;
    do {
      if (!item()) return false;
    } while (mark(COMMA));
    return mark(end);
  };
  const member = (): boolean => token(STRING) && mark(COLON) && value();
  const value = (): boolean => {
    if (mark(LIST_START)) return listOf(value, LIST_END);
    if (mark(OBJECT_START)) return listOf(member, OBJECT_END);
    return token(text.charCodeAt(index) === QUOTE ? STRING : LITERAL);
  };
  moveTo(0);
  value();
  return index;
}

/** Such as `line 2, column 7`. */
export function position(text: string, index: number): string {
  let line = 1;
  let lineStart = 0;
  for (let at = 0; at < index; at++) {
    if (text.charCodeAt(at) !== LINE_FEED) continue;
    line++;
    lineStart = at + 1;
  }
  return `line ${line}, column ${index - lineStart + 1}`;
}

function matchesAt(sticky: RegExp, text: string, index: number): boolean {
  sticky.lastIndex = index;
  return sticky.test(text);
}
