export interface Link<T> {
  readonly value: T;
  readonly atMs: number;
  previous: Link<T> | undefined;
  next: Link<T> | undefined;
}

/**
 * A doubly linked list in order of time. A `Set` keeps order too, but V8 finds its first element by
 * stepping over every deleted one, so draining it from the front takes quadratic time. And the tables that a busy `Set`
 * has outgrown keep its former members alive until a full collection.
 */
export class LinkedList<T> {
  #head: Link<T> | undefined;
  #tail: Link<T> | undefined;
  #size = 0;

  get size(): number {
    return this.#size;
  }

  get first(): T | undefined {
    return this.#head?.value;
  }

  /** A loop may remove the value that it has just been given. */
  *[Symbol.iterator](): Generator<T> {
    for (let link = this.#head; link; ) {
      const { value, next } = link;
      yield value;
      link = next;
    }
  }

  /** Behind every value of the same time or earlier. Most belong at one end, so it looks from both. */
  insert(value: T, atMs: number): Link<T> {
    let previous = this.#tail;
    for (let early = this.#head; previous && previous.atMs > atMs; early = early?.next) {
      previous = early && early.atMs > atMs ? early.previous : previous.previous;
    }
    const link: Link<T> = { value, atMs, previous, next: previous ? previous.next : this.#head };
    if (previous) previous.next = link;
    else this.#head = link;
    if (link.next) link.next.previous = link;
    else this.#tail = link;
    this.#size++;
    return link;
  }

  remove(link: Link<T>): void {
    const { previous, next } = link;
    // Until a full collection, one old link would keep alive every link that came after it, with its value.
    link.previous = link.next = undefined;
    if (previous) previous.next = next;
    else this.#head = next;
    if (next) next.previous = previous;
    else this.#tail = previous;
    this.#size--;
  }
}
