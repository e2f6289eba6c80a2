import type { Sql } from '../../db/backends/backend.js';
import type { Battle } from '../../db/queries/battles.js';
import { type BattleToStore, insertBattles } from '../../db/queries/results.js';
import { type EarlyBattle, placeEarlyBattles } from '../../db/queries/tournament-battles.js';
import { addFaults, type PlayersFault } from '../../db/queries/tournament-faults.js';
import type { Tournament } from '../../db/queries/tournaments.js';
import { mapPair } from '../../games/sides.js';
import type { Bout, Match } from '../formats/match.js';
import { type Entrant, type Host, rulesOf } from '../host.js';

/** A battle whose moves have more characters is stored at once, since a step can have thousands. */
const MOST_KEPT_CHARACTERS = 4_096;
const BATTLES_A_STATEMENT = 1_024;

/** What playing matches with moves leaves to be stored, besides their scores. */
export interface Harvest {
  battles: BattleToStore[];
  early: EarlyBattle[];
  faults: PlayersFault[];
}

export const emptyHarvest = (): Harvest => ({ battles: [], early: [], faults: [] });

export async function addToHarvest(
  { host, harvest }: Stage,
  { number }: Match,
  ended: BattleToStore,
): Promise<void> {
  const { id, moves = '' } = ended.battle;
  if (moves.length <= MOST_KEPT_CHARACTERS) return void harvest.battles.push(ended);
  await insertBattles(host.db, [{ ...ended, isEarly: true }]);
  harvest.early.push({ id, match: number });
}

/** With the tournament locked. */
export async function storeHarvest(
  sql: Sql,
  { rowId, clock }: Tournament,
  { battles, early, faults }: Harvest,
): Promise<void> {
  for (let first = 0; first < battles.length; first += BATTLES_A_STATEMENT)
    await insertBattles(sql, battles.slice(first, first + BATTLES_A_STATEMENT));
  if (clock) await placeEarlyBattles(sql, rowId, early);
  await addFaults(sql, rowId, faults);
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
