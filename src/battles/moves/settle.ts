import type { Database } from '../../db/database.js';
import { lockTournaments } from '../../db/queries/due.js';
import { type Ended, fileResults, lockStandings, readEnded } from '../../db/queries/endings.js';
import type { StandingKey } from '../../db/queries/standings.js';
import type { Standing } from '../../games/ratings.js';
import { mapPair } from '../../games/sides.js';
import { batched } from '../../lib/batch.js';
import type { Monitor } from '../../lib/monitor.js';
import { listingAt, rateInOrder, standingIdOf } from '../finish.js';

/** Gives a function that rates and files a battle that has ended. Any server may call it, and any number of times. */
export function settler(
  db: Database,
  { log, metrics }: Monitor,
  onDue: () => void,
): (id: string) => Promise<unknown> {
  async function settleAll(ids: string[]): Promise<unknown[]> {
    const { ended, isAnyDue } = await settle(db, ids);
    if (isAnyDue) onDue();
    for (const { id, game, reason } of ended) {
      metrics?.battle(game, reason === 'void' ? 'void' : 'committed');
      log.info({ battle: id, reason }, 'played');
    }
    return ids;
  }
  return batched(settleAll, { kind: 'endings', maxSize: 256, keyOf: (id) => id, metrics });
}

async function settle(db: Database, ids: readonly string[]): Promise<{ ended: Ended[]; isAnyDue: boolean }> {
  const found = await readEnded(db, ids, { lock: false });
  if (found.length === 0) return { ended: [], isAnyDue: false };
  return db.transaction(async (sql) => {
    // The standings come first and the tournaments next, as they do for a ban.
    const locked = await lockStandings(sql, found.filter(({ isRated }) => isRated).flatMap(keysOf));
    const standings = new Map(locked.map((standing) => [standingIdOf(standing), standing]));
    await lockTournaments(
      sql,
      found.flatMap(({ tournament }) => tournament ?? []),
    );
    const ended = await readEnded(
      sql,
      found.map(({ id }) => id),
      { lock: true },
    );
    const changed = new Set<Standing & StandingKey>();
    const results = ended.map((battle) => {
      if (!battle.isRated) return { id: battle.id, elos: undefined };
      const seats = mapPair(
        keysOf(battle),
        (key) => standings.get(standingIdOf(key)) as Standing & StandingKey,
      );
      const { after, atMs } = rateInOrder(seats, battle.winner, db.clock.nowMs());
      const elos = [seats[0].elo, after[0].elo, seats[1].elo, after[1].elo];
      // In place, since a player's next battle of this batch starts from there.
      mapPair(seats, (standing, seat) => changed.add(Object.assign(standing, after[seat])));
      return { id: battle.id, listedAs: listingAt(battle.id, atMs), elos };
    });
    return { ended, isAnyDue: await fileResults(sql, results, [...changed]) };
  });
}

function keysOf({ players, game }: Ended) {
  return mapPair(players, (player) => ({ player, game }));
}
