import { ByteQueue } from './byte-queue.js';
import { HttpFault } from './faults.js';
import { bodyTooLarge } from './head-checks.js';
import type { Limits } from './limits.js';
import { CR, LF, TOKEN } from './syntax.js';

// Unlike the head, these lines must end in CRLF: a proxy that read a bare LF otherwise could be fooled.
const SIZE_LINE = /^([\da-f]+)[ \t]*(?:;[\t -~\x80-\xff]*)?\r\n$/i;
const TRAILER_LINE = /^([^:]*):[\t -~\x80-\xff]*\r\n$/;

/** Eight digits and CRLF. Whatever a line has beyond that counts as extras. */
const PLAIN_LINE_BYTES = 10;

/** A size line, its data and its end are a step each. */
const STEPS_AT_ONCE = 1024;

/** Decodes one chunked body as it arrives. Extensions and trailers are checked, bounded and dropped. */
export class ChunkedBody {
  /** The last `read` stopped to let others run, and not for want of input. */
  wasInterrupted = false;
  readonly #body = new ByteQueue();
  #expects: 'size' | 'data' | 'data-end' | 'trailer' | 'nothing' = 'size';
  #missingBytes = 0;
  #scannedBytes = 0;
  #extraBytes = 0;

  constructor(
    private readonly limits: Limits,
    private readonly maxBytes: number,
  ) {}

  get heldBytes(): number {
    return this.#body.heldBytes;
  }

  /** Consumes some of the input, and returns the body once it is whole. */
  read(input: ByteQueue): Buffer | undefined {
    for (let steps = 0; this.#expects !== 'nothing'; steps++) {
      this.wasInterrupted = steps === STEPS_AT_ONCE;
      if (this.wasInterrupted || !this.#step(input)) return undefined;
    }
    return this.#body.take(this.#body.length);
  }

  #step(input: ByteQueue): boolean {
    if (this.#expects === 'data') return this.#readData(input);
    if (this.#expects === 'data-end') return this.#readDataEnd(input);
    const line = this.#takeLine(input);
    if (line === undefined) return false;
    if (this.#expects === 'size') this.#startChunk(line);
    else this.#dropTrailer(line);
    return true;
  }

  #startChunk(line: string): void {
    const digits = SIZE_LINE.exec(line)?.[1];
    if (digits === undefined) {
      throw new HttpFault('bad_chunk', 'A chunk must start with its size in hexadecimal, then CRLF.');
    }
    this.#extraBytes += Math.max(0, line.length - PLAIN_LINE_BYTES);
    this.#missingBytes = Number.parseInt(digits, 16);
    if (this.#body.length + this.#missingBytes > this.maxBytes) throw bodyTooLarge(this.maxBytes);
    this.#expects = this.#missingBytes > 0 ? 'data' : 'trailer';
  }

  #readData(input: ByteQueue): boolean {
    const data = input.take(Math.min(input.length, this.#missingBytes));
    this.#body.append(data);
    this.#missingBytes -= data.length;
    if (this.#missingBytes > 0) return false;
    this.#expects = 'data-end';
    return true;
  }

  #readDataEnd(input: ByteQueue): boolean {
    if (input.length < 2) return false;
    if (input.at(0) !== CR || input.at(1) !== LF) {
      throw new HttpFault('bad_chunk', 'A chunk must end in CRLF, right after the bytes that it announced.');
    }
    input.skip(2);
    this.#expects = 'size';
    return true;
  }

  #dropTrailer(line: string): void {
    if (line === '\r\n') this.#expects = 'nothing';
    else if (TOKEN.test(TRAILER_LINE.exec(line)?.[1] ?? '')) this.#extraBytes += line.length;
    else
      throw new HttpFault(
        'bad_chunk',
        'Only "Name: value" lines and an empty one may follow the last chunk.',
      );
  }

  #takeLine(input: ByteQueue): string | undefined {
    const allowedBytes = PLAIN_LINE_BYTES + this.limits.headBytes - this.#extraBytes;
    while (this.#scannedBytes < input.length) {
      if (this.#scannedBytes >= allowedBytes) {
        const detail = `Chunk extensions and trailers exceed ${this.limits.headBytes} bytes.`;
        throw new HttpFault('chunk_extras_too_large', detail);
      }
      if (input.at(this.#scannedBytes++) !== LF) continue;
      const line = input.text(this.#scannedBytes);
      input.skip(line.length);
      this.#scannedBytes = 0;
      return line;
    }
    return undefined;
  }
}
