import type { Socket } from 'node:net';
import statuses from 'statuses';
import type { Pieces, Response } from './message.js';

/** Joining a body to its head copies it, which above this costs more than a write of two parts. */
export const MAX_JOINED_BYTES = 16 * 1024;

const UNPRINTABLE = /[^ -~]/;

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
  const { status } = response;
  const body = (response.body ?? '') as string | Buffer;
  const bodyBytes = Buffer.byteLength(body);
  const hasContent = status !== 204 && status !== 304;
  const head = headOf(response, hasContent ? `Content-Length: ${bodyBytes}\r\n` : '', keepAlive);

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

/** For a body in pieces. HTTP/1.0 has no chunks, so there it ends with the connection. */
export function writeHead(socket: Socket, response: Response, keepAlive: boolean, isChunked: boolean): void {
  socket.write(headOf(response, isChunked ? 'Transfer-Encoding: chunked\r\n' : '', keepAlive), 'latin1');
}

/** Asks for each piece once the last has left, and stops if the socket closes. `setWaiting` hears while a piece is unsent. */
export async function writePieces(
  socket: Socket,
  body: Pieces,
  isChunked: boolean,
  setWaiting: (isWaiting: boolean) => void,
): Promise<void> {
  if (!socket.writable) return;
  for await (const piece of body) {
    if (!socket.writable) return;
    if (!isChunked) socket.write(Buffer.from(piece));
    else if (piece.length > 0) writeChunk(socket, piece);
    setWaiting(true);
    await new Promise((flushed) => socket.write('', flushed));
    if (!socket.writable) return;
    setWaiting(false);
  }
  if (socket.writable && isChunked) writeChunk(socket, '');
}

/** An empty chunk ends the body. */
function writeChunk(socket: Socket, piece: string | Buffer): void {
  const bytes = Buffer.from(piece);
  socket.cork();
  socket.write(`${bytes.length.toString(16)}\r\n`, 'latin1');
  socket.write(bytes);
  socket.write('\r\n', 'latin1');
  socket.uncork();
}

let date = { second: 0, text: '' };

function httpDate(): string {
  const second = Math.floor(Date.now() / 1000);
  if (second !== date.second) date = { second, text: new Date(second * 1000).toUTCString() };
  return date.text;
}

function headOf({ status, type, headers }: Response, framing: string, keepAlive: boolean): string {
  let head = `HTTP/1.1 ${status} ${statuses.message[status] ?? ''}\r\nDate: ${httpDate()}\r\nX-Content-Type-Options: nosniff\r\n`;
  if (type !== undefined) head += `Content-Type: ${headerSafe(type)}\r\n`;
  head += framing;
  for (const name in headers) head += `${headerSafe(name)}: ${headerSafe(headers[name] ?? '')}\r\n`;
  return head + (keepAlive ? 'Connection: keep-alive\r\n\r\n' : 'Connection: close\r\n\r\n');
}

/** Percent-encodes all but printable ASCII, so that no value can start a line of its own. */
function headerSafe(text: string): string {
  return UNPRINTABLE.test(text) ? text.toWellFormed().replace(/[^ -~]+/g, encodeURIComponent) : text;
}
