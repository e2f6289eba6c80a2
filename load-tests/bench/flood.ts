import type { Connection } from '../support/connection.js';
import { nameOf } from './fill.js';

/** Connections that all send the same request, again and again. */
export interface Stream {
  connections: number;
  request: string;
  /** How many go out before any answer is awaited. 1 unless given. */
  pipelined?: number;
}

export interface Flood {
  /** The answer that shows the flood to reach what it aims at. Refusals may come beside it. */
  status: number;
  /** Puts in the store what the flood needs, and says what to send. */
  prepare(connection: Connection): Stream[] | Promise<Stream[]>;
}

export const tokenOf = (id: number) => `${nameOf(id)}-mtcgToken`;

export function request(line: string, { token = '', headers = '', body = '' } = {}): string {
  const authorization = token && `Authorization: Bearer ${token}\r\n`;
  const length = body && `Content-Length: ${Buffer.byteLength(body)}\r\n`;
  return `${line} HTTP/1.1\r\nHost: localhost\r\n${authorization}${length}${headers}\r\n${body}`;
}

export function repeating(status: number, connections: number, text: string, pipelined = 1): Flood {
  return { status, prepare: () => [{ connections, request: text, pipelined }] };
}
