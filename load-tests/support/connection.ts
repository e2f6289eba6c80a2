import { connect, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';

const TIMEOUT_MS = 620_000;
const INBOX = Buffer.alloc(64 * 1024);
const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;

export interface Answer {
  status: number;
  head: string;
  body: string;
}

export interface Call {
  method?: string;
  path: string;
  token?: string;
  /** A Buffer is sent as it is, and anything else as JSON. */
  body?: unknown;
  idempotencyKey?: string;
}

/**
 * One keep-alive connection, one request at a time. The load shares its cores with the server, and a
 * general HTTP client would take more of them than the server does.
 */
export class Connection {
  readonly #url: URL;
  readonly #host: string;
  #socket: Socket | undefined;
  #pending: { resolve(answer: Answer): void; reject(error: Error): void } | undefined;
  #received: Buffer | undefined;

  constructor(url: string) {
    this.#url = new URL(url);
    this.#host = this.#url.host;
  }

  send({ method = 'GET', path, token, body, idempotencyKey }: Call): Promise<Answer> {
    const sent = Buffer.isBuffer(body) ? body : (JSON.stringify(body) ?? '');
    let head = `${method} ${path} HTTP/1.1\r\nHost: ${this.#host}\r\n`;
    if (token) head += `Authorization: Bearer ${token}\r\n`;
    if (idempotencyKey) head += `Idempotency-Key: ${idempotencyKey}\r\n`;
    if (sent.length > 0)
      head += `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(sent)}\r\n`;
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
      this.#socket ??= this.#open();
      this.#socket.write(
        typeof sent === 'string' ? `${head}\r\n${sent}` : Buffer.concat([Buffer.from(`${head}\r\n`), sent]),
      );
    });
  }

  /** The JSON of an answer that must be a success. */
  async json(call: Call) {
    const { status, body } = await this.send(call);
    if (status >= 300) throw new Error(`${call.method ?? 'GET'} ${call.path} gave ${status}: ${body.trim()}`);
    return JSON.parse(body);
  }

  close(): void {
    this.#fail(new Error('closed by the load test'));
  }

  #open(): Socket {
    const host = this.#url.hostname.replace(/^\[|\]$/g, '');
    const isTls = this.#url.protocol === 'https:';
    const port = Number(this.#url.port || (isTls ? 443 : 80));
    // Reading into one buffer spares a stream, and 64 KiB of garbage, for each answer.
    const callback = (length: number) => {
      this.#read(INBOX.subarray(0, length));
      return true;
    };
    const socket = (isTls ? connectTls : connect)({ host, port, onread: { buffer: INBOX, callback } });
    const fail = (error: Error) => this.#socket === socket && this.#fail(error);
    return socket
      .setNoDelay()
      .setTimeout(TIMEOUT_MS, () => fail(new Error('no answer')))
      .on('error', (error: NodeJS.ErrnoException) => fail(new Error(`${error.code} at ${this.#host}`)))
      .on('close', () => fail(new Error('connection closed')));
  }

  #read(chunk: Buffer): void {
    const bytes = this.#received ? Buffer.concat([this.#received, chunk]) : chunk;
    const headEnd = bytes.indexOf('\r\n\r\n');
    const head = bytes.toString('latin1', 0, Math.max(headEnd, 0));
    const length = headEnd < 0 ? Number.POSITIVE_INFINITY : Number(CONTENT_LENGTH.exec(head)?.[1]);
    if (Number.isNaN(length)) return void this.#fail(new Error('an answer without Content-Length'));
    if (bytes.length < headEnd + 4 + length) {
      // A copy, since the next read overwrites the inbox.
      this.#received = Buffer.from(bytes);
      return;
    }

    const pending = this.#pending;
    this.#received = this.#pending = undefined;
    if (head.includes('Connection: close')) this.close();
    pending?.resolve({ status: Number(head.slice(9, 12)), head, body: bytes.toString('utf8', headEnd + 4) });
  }

  #fail(error: Error): void {
    this.#socket?.destroy();
    this.#pending?.reject(error);
    this.#socket = this.#pending = this.#received = undefined;
  }
}

/** Runs `work` on a connection of its own. */
export async function connected<T>(url: string, work: (connection: Connection) => Promise<T>): Promise<T> {
  const connection = new Connection(url);
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}

/** The `code` of an error answer. */
export function codeOf({ status, body }: Answer): string | undefined {
  return status < 400 ? undefined : /"code":"(\w+)"/.exec(body)?.[1];
}
