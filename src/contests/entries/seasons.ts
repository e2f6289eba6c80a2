// A tournament takes the entries of an earlier one, its source. Each function is called in a transaction.
import type { Sql } from '../../db/backends/backend.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import type { Host } from '../host.js';
import { deleteEntry, enteredEntries, enteredPlayers } from '../queries/entries.js';
import { readLines } from '../queries/lines.js';
import {
  copyEntries,
  holdEntrants,
  holdSource,
  readStayers,
  type Stayer,
  setPlaces,
} from '../queries/seasons.js';
import { inheritAsOldest } from '../queries/submissions.js';
import { findTournaments, saveTournament, type Tournament } from '../queries/tournaments.js';
import { limitPassedBy } from '../rules/limits.js';
import { takeOff, withPluginsOf } from '../running/ladder-table.js';
import { locked } from '../running/stages.js';
import { withChosenBot } from './submissions.js';

export interface Predecessor extends Tournament {
  /** Whether its entries can be taken now. */
  isOver: boolean;
}

const find = async (sql: Sql, id: string) => (await findTournaments(sql, [id.toLowerCase()]))[0];

/** Takes the locks that come before its season's: players first, and then tournaments from the earliest. */
export async function lockSource(sql: Sql, id: string): Promise<Predecessor> {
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
  const season = await locked(sql, id);
  if (season.isSourceOver && season.source === source.id && season.status !== 'cancelled')
    await saveTournament(sql, await inherit(sql, host, season, source));
}

/** The best come first, for as long as there is room. The caller saves the result. */
export async function inherit(
  sql: Sql,
  host: Host,
  season: Tournament,
  source: Predecessor,
): Promise<Tournament> {
  const stayers = await stayersInOrder(sql, source, season);
  const best = stayers.slice(0, season.top ?? undefined);
  const players =
    season.players -
    (season.top === null || source.awaitsSource ? 0 : await dropOutsiders(sql, season, best));
  const newcomers = best
    .filter(({ isEntered }) => !isEntered)
    .filter((_, index) => !limitPassedBy(players + index + 1, season));
  const playersOf = (some: Stayer[]) => some.map(({ player }) => player);
  await copyEntries(sql, source.rowId, season, playersOf(newcomers));
  if (season.top !== null) await setPlaces(sql, season.rowId, playersOf(best));
  let next: Tournament = {
    ...season,
    players: players + newcomers.length,
    qualified: season.top === null ? null : playersOf(best),
    tieBreak: tieBreakOf(source, stayers, best.length),
    // A season that was cancelled before its own source ended is passed over, so the chain holds.
    awaitsSource: source.awaitsSource,
    source: source.awaitsSource ? source.source : source.id,
  };
  // A typo that was sent in advance must not cost a bot that works.
  const early = playersOf(best.filter(({ isEntered }) => isEntered));
  for (const player of await inheritAsOldest(sql, source.rowId, season.rowId, early))
    next = await withChosenBot(sql, host, next, player);
  return season.isLadder ? withPluginsOf(sql, host, next, await enteredEntries(sql, season.rowId)) : next;
}

/** Removes the players who entered in advance and are not among the best. Returns how many they were. */
async function dropOutsiders(sql: Sql, season: Tournament, best: readonly Stayer[]): Promise<number> {
  const qualified = new Set(best.map(({ player }) => player));
  const outsiders = (await enteredPlayers(sql, season.rowId)).filter((player) => !qualified.has(player));
  for (const player of outsiders) {
    if (season.isLadder) await takeOff(sql, season, player);
    await deleteEntry(sql, season.rowId, player);
  }
  return outsiders.length;
}

type RankedStayer = Stayer & { rank: number | undefined };

/** In the order of the source's table, followed by the players who have no place in it. */
async function stayersInOrder(sql: Sql, source: Tournament, season: Tournament): Promise<RankedStayer[]> {
  const { lines = [] } = await readLines(sql, source);
  const places = new Map<number | null, number>(lines.map(({ contender }, place) => [contender, place]));
  const placeOf = ({ player, contender }: Stayer) =>
    places.get(source.stage === 'ladder' ? player : contender) ?? lines.length;
  return (await readStayers(sql, source.rowId, season))
    .sort((one, other) => placeOf(one) - placeOf(other))
    .map((stayer) => ({ ...stayer, rank: lines[placeOf(stayer)]?.rank }));
}

/** A sentence, if the last who is `taken` shares a rank with some who are not. */
function tieBreakOf(
  { id, stage }: Tournament,
  stayers: readonly RankedStayer[],
  taken: number,
): string | null {
  const rank = stayers[taken]?.rank;
  if (rank === undefined || rank !== stayers[taken - 1]?.rank) return null;
  const tied = (some: readonly RankedStayer[]) => some.filter((stayer) => stayer.rank === rank).length;
  const rule = stage === 'ladder' ? 'who registered first' : 'with the best Seeding there';
  return `${tied(stayers)} players share rank ${rank} in ${id}. Top has room for the ${tied(stayers.slice(0, taken))} ${rule}.`;
}
