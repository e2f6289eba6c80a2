export interface Rated {
  readonly player: number;
  readonly rating: number;
}

/** At most one member a player, in order of rating. A lane holds few players back, so an array does. */
export class RatingIndex<T extends Rated> {
  readonly #members: T[] = [];

  get size(): number {
    return this.#members.length;
  }

  /** A copy, lowest rating first. */
  members(): T[] {
    return [...this.#members];
  }

  add(member: T): void {
    this.#members.splice(this.#indexOf(member), 0, member);
  }

  remove(member: T): void {
    this.#members.splice(this.#indexOf(member), 1);
  }

  /** The other players just below and just above `member`, the closer first. It need not be in the index. */
  neighbours(member: Rated): [closer: T | undefined, farther: T | undefined] {
    const index = this.#indexOf(member);
    const below = this.#at(this.#at(index - 1)?.player === member.player ? index - 2 : index - 1);
    const above = this.#at(this.#at(index)?.player === member.player ? index + 1 : index);
    return gap(member, below) <= gap(member, above) ? [below, above] : [above, below];
  }

  /** A negative index would be looked up as a property's name, which is slow. */
  #at(index: number): T | undefined {
    return index < 0 ? undefined : this.#members[index];
  }

  /** Where the member is, or would go. */
  #indexOf({ rating, player }: Rated): number {
    let [low, high] = [0, this.#members.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#members[middle] as T;
      if ((other.rating - rating || other.player - player) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function gap(member: Rated, other: Rated | undefined): number {
  return other ? Math.abs(member.rating - other.rating) : Number.POSITIVE_INFINITY;
}
