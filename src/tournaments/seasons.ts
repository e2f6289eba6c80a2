// A tournament takes the entries of an earlier one, its source. Each function is called in a transaction.
import type { Sql } from '../db/backends/backend.js';
import { deleteEntry, enteredEntries, enteredPlayers } from '../db/queries/tournament-entries.js';
import { readLines } from '../db/queries/tournament-lines.js';
import {
  copyEntries,
  holdEntrants,
  holdSource,
  readStayers,
  type Stayer,
  setPlaces,
} from '../db/queries/tournament-sources.js';
import { findTournaments, saveTournament, type Tournament } from '../db/queries/tournaments.js';
import { excerpt, Refusal } from '../lib/refusal.js';
import type { Host } from './host.js';
import { standsAsLadder, takeOff, withPluginsOf } from './ladder/table.js';
import { locked } from './lifecycle.js';
import { limitPassedBy } from './limits.js';

export interface Source extends Tournament {
  /** Whether its entries can be taken now. */
  isOver: boolean;
}

const find = async (sql: Sql, id: string) => (await findTournaments(sql, [id.toLowerCase()]))[0];

/** Takes the locks that come before its heir's: players first, and then tournaments from the earliest. */
export async function lockSource(sql: Sql, id: string): Promise<Source> {
  const source = await find(sql, id);
  if (!source)
    throw new Refusal('invalid_field', `From names no tournament: none has the id ${excerpt(id)}.`);
  const isOver = source.status === 'finished' || source.status === 'cancelled';
  if (isOver) await holdEntrants(sql, source.rowId);
  await holdSource(sql, (isOver && source.awaitsSource && source.source) || source.id);
  return { ...source, isOver };
}

/** Does nothing unless the source is over. Call it before any lock is taken. */
export async function inheritIfDue(sql: Sql, host: Host, id: string): Promise<void> {
  const { source: sourceId, isSourceOver } = (await find(sql, id)) ?? {};
  if (!sourceId || !isSourceOver) return;
  const source = await lockSource(sql, sourceId);
  const heir = await locked(sql, id);
  if (heir.isSourceOver && heir.source === source.id && heir.status !== 'cancelled')
    await saveTournament(sql, await inherit(sql, host, heir, source));
}

/** The best come first, for as long as there is room. The caller saves the result. */
export async function inherit(sql: Sql, host: Host, heir: Tournament, source: Source): Promise<Tournament> {
  const best = (await stayersInOrder(sql, source, heir)).slice(0, heir.top ?? undefined);
  const players =
    heir.players - (heir.top === null || source.awaitsSource ? 0 : await dropOutsiders(sql, heir, best));
  const newcomers = best
    .filter(({ isEntered }) => !isEntered)
    .filter((_, index) => !limitPassedBy(players + index + 1, heir));
  const playersOf = (stayers: Stayer[]) => stayers.map(({ player }) => player);
  await copyEntries(sql, source.rowId, heir, playersOf(newcomers));
  if (heir.top !== null) await setPlaces(sql, heir.rowId, playersOf(best));
  const next = {
    ...heir,
    players: players + newcomers.length,
    // A season that was cancelled before its own source ended is passed over, so the chain holds.
    awaitsSource: source.awaitsSource,
    source: source.awaitsSource ? source.source : source.id,
  };
  return heir.isLadder ? withPluginsOf(sql, host, next, await enteredEntries(sql, heir.rowId)) : next;
}

/** Those who entered in advance, and are not among the best. Returns how many they were. */
async function dropOutsiders(sql: Sql, heir: Tournament, best: readonly Stayer[]): Promise<number> {
  const qualified = new Set(best.map(({ player }) => player));
  const outsiders = (await enteredPlayers(sql, heir.rowId)).filter((player) => !qualified.has(player));
  for (const player of outsiders) {
    if (heir.isLadder) await takeOff(sql, heir, player);
    await deleteEntry(sql, heir.rowId, player);
  }
  return outsiders.length;
}

/** As in its table, and then those who are in none. */
async function stayersInOrder(sql: Sql, source: Tournament, heir: Tournament): Promise<Stayer[]> {
  const { lines = [] } = await readLines(sql, source.rowId);
  const places = new Map<number | null, number>(lines.map(({ seed }, place) => [seed, place]));
  const placeOf = ({ player, seed }: Stayer) =>
    places.get(standsAsLadder(source) ? player : seed) ?? lines.length;
  return (await readStayers(sql, source.rowId, heir)).sort((one, other) => placeOf(one) - placeOf(other));
}
