import { MAX_MEMORY_BYTES } from './limits.js';

/** Node's types leave this to those of the DOM. */
declare const WebAssembly: {
  Memory: new (pages: {
    initial: number;
    maximum: number;
  }) => { readonly buffer: ArrayBuffer; grow(pages: number): number };
};

const PAGE_BYTES = 64 * 1024;
/** The least that the engine's build accepts. A page that is never written takes up no room. */
const FIRST_BYTES = 16 * 1024 * 1024;
const BLANK_PAGE = Buffer.alloc(PAGE_BYTES);
const FULL = new RangeError('The memory is full.');

/** All that an engine knows is in here, so to put these bytes back is to undo a battle. */
export class Memory extends WebAssembly.Memory {
  /** Whether the engine has asked for more than there is. A bot cannot catch this, as it can the error. */
  isExhausted = false;
  #saved: { readonly page: Buffer; readonly contents: Buffer }[] = [];

  constructor() {
    super({ initial: FIRST_BYTES / PAGE_BYTES, maximum: MAX_MEMORY_BYTES / PAGE_BYTES });
  }

  /** Grows in one step. In several, the engine would ask for more than it needs, and a refusal would prove nothing. */
  override grow(pages: number): number {
    const room = (MAX_MEMORY_BYTES - this.buffer.byteLength) / PAGE_BYTES;
    if (pages <= room) return super.grow(room);
    this.isExhausted = true;
    throw FULL;
  }

  /** Memory cannot shrink. */
  get canBeRestored(): boolean {
    return this.buffer.byteLength === FIRST_BYTES && !this.isExhausted;
  }

  save(): void {
    this.#saved = Array.from({ length: FIRST_BYTES / PAGE_BYTES }, (_, index) => {
      const page = Buffer.from(this.buffer, index * PAGE_BYTES, PAGE_BYTES);
      return { page, contents: page.equals(BLANK_PAGE) ? BLANK_PAGE : Buffer.from(page) };
    });
  }

  restore(): void {
    for (const { page, contents } of this.#saved) if (!page.equals(contents)) page.set(contents);
  }
}
