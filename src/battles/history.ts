import type { Database } from '../db/database.js';
import {
  type Battle,
  type BattleFilter,
  findBattles,
  listBattles,
  type StoredBattle,
} from '../db/queries/battles.js';
import { readStoredMoves } from '../db/queries/moves.js';
import type { Pair } from '../games/game.js';
import { mapPair } from '../games/sides.js';
import { batched } from '../lib/batch.js';
import { FairQueue } from '../lib/fair-queue.js';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import type { EntrySources } from './entries.js';

/** Reads finished battles, with their entries as their games know them. */
export class History {
  readonly find: (id: string) => Promise<Battle | undefined>;
  /** A caller who waits here holds no moves in memory yet, so the wait needs no limit. */
  readonly #longBattles = new FairQueue({
    kind: 'long battles',
    atOnce: 2,
    atOnceForKey: 1,
    maxWaiting: 2_000,
    patienceMs: Number.POSITIVE_INFINITY,
  });

  constructor(
    private readonly db: Database,
    private readonly entries: EntrySources,
    metrics: Metrics | undefined,
  ) {
    const findAll = async (ids: string[]) => {
      const found = await this.#loadEntries(await findBattles(db, ids));
      return ids.map((id) => found.find((battle) => battle.id === id));
    };
    this.find = batched(findAll, { kind: 'battle reads', maxSize: 128, metrics });
  }

  /**
   * Calls `work` with a battle and all its moves. Long battles take turns, so that the moves of only two
   * are in memory at once. Each `purpose` has a line of its own, so no flood of requests holds up a tournament.
   */
  withMoves<Found extends Pick<Battle, 'id' | 'reason' | 'moves'>, Result>(
    battle: Found,
    purpose: 'record' | 'turn' | 'result',
    work: (whole: Found & Pick<Battle, 'moves'>) => Result | Promise<Result>,
  ): Result | Promise<Result> {
    if (!isLong(battle)) return work(battle);
    return this.#longBattles.take(purpose, async () => {
      const moves = await readStoredMoves(this.db, battle.id);
      if (moves === undefined)
        throw new Refusal('unknown_battle', `Battle ${battle.id} has just been deleted.`);
      return work({ ...battle, moves });
    });
  }

  /** Newest first. */
  async list(filter: BattleFilter, beforeId: string, limit: number): Promise<Battle[]> {
    return this.#loadEntries(await listBattles(this.db, filter, beforeId, limit));
  }

  async #loadEntries(battles: readonly StoredBattle[]): Promise<Battle[]> {
    const loaded = new Map<StoredBattle, Battle>();
    for (const game of new Set(battles.map((battle) => battle.game))) {
      const own = battles.filter((battle) => battle.game === game);
      const stored = own.flatMap(({ players }) => [players[0].entry, players[1].entry]);
      const values = await this.entries(game).load(this.db.reads, stored, own[0]?.epoch);
      for (const [index, battle] of own.entries())
        loaded.set(battle, withEntries(battle, values.slice(2 * index, 2 * index + 2) as [object, object]));
    }
    return battles.map((battle) => loaded.get(battle) as Battle);
  }
}

/** Whether a battle was read without its moves. */
export function isLong({ reason, moves }: Pick<Battle, 'reason' | 'moves'>): boolean {
  return reason !== undefined && !moves;
}

export function withEntries(battle: StoredBattle, entries: Pair<object>): Battle {
  return {
    ...battle,
    players: mapPair(battle.players, (player, side) => ({ ...player, entry: entries[side] })),
  };
}
