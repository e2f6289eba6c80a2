import { HttpFault } from './faults.js';
import type { Limits } from './limits.js';
import type { Request } from './message.js';
import { listItems, TOKEN, trimmedSlice } from './syntax.js';

export interface Head extends Omit<Request, 'body' | 'client'> {
  readonly isHttp10: boolean;
}

const REQUEST_LINE = /^([^ \t]+) ([^ \t]+) HTTP\/(1\.\d|[02-9](?:\.\d)?)\r?\n/;
const SCHEME_AND_HOST = /^https?:\/\/[^/?]+\/?/i;
const NOT_ASCII = /[\x80-\xff]/g;

/** Looking a name up is quicker than checking it and making it lower case. */
const USUAL_NAMES = new Map(
  ['Accept', 'Authorization', 'Connection', 'Content-Length', 'Content-Type', 'Host', 'User-Agent'].map(
    (name) => [name, name.toLowerCase()],
  ),
);

/** Parses a whole head, given as Latin-1, whose only control bytes are tabs and line ends. */
export function parseHead(text: string, limits: Limits): Head {
  const { 0: line, 1: method = '', 2: rawTarget = '', 3: version = '' } = REQUEST_LINE.exec(text) ?? [];
  if (line === undefined || !TOKEN.test(method)) {
    throw new HttpFault(
      'bad_request_line',
      'A request starts with three words, as in "GET /cards HTTP/1.1". Write a space in the target as %20.',
    );
  }
  if (version[0] !== '1') {
    throw new HttpFault('unsupported_http_version', 'This server speaks HTTP/1.1 and HTTP/1.0.');
  }
  if (rawTarget.length > limits.targetBytes) throw targetTooLong(limits);

  // Curl sends such bytes as they are. Escaped, they are read like those of any other client.
  const target = originForm(method, rawTarget).replace(
    NOT_ASCII,
    (byte) => `%${byte.charCodeAt(0).toString(16)}`,
  );
  const mark = target.indexOf('?');
  return {
    method,
    path: mark < 0 ? target : target.slice(0, mark),
    query: mark < 0 ? '' : target.slice(mark + 1),
    headers: parseHeaders(text, line.length, limits),
    isHttp10: version === '1.0',
  };
}

/** Blames a head that outgrew its limit on the target or on the headers. */
export function oversizedHead(textSoFar: string, limits: Limits): HttpFault {
  const target = /^[^ \n]* ([^ \n]*)/.exec(textSoFar)?.[1] ?? '';
  if (target.length > limits.targetBytes) return targetTooLong(limits);
  return new HttpFault('head_too_large', `The request line and headers exceed ${limits.headBytes} bytes.`);
}

export function wantsKeepAlive({ headers, isHttp10 }: Head): boolean {
  const connection = headers.get('connection');
  if (connection === undefined) return !isHttp10;
  if (connection === 'keep-alive') return true;
  const options = listItems(connection);
  return !options.includes('close') && (!isHttp10 || options.includes('keep-alive'));
}

function originForm(method: string, target: string): string {
  if (target[0] === '/' || (target === '*' && method === 'OPTIONS')) return target;
  if (SCHEME_AND_HOST.test(target)) return target.replace(SCHEME_AND_HOST, '/');
  throw new HttpFault('bad_target', 'The target must be a path that starts with "/", or an http URL.');
}

function parseHeaders(text: string, start: number, limits: Limits): Map<string, string> {
  const headers = new Map<string, string>();
  // No header fits in the last two bytes: they belong to the blank line.
  for (let number = 1; start < text.length - 2; number++) {
    if (number > limits.headerCount) {
      throw new HttpFault('too_many_headers', `A request may have ${limits.headerCount} headers at most.`);
    }
    const end = text.indexOf('\n', start);
    const colon = text.indexOf(':', start);
    const rawName = colon < 0 ? '' : text.slice(start, colon);
    const name = USUAL_NAMES.get(rawName) ?? checkedName(rawName, number);
    const value = trimmedSlice(text, colon + 1, end);
    const earlier = headers.get(name);
    const standsAlone = earlier === undefined || (name === 'content-length' && earlier === value);
    headers.set(name, standsAlone ? value : `${earlier}, ${value}`);
    start = end + 1;
  }
  return headers;
}

function checkedName(rawName: string, number: number): string {
  if (TOKEN.test(rawName)) return rawName.toLowerCase();
  throw new HttpFault(
    'bad_header',
    `Header ${number} must read "Name: value" on one line, with no space before or after the name.`,
  );
}

function targetTooLong(limits: Limits): HttpFault {
  return new HttpFault('target_too_long', `The path and query exceed ${limits.targetBytes} bytes.`);
}
