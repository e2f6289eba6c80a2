export interface Rung {
  readonly player: number;
  readonly rating: number;
}

const MAX_BLOCK_LENGTH = 128;

/**
 * At most one rung a player, in order of rating. It is a sorted array cut into short blocks,
 * since a splice costs time in proportion to the array's length.
 */
export class Ladder<T extends Rung> {
  /** No block is empty, unless it is the only one. */
  readonly #blocks: T[][] = [[]];
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** A copy, lowest rating first. */
  rungs(): T[] {
    return ([] as T[]).concat(...this.#blocks);
  }

  add(rung: T): void {
    const { block, blockIndex, index } = this.#locate(rung);
    block.splice(index, 0, rung);
    if (block.length > MAX_BLOCK_LENGTH) {
      const upperHalf = block.splice(MAX_BLOCK_LENGTH / 2);
      this.#blocks.splice(blockIndex + 1, 0, upperHalf);
    }
    this.#size++;
  }

  remove(rung: T): void {
    const { block, blockIndex, index } = this.#locate(rung);
    block.splice(index, 1);
    if (block.length === 0 && this.#blocks.length > 1) this.#blocks.splice(blockIndex, 1);
    this.#size--;
  }

  /** The other players just below and just above `rung`, the closer first. It need not be on the ladder. */
  neighbours(rung: Rung): [closer: T | undefined, farther: T | undefined] {
    const { blockIndex, index } = this.#locate(rung);
    let below = this.#at(blockIndex, index - 1);
    let above = this.#at(blockIndex, index);
    if (below?.player === rung.player) below = this.#at(blockIndex, index - 2);
    if (above?.player === rung.player) above = this.#at(blockIndex, index + 1);
    return gap(rung, below) <= gap(rung, above) ? [below, above] : [above, below];
  }

  /** Where the rung is, or would go. */
  #locate(rung: Rung) {
    const blocks = this.#blocks;
    const blockIndex = bisect(blocks.length - 1, (at) => precedes(blocks[at]?.at(-1), rung));
    const block = blocks[blockIndex] ?? [];
    return { block, blockIndex, index: bisect(block.length, (at) => precedes(block[at], rung)) };
  }

  /** An index past either end of the block runs on into the next one. */
  #at(blockIndex: number, index: number): T | undefined {
    const block = this.#blocks[blockIndex];
    if (!block) return undefined;
    if (index >= block.length) return this.#at(blockIndex + 1, index - block.length);
    if (index >= 0) return block[index];
    const previous = blockIndex > 0 ? this.#blocks[blockIndex - 1] : undefined;
    return previous && this.#at(blockIndex - 1, index + previous.length);
  }
}

export function gap(rung: Rung, other: Rung | undefined): number {
  return other ? Math.abs(rung.rating - other.rating) : Number.POSITIVE_INFINITY;
}

function precedes(rung: Rung | undefined, other: Rung): boolean {
  return rung !== undefined && (rung.rating - other.rating || rung.player - other.player) < 0;
}

/** The first index below `length` that is not before the target, or else `length`. */
function bisect(length: number, isBefore: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
