export interface Link<T> {
  readonly value: T;
  previous: Link<T> | undefined;
  next: Link<T> | undefined;
}

/**
 * A doubly linked list. A `Set` keeps order too, but V8 finds its first element by stepping over
 * every deleted one, so draining it from the front takes quadratic time.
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

  push(value: T): Link<T> {
    const link: Link<T> = { value, previous: this.#tail, next: undefined };
    if (this.#tail) this.#tail.next = link;
    else this.#head = link;
    this.#tail = link;
    this.#size++;
    return link;
  }

  /** The link keeps its `next`, so a loop may remove the value it stands on. */
  remove({ previous, next }: Link<T>): void {
    if (previous) previous.next = next;
    else this.#head = next;
    if (next) next.previous = previous;
    else this.#tail = previous;
    this.#size--;
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let link = this.#head; link; link = link.next) yield link.value;
  }
}
