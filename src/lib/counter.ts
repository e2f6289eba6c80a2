/** Counts by key, and forgets a key that falls to zero. */
export class Counter<Key> {
  readonly #counts = new Map<Key, number>();

  /** How many keys have a count. */
  get size(): number {
    return this.#counts.size;
  }

  of(key: Key): number {
    return this.#counts.get(key) ?? 0;
  }

  add(key: Key, amount: number): void {
    const count = this.of(key) + amount;
    if (count === 0) this.#counts.delete(key);
    else this.#counts.set(key, count);
  }
}
