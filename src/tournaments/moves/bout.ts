import type { Sql } from '../../db/backends/backend.js';
import type { Battle } from '../../db/queries/battles.js';
import { type BattleToStore, insertBattles } from '../../db/queries/results.js';
import { addFaults, type PlayersFault } from '../../db/queries/tournament-faults.js';
import type { Tournament } from '../../db/queries/tournaments.js';
import { mapPair } from '../../games/sides.js';
import type { Bout, Match } from '../formats/match.js';
import { type Entrant, type Host, rulesOf } from '../host.js';

/** What playing matches with moves leaves to be stored, besides their scores. */
export interface Harvest {
  battles: BattleToStore[];
  faults: PlayersFault[];
}

/** With the tournament locked. */
export async function storeHarvest(
  sql: Sql,
  tournament: number,
  { battles, faults }: Harvest,
): Promise<void> {
  if (battles.length > 0) await insertBattles(sql, battles);
  await addFaults(sql, tournament, faults);
}

/** What all the matches of a step have in common. */
export interface Stage {
  host: Host;
  tournament: Tournament;
  /** By a match's `first` or `second`. */
  entrantOf(seed: number): Entrant;
  harvest: Harvest;
}

/** A match's next battle, before any move. `begun` is its place among the match's. */
export function battleOf(
  { host, tournament, entrantOf }: Stage,
  match: Match,
  bout: Bout,
  begun: number,
): BattleToStore {
  const seats = mapPair(bout.seats, entrantOf);
  const playedAtMs = host.db.clock.nowMs();
  const battle: Battle = {
    ...rulesOf(tournament),
    id: host.db.clock.newId(playedAtMs),
    playedAtMs,
    seed: bout.seed,
    isRated: false,
    checksum: 0,
    winner: null,
    reason: 'running',
    players: mapPair(seats, ({ player, name, entry, elo }) => ({
      id: player,
      name,
      entry,
      eloBefore: elo,
      eloAfter: elo,
    })),
    place: { tournament: tournament.rowId, match: match.number, bout: begun },
  };
  return { battle, entries: mapPair(seats, ({ stored }) => stored) };
}
