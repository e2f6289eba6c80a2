import type { Socket } from 'node:net';
import type { Response } from './message.js';

const REASONS: Record<number, string> = {
  200: 'OK',
  201: 'Created',
  204: 'No Content',
  301: 'Moved Permanently',
  302: 'Found',
  304: 'Not Modified',
  308: 'Permanent Redirect',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  408: 'Request Timeout',
  409: 'Conflict',
  413: 'Content Too Large',
  414: 'URI Too Long',
  415: 'Unsupported Media Type',
  417: 'Expectation Failed',
  422: 'Unprocessable Content',
  429: 'Too Many Requests',
  431: 'Request Header Fields Too Large',
  500: 'Internal Server Error',
  501: 'Not Implemented',
  503: 'Service Unavailable',
  505: 'HTTP Version Not Supported',
};

/** Joining a body to its head copies it, which above this costs more than a write of two parts. */
const MAX_JOINED_BYTES = 16 * 1024;

const UNPRINTABLE = /[^ -~]/;

/** For each status, the lines that stay the same while the second and the type do. */
const openings = new Map<number, { type: string | undefined; lines: string }>();
let openingsSecond = 0;
let date = '';

export function writeContinue(socket: Socket): void {
  socket.write('HTTP/1.1 100 Continue\r\n\r\n', 'latin1');
}

/** Hands the whole answer to the kernel in one call. */
export function writeResponse(
  socket: Socket,
  response: Response,
  keepAlive: boolean,
  headOnly: boolean,
): void {
  const { status, type, headers, body = '' } = response;
  const bodyBytes = Buffer.byteLength(body);
  const hasContent = status !== 204 && status !== 304;

  let head = opening(status, type);
  if (hasContent) head += `Content-Length: ${bodyBytes}\r\n`;
  for (const name in headers) head += `${headerSafe(name)}: ${headerSafe(headers[name] ?? '')}\r\n`;
  head += keepAlive ? 'Connection: keep-alive\r\n\r\n' : 'Connection: close\r\n\r\n';

  // ASCII is the same in both, and Latin-1 is a plain copy.
  const encoding = bodyBytes === body.length ? 'latin1' : 'utf8';
  if (headOnly || !hasContent) {
    socket.write(head, 'latin1');
  } else if (typeof body === 'string' && bodyBytes < MAX_JOINED_BYTES) {
    socket.write(head + body, encoding);
  } else {
    socket.cork();
    socket.write(head, 'latin1');
    socket.write(body, encoding);
    socket.uncork();
  }
}

function opening(status: number, type: string | undefined): string {
  const second = Math.floor(Date.now() / 1000);
  if (second !== openingsSecond) {
    openings.clear();
    openingsSecond = second;
    date = new Date(second * 1000).toUTCString();
  }
  const last = openings.get(status);
  if (last && last.type === type) return last.lines;
  const lines = [
    `HTTP/1.1 ${status} ${REASONS[status] ?? ''}`,
    `Date: ${date}`,
    'X-Content-Type-Options: nosniff',
    type === undefined ? '' : `Content-Type: ${headerSafe(type)}\r\n`,
  ].join('\r\n');
  openings.set(status, { type, lines });
  return lines;
}

/** Percent-encodes all but printable ASCII, so that no value can start a line of its own. */
function headerSafe(text: string): string {
  return UNPRINTABLE.test(text) ? text.toWellFormed().replace(/[^ -~]+/g, encodeURIComponent) : text;
}
