const NO_BYTES: Buffer = Buffer.alloc(0);

/**
 * Bytes in at the back and out at the front, in time proportional to their number.
 * A byte is never overwritten, so what `take` returned stays valid.
 */
export class ByteQueue {
  #bytes = NO_BYTES;
  #start = 0;
  #end = 0;

  get length(): number {
    return this.#end - this.#start;
  }

  /** The memory that the queue keeps alive, spent and spare room included. */
  get heldBytes(): number {
    return this.#bytes.length;
  }

  /** An empty queue adopts the chunk, so a request that arrives whole is never copied. */
  push(chunk: Buffer): void {
    if (this.length > 0) {
      this.append(chunk);
      return;
    }
    this.#bytes = chunk;
    this.#start = 0;
    this.#end = chunk.length;
  }

  /** Always copies: a slice would keep the whole of its parent alive. */
  append(chunk: Buffer): void {
    if (this.#end + chunk.length > this.#bytes.length) {
      const grown = Buffer.allocUnsafeSlow(this.length + Math.max(this.length, chunk.length));
      this.#end = this.#bytes.copy(grown, 0, this.#start, this.#end);
      this.#start = 0;
      this.#bytes = grown;
    }
    this.#bytes.set(chunk, this.#end);
    this.#end += chunk.length;
  }

  /** The byte at an index below `length`. */
  at(index: number): number {
    return this.#bytes[this.#start + index] ?? 0;
  }

  /** The first bytes as Latin-1: one character for each. */
  text(count: number): string {
    return this.#bytes.toString('latin1', this.#start, this.#start + count);
  }

  take(count: number): Buffer {
    if (count === 0) return NO_BYTES;
    const taken = this.#bytes.subarray(this.#start, this.#start + count);
    this.skip(count);
    return taken;
  }

  skip(count: number): void {
    this.#start += count;
    if (this.#start < this.#end) return;
    this.#bytes = NO_BYTES;
    this.#start = 0;
    this.#end = 0;
  }
}
