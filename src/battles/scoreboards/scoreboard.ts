import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Sql } from '../../db/backends/backend.js';
import {
  type Bookmark,
  type PlayerStanding,
  readChangedStandings,
  readStandingsAfter,
} from '../../db/queries/scoreboard.js';
import { batched } from '../../lib/batch.js';
import { Ranking, type RankingKind } from './ranking.js';

/** Few enough that the main thread, and the embedded store's one connection, are free again after a few milliseconds. */
const SLICE = 1_000;

/** One game's listed standings in memory, with each ranking of them that somebody has read. */
export class Scoreboard {
  readonly #standings = new Map<number, PlayerStanding>();
  readonly #rankings = new Map<string, Ranking>();
  #bookmark: Bookmark | undefined;
  /** While the standings are being loaded: the id of the last player so far. */
  #loadedUpTo: number | undefined;

  /** Runs work on the board, one piece at a time, after a catch-up that began later than the call. */
  readonly #whenCurrent = batched(
    async (works: (() => unknown)[]) => {
      await this.#catchUp();
      const results = [];
      for (const work of works) results.push(await work());
      return results;
    },
    { kind: 'scoreboard reads', maxSize: 64, metrics: undefined },
  );

  constructor(
    private readonly sql: Sql,
    private readonly game: string,
  ) {}

  get size(): number {
    return this.#standings.size;
  }

  /** Calls `look` with a ranking that has every change which was committed before this call. */
  read<Result>(
    kind: RankingKind,
    look: (ranking: Ranking, standings: ReadonlyMap<number, PlayerStanding>) => Result,
  ): Promise<Result> {
    return this.#whenCurrent(async () =>
      look(await this.#rankingOf(kind), this.#standings),
    ) as Promise<Result>;
  }

  async refresh(): Promise<void> {
    await this.#whenCurrent(() => {});
  }

  /** Follows the log between the slices of a load too, since a long load could outlast the log. */
  async #catchUp(): Promise<void> {
    for (;;) {
      const { changed, ...bookmark } = await readChangedStandings(this.sql, this.game, this.#bookmark);
      if (changed) await inSlices(changed, (standing) => this.#put(standing));
      else this.#startOver();
      this.#bookmark = bookmark;
      if (this.#loadedUpTo === undefined) return;
      const slice = await readStandingsAfter(this.sql, this.game, this.#loadedUpTo, SLICE);
      for (const standing of slice) this.#put(standing);
      this.#loadedUpTo = slice[SLICE - 1]?.playerId;
    }
  }

  #startOver(): void {
    this.#standings.clear();
    this.#rankings.clear();
    this.#loadedUpTo = 0;
  }

  #put(standing: PlayerStanding): void {
    const old = this.#standings.get(standing.playerId);
    for (const ranking of this.#rankings.values()) {
      if (old) ranking.remove(old);
      if (standing.listed) ranking.add(standing);
    }
    if (standing.listed) this.#standings.set(standing.playerId, standing);
    else this.#standings.delete(standing.playerId);
  }

  async #rankingOf(kind: RankingKind): Promise<Ranking> {
    const name = kind.proven ? `proven ${kind.by}` : kind.by;
    const known = this.#rankings.get(name);
    const ranking = known ?? new Ranking(kind);
    if (!known) await inSlices(this.#standings.values(), (standing) => ranking.add(standing));
    this.#rankings.set(name, ranking);
    await inSlices(ranking.lapsed(), (standing) => ranking.remove(standing));
    return ranking;
  }
}

async function inSlices<Item>(items: Iterable<Item>, handle: (item: Item) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    handle(item);
    if (++count % SLICE === 0) await letOthersRun();
  }
}
