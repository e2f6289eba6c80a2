import { ByteQueue } from './byte-queue.js';
import { ChunkedBody } from './chunked-body.js';
import { HttpFault } from './faults.js';
import { type Head, oversizedHead, parseHead } from './head.js';
import { bodyTooLarge } from './head-checks.js';
import type { Limits } from './limits.js';
import { CR, DELETE, LF, SPACE, TAB } from './syntax.js';

/** Roughly what a map entry and its two strings cost on top of their text. */
const HEADER_OVERHEAD_BYTES = 128;

/**
 * Cuts a stream of bytes into heads and bodies, looking at each byte once however the stream was cut.
 * After an `HttpFault` it has lost its place and must be dropped.
 */
export class RequestReader {
  /** The head whose body is being read. */
  head: Head | undefined;
  /** Set by its connection while this input is left alone: in the backlog, or until its large body is admitted. */
  awaits: 'backlog' | 'admission' | undefined;
  readonly #input = new ByteQueue();
  #scannedBytes = 0;
  #parsedHeadBytes = 0;
  #body: number | ChunkedBody = 0;

  constructor(private readonly limits: Limits) {}

  get unreadBytes(): number {
    return this.#input.length;
  }

  get heldBytes(): number {
    const decodedBytes = typeof this.#body === 'number' ? 0 : this.#body.heldBytes;
    return this.#input.heldBytes + this.#parsedHeadBytes + decodedBytes;
  }

  /** Whether going on may take more than reading one small request does. */
  get isCostly(): boolean {
    const { promptBytes } = this.limits;
    if (this.heldBytes <= promptBytes) return false;
    if (this.head || this.#input.length <= promptBytes) return true;
    // What follows a short head is measured when it is reached.
    return this.#input.at(0) <= SPACE || !this.#input.text(promptBytes).includes('\r\n\r\n');
  }

  /** Whether `readBody` would get further without new input. */
  get wasInterrupted(): boolean {
    return typeof this.#body !== 'number' && this.#body.wasInterrupted;
  }

  get isEmpty(): boolean {
    return this.head === undefined && this.#input.length === 0;
  }

  push(chunk: Buffer): void {
    this.#input.push(chunk);
  }

  readHead(): Head | undefined {
    this.#skipBlankLines();
    const headBytes = this.#findHeadEnd();
    if (headBytes === undefined) return undefined;
    this.head = parseHead(this.#input.text(headBytes), this.limits);
    this.#input.skip(headBytes);
    this.#scannedBytes = 0;
    this.#parsedHeadBytes = headBytes + this.head.headers.size * HEADER_OVERHEAD_BYTES;
    return this.head;
  }

  /** Call it once for each head, before `readBody`. */
  expectBody(length: number | 'chunked', maxBytes: number): void {
    if (length !== 'chunked' && length > maxBytes) throw bodyTooLarge(maxBytes);
    this.#body = length === 'chunked' ? new ChunkedBody(this.limits, maxBytes) : length;
  }

  /** Returns the body of `head` once it is whole, and moves on to the next request. */
  readBody(): Buffer | undefined {
    const body = typeof this.#body === 'number' ? this.#takeAll(this.#body) : this.#body.read(this.#input);
    if (body === undefined) return undefined;
    this.head = undefined;
    this.#parsedHeadBytes = 0;
    this.#body = 0;
    return body;
  }

  #takeAll(count: number): Buffer | undefined {
    return this.#input.length < count ? undefined : this.#input.take(count);
  }

  #skipBlankLines(): void {
    const input = this.#input;
    while (input.length > 0) {
      if (input.at(0) === LF) input.skip(1);
      else if (input.length > 1 && input.at(0) === CR && input.at(1) === LF) input.skip(2);
      else return;
    }
  }

  /** Refuses control bytes on the way, so that a TLS handshake is answered at once and not by the timeout. */
  #findHeadEnd(): number | undefined {
    const input = this.#input;
    const end = Math.min(input.length, this.limits.headBytes);
    let index = this.#scannedBytes;
    for (; index < end; index++) {
      const byte = input.at(index);
      if ((byte >= SPACE && byte !== DELETE) || byte === TAB) continue;
      if (byte === LF) {
        if (input.at(input.at(index - 1) === CR ? index - 2 : index - 1) === LF) return index + 1;
      } else if (byte === CR && index + 1 === end) {
        break;
      } else if (byte !== CR || input.at(index + 1) !== LF) {
        const detail = `Byte ${index + 1} of the request is a control byte. This port speaks plain HTTP, not TLS.`;
        throw new HttpFault('control_byte_in_head', detail);
      }
    }
    if (end === this.limits.headBytes) throw oversizedHead(input.text(end), this.limits);
    this.#scannedBytes = index;
    return undefined;
  }
}
