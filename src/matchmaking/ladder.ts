export interface Rung {
  readonly player: number;
  readonly rating: number;
}

/** At most one rung a player, in order of rating. */
export class Ladder<T extends Rung> {
  readonly #rungs: T[] = [];

  get size(): number {
    return this.#rungs.length;
  }

  players(): number[] {
    return this.#rungs.map((rung) => rung.player);
  }

  add(rung: T): void {
    this.#rungs.splice(this.#indexFor(rung), 0, rung);
  }

  remove(rung: T): void {
    this.#rungs.splice(this.#indexFor(rung), 1);
  }

  /** The other players just below and just above `rung`, the closer one first. It need not be on the ladder. */
  neighbours(rung: Rung): [closer: T | undefined, farther: T | undefined] {
    const index = this.#indexFor(rung);
    const below = this.#otherThan(rung.player, index - 1, -1);
    const above = this.#otherThan(rung.player, index, 1);
    return gap(rung, below) <= gap(rung, above) ? [below, above] : [above, below];
  }

  #otherThan(player: number, index: number, step: number): T | undefined {
    const rung = this.#rungs[index];
    return rung?.player === player ? this.#rungs[index + step] : rung;
  }

  #indexFor({ rating, player }: Rung): number {
    let low = 0;
    let high = this.#rungs.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const rung = this.#rungs[middle];
      if (rung && (rung.rating - rating || rung.player - player) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function gap(rung: Rung, other: Rung | undefined): number {
  return other ? Math.abs(rung.rating - other.rating) : Number.POSITIVE_INFINITY;
}
