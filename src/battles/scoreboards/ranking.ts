import { OrderedSet, type OrderedSetIterator } from '@js-sdsl/ordered-set';
import type { PlayerStanding } from '../../db/queries/scoreboard.js';
import { DAY_MS, POINTS_PER_GLICKO_UNIT, PROVEN_DEVIATION, type Standing } from '../../games/ratings.js';

/** Whom a ranking lists, and in which order. */
export interface RankingKind {
  by: 'elo' | 'rating';
  /** Leaves out those whose rating is provisional. */
  proven?: boolean | undefined;
}

/** A place in the order of a ranking, whether or not a player is there. */
export interface BoardPosition {
  score: number;
  playerId: number;
}

/** A page starts just below a position, or has one in its middle. Without either it starts at the top. */
export type PageStart = { below: BoardPosition } | { around: BoardPosition } | undefined;

export interface RankedStanding extends BoardPosition {
  rank: number;
  standing: Standing;
}

interface RankingPage {
  rows: RankedStanding[];
  /** The positions below which the neighbouring pages start, if there are such pages. */
  next: BoardPosition | undefined;
  previous: BoardPosition | 'top' | undefined;
}

type Place = OrderedSetIterator<PlayerStanding>;

/** Standings from the best, and of equal ones the newer player first. A rank costs the same however far down it is. */
export class Ranking {
  readonly #by: RankingKind['by'];
  readonly #members: OrderedSet<PlayerStanding>;
  /** In a ranking of the proven: the same members, by when time away makes them provisional. */
  readonly #lapsing: OrderedSet<PlayerStanding> | undefined;

  constructor({ by, proven }: RankingKind) {
    this.#by = by;
    this.#members = new OrderedSet<PlayerStanding>(
      [],
      (a, b) => b[by] - a[by] || b.playerId - a.playerId,
      true,
    );
    if (proven)
      this.#lapsing = new OrderedSet<PlayerStanding>(
        [],
        (a, b) => provenUntilMs(a) - provenUntilMs(b) || a.playerId - b.playerId,
      );
  }

  add(standing: PlayerStanding): void {
    if (this.#lapsing && provenUntilMs(standing) <= Date.now()) return;
    this.#members.insert(standing);
    this.#lapsing?.insert(standing);
  }

  remove(standing: PlayerStanding): void {
    this.#members.eraseElementByKey(standing);
    this.#lapsing?.eraseElementByKey(standing);
  }

  /** The members whose ratings have become provisional, for the caller to remove. */
  *lapsed(): Generator<PlayerStanding> {
    for (let first = this.#lapsing?.front(); first; first = this.#lapsing?.front()) {
      if (provenUntilMs(first) > Date.now()) return;
      yield first;
    }
  }

  page(start: PageStart, limit: number): RankingPage {
    const place = this.#firstOf(start, limit);
    const ahead = this.#countAhead(place);
    const previous = ahead > limit ? this.#positionOf(back(place.copy(), limit + 1).pointer) : 'top';
    const rows: RankedStanding[] = [];
    for (; rows.length < limit && place.isAccessible(); place.next()) {
      const { score, playerId } = this.#positionOf(place.pointer);
      const above = rows.at(-1);
      // The first score of a page may be shared with rows of the page before.
      const rank = !above
        ? this.#rankOf(score)
        : above.score === score
          ? above.rank
          : ahead + rows.length + 1;
      rows.push({ score, playerId, rank, standing: place.pointer });
    }
    return {
      rows,
      next: place.isAccessible() ? rows.at(-1) : undefined,
      previous: ahead > 0 ? previous : undefined,
    };
  }

  #firstOf(start: PageStart, limit: number): Place {
    if (!start) return this.#members.begin();
    if ('below' in start) return this.#members.upperBound(keyAt(start.below));
    const middle = this.#members.lowerBound(keyAt(start.around));
    return back(middle, Math.min(Math.floor(limit / 2), this.#countAhead(middle)));
  }

  #rankOf(score: number): number {
    return this.#members.lowerBound(keyAt({ score, playerId: Number.POSITIVE_INFINITY })).index + 1;
  }

  /** The library gives the end the index of the last member. */
  #countAhead(place: Place): number {
    return place.isAccessible() ? place.index : this.#members.size();
  }

  #positionOf(standing: PlayerStanding): BoardPosition {
    return { score: standing[this.#by], playerId: standing.playerId };
  }
}

/** As much of a standing as the order looks at. */
function keyAt({ score, playerId }: BoardPosition): PlayerStanding {
  return { elo: score, rating: score, playerId } as PlayerStanding;
}

function back(place: Place, steps: number): Place {
  for (let step = 0; step < steps; step++) place.pre();
  return place;
}

/** When `deviationAt` first calls the rating provisional. */
function provenUntilMs({ deviation, volatility, playedAtMs }: Standing): number {
  if (deviation >= PROVEN_DEVIATION) return 0;
  if (playedAtMs === null) return Number.MAX_VALUE;
  const days = (PROVEN_DEVIATION ** 2 - deviation ** 2) / (volatility * POINTS_PER_GLICKO_UNIT) ** 2;
  return playedAtMs + Math.ceil(days) * DAY_MS;
}
