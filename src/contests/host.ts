import type { EntrySources } from '../battles/entries.js';
import type { History } from '../battles/history.js';
import type { Database } from '../db/database.js';
import type { StoredEntry } from '../db/queries/entries.js';
import type { Rules } from '../games/game-list.js';
import { packageFile } from '../lib/package-file.js';
import type { BattlePool } from '../workers/pool.js';
import { readEntrants, type StoredEntrant } from './queries/entries.js';
import type { Tournament } from './queries/tournaments.js';

const SLICE = 128;
export const TASKS = packageFile('dist/contests/running/tasks.js');

/** The parts of a server that a tournament needs. */
export interface Host {
  db: Database;
  pool: BattlePool;
  entries: EntrySources;
  history: History;
}

export function gameRulesOf({ game, rulesVersion, ladderVersion, plugins }: Tournament): Rules {
  return { game, rulesVersion: rulesVersion ?? ladderVersion ?? 0, plugins: plugins ?? [] };
}

/** If not, a match that fails on this server says nothing of its entries. */
export function canPlay(pool: BattlePool, tournament: Tournament): boolean {
  return pool.fault === undefined && pool.isUp(gameRulesOf(tournament));
}

/** In order of contender, each with the entry as its game plays it. */
export async function loadEntrants(
  { db, entries }: Host,
  { rowId, game }: Tournament,
  contenders: readonly number[],
) {
  const rows = await readEntrants(db, rowId, contenders);
  const values = await entries(game).load(db, rows);
  return rows.map(
    ({ contender, player, elo, name, ...stored }, index): Entrant => ({
      contender,
      player,
      elo,
      name,
      stored,
      entry: values[index] as object,
    }),
  );
}

export interface Entrant extends Omit<StoredEntrant, keyof StoredEntry> {
  entry: object;
  stored: StoredEntry;
}

/** All of them, in statements that hold up nobody. */
export async function* entrantsInSlices(host: Host, tournament: Tournament): AsyncGenerator<Entrant[]> {
  for (let first = 0; first < tournament.players; first += SLICE)
    yield loadEntrants(
      host,
      tournament,
      Array.from({ length: SLICE }, (_, index) => first + index),
    );
}
