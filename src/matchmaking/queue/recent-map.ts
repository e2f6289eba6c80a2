import { type Link, LinkedList } from './linked-list.js';

interface Slot<K, V> {
  readonly key: K;
  readonly value: V;
  /** Unset once the key is no longer recent. */
  recency: Link<Slot<K, V>> | undefined;
}

/**
 * A map of collections, each kept for as long as it holds something or its key was entered recently.
 * The queue has one of lanes, and each lane has one of players.
 */
export class RecentMap<K, V extends { readonly size: number }> {
  readonly #slots = new Map<K, Slot<K, V>>();
  readonly #recent = new LinkedList<Slot<K, V>>();

  constructor(private readonly create: () => V) {}

  get recentCount(): number {
    return this.#recent.size;
  }

  get(key: K): V | undefined {
    return this.#slots.get(key)?.value;
  }

  forEach(visit: (value: V) => void): void {
    for (const slot of this.#slots.values()) visit(slot.value);
  }

  /** Makes the key recent and returns its collection, a new one if it has none. */
  enter(key: K, nowMs: number): V {
    let slot = this.#slots.get(key);
    if (!slot) {
      slot = { key, value: this.create(), recency: undefined };
      this.#slots.set(key, slot);
    }
    if (slot.recency) this.#recent.remove(slot.recency);
    slot.recency = this.#recent.insert(slot, nowMs);
    return slot.value;
  }

  /** Keys last entered before the cutoff stop being recent. */
  expire(cutoffMs: number): void {
    for (let slot = this.#recent.first; slot?.recency; slot = this.#recent.first) {
      if (slot.recency.atMs >= cutoffMs) return;
      this.#recent.remove(slot.recency);
      slot.recency = undefined;
      this.release(slot.key);
    }
  }

  /** Drops the key if nothing keeps it. Call it after emptying a collection. */
  release(key: K): void {
    const slot = this.#slots.get(key);
    if (slot?.value.size === 0 && !slot.recency) this.#slots.delete(key);
  }
}
