export interface Rung {
  readonly player: number;
  readonly rating: number;
}

/** At most one rung a player, in order of rating. A lane holds few players back, so an array does. */
export class Ladder<T extends Rung> {
  readonly #rungs: T[] = [];

  get size(): number {
    return this.#rungs.length;
  }

  /** A copy, lowest rating first. */
  rungs(): T[] {
    return [...this.#rungs];
  }

  add(rung: T): void {
    this.#rungs.splice(this.#indexOf(rung), 0, rung);
  }

  remove(rung: T): void {
    this.#rungs.splice(this.#indexOf(rung), 1);
  }

  /** The other players just below and just above `rung`, the closer first. It need not be on the ladder. */
  neighbours(rung: Rung): [closer: T | undefined, farther: T | undefined] {
    const index = this.#indexOf(rung);
    const below = this.#at(this.#at(index - 1)?.player === rung.player ? index - 2 : index - 1);
    const above = this.#at(this.#at(index)?.player === rung.player ? index + 1 : index);
    return gap(rung, below) <= gap(rung, above) ? [below, above] : [above, below];
  }

  /** A negative index would be looked up as a property's name, which is slow. */
  #at(index: number): T | undefined {
    return index < 0 ? undefined : this.#rungs[index];
  }

  /** Where the rung is, or would go. */
  #indexOf({ rating, player }: Rung): number {
    let [low, high] = [0, this.#rungs.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#rungs[middle] as T;
      if ((other.rating - rating || other.player - player) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function gap(rung: Rung, other: Rung | undefined): number {
  return other ? Math.abs(rung.rating - other.rating) : Number.POSITIVE_INFINITY;
}
