/** The process that sends a flood. It gets a `Plan`, says when it is connected, and ends with a `Tally`. */
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Stream } from './flood.js';

export interface Plan {
  port: number;
  streams: Stream[];
  seconds: number;
}

/** Answers by status. */
export type Tally = Record<number, number>;

const INBOX = Buffer.alloc(256 * 1024);
const GREETING = Buffer.from('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
const CONTENT_LENGTH = /\r\nContent-Length: (\d+)/;

/** A connection that counts its answers and keeps none, so that it costs less than they do. */
class Sender {
  tally: Tally = {};
  #socket: Socket | undefined;
  #partialHead = '';
  #bodyBytesLeft = 0;
  #answersLeft = 0;
  #done = () => {};

  constructor(private readonly port: number) {}

  /** Resolves after that many answers, or when the connection ends. */
  send(bytes: Buffer, answers: number): Promise<void> {
    this.#socket ??= this.#open();
    this.#socket.write(bytes);
    this.#answersLeft = answers;
    return new Promise((resolve) => {
      this.#done = resolve;
    });
  }

  close(): void {
    this.#socket?.destroy();
  }

  #open(): Socket {
    const callback = (length: number) => {
      this.#read(INBOX.subarray(0, length));
      return true;
    };
    const socket = connect({ port: this.port, host: '127.0.0.1', onread: { buffer: INBOX, callback } });
    // The server may shed a flood's connection. It is opened again.
    return socket
      .on('error', () => {})
      .on('close', () => {
        [this.#socket, this.#partialHead, this.#bodyBytesLeft] = [undefined, '', 0];
        this.#done();
      });
  }

  #read(chunk: Buffer): void {
    const bytes = this.#partialHead
      ? Buffer.concat([Buffer.from(this.#partialHead, 'latin1'), chunk])
      : chunk;
    let start = this.#bodyBytesLeft;
    for (let end = bytes.indexOf('\r\n\r\n', start); end >= 0; end = bytes.indexOf('\r\n\r\n', start)) {
      const head = bytes.toString('latin1', start, end);
      // A body in chunks ends like a head, and only then is its answer whole.
      const status = head.startsWith('HTTP/') && Number(head.slice(9, 12));
      if (status) this.tally[status] = (this.tally[status] ?? 0) + 1;
      if (!head.includes('Transfer-Encoding: chunked')) this.#answersLeft--;
      start = end + 4 + Number(CONTENT_LENGTH.exec(head)?.[1] ?? 0);
    }
    this.#partialHead = bytes.toString('latin1', start);
    this.#bodyBytesLeft = Math.max(0, start - bytes.length);
    if (this.#answersLeft <= 0 && this.#bodyBytesLeft === 0) this.#done();
  }
}

const [{ port, streams, seconds }] = (await once(process, 'message')) as [Plan];
const lanes = streams.flatMap(({ connections, request, pipelined = 1 }) => {
  const bytes = Buffer.from(request.repeat(pipelined));
  return Array.from({ length: connections }, () => ({ sender: new Sender(port), bytes, pipelined }));
});
await Promise.all(lanes.map(({ sender }) => sender.send(GREETING, 1)));
for (const { sender } of lanes) sender.tally = {};
process.send?.('connected');

let isOver = false;
setTimeout(() => {
  isOver = true;
  // A single request gets its answer, so that every battle is counted.
  for (const { sender, pipelined } of lanes) if (pipelined > 1) sender.close();
}, seconds * 1000);

const tally: Tally = {};
await Promise.all(
  lanes.map(async ({ sender, bytes, pipelined }) => {
    while (!isOver) await sender.send(bytes, pipelined);
    sender.close();
    for (const [status, count] of Object.entries(sender.tally)) tally[status] = (tally[status] ?? 0) + count;
  }),
);
process.send?.(tally, () => process.disconnect());
