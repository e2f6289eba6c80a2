// Changes to a ladder. Each is called with the tournament locked, which the caller then saves.
import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import type { Host } from '../host.js';
import { dropBotBattles } from '../queries/bot-battles.js';
import { enteredEntries, findEntry, type SentEntry } from '../queries/entries.js';
import {
  deleteLadderEntries,
  deleteLadderEntry,
  keepLadder,
  readLadderMatches,
  readPlacements,
  readSlots,
} from '../queries/ladder-entries.js';
import { readLines, writeLines } from '../queries/lines.js';
import { clearMatches } from '../queries/matches.js';
import { joinEndOfLine, queueUnlessPlayed, readLine, resetLine } from '../queries/pending.js';
import type { Tournament } from '../queries/tournaments.js';
import { matchesAmong } from '../rules/bot-ladder.js';
import { botTable, byLowEnd } from '../rules/bot-table.js';
import { FORMAT_VERSION } from '../rules/index.js';
import { digestOf, ladderLines, ladderRulesOf, type Placement } from '../rules/ladder.js';
import { MAX_LADDER_PLAYERS } from '../rules/limits.js';
import type { Line } from '../rules/lines.js';
import type { Match } from '../rules/match.js';
import { dropReferenceMatches } from './reference-matches.js';

/** An entry's dice follow from this. It covers when the entry was sent, so nobody can go back to a lucky roll. */
export function digestOfEntry(player: number, { deck, boost, text, botHash, sent }: SentEntry): string {
  return digestOf(player, deck, boost, text, ...(botHash ? [botHash] : []), ...(sent ? [sent] : []));
}

/** Queues an entry that has just been stored. In a game that plays itself, it keeps the place of the entry that it replaces. */
export async function joinLine(
  sql: Sql,
  host: Host,
  ladder: Tournament,
  player: number,
): Promise<Tournament> {
  const entry = (await findEntry(sql, ladder.rowId, player)) as SentEntry;
  await dropReferenceMatches(sql, ladder, { player, onlyOpen: true });
  if (ladder.hasMoves) await joinEndOfLine(sql, ladder, player);
  else await queueUnlessPlayed(sql, ladder, player, digestOfEntry(player, entry), true);
  return withPluginsOf(sql, host, ladder, [entry]);
}

/** The first entry to need a plugin fixes its version. */
export async function withPluginsOf(
  sql: Sql,
  { entries }: Host,
  ladder: Tournament,
  stored: readonly StoredEntry[],
): Promise<Tournament> {
  const fixed = ladder.plugins ?? [];
  const needed = await entries(ladder.game).pluginsOf(sql, stored);
  const added = needed.filter(({ Name }) => !fixed.some((plugin) => plugin.Name === Name));
  return { ...ladder, plugins: [...fixed, ...added] };
}

/** Empties the table and queues every entry, under the newest versions. */
export async function playAnew(sql: Sql, host: Host, tournament: Tournament): Promise<Tournament> {
  const { rowId, game } = tournament;
  const { rulesVersion, plugins } = host.pool.games.rulesOf(game);
  const ladder = {
    ...tournament,
    stage: 'ladder' as const,
    played: 0,
    formatVersion: FORMAT_VERSION,
    ladderVersion: rulesVersion,
    plugins: [...plugins],
  };
  await clearTable(sql, ladder);
  await resetLine(sql, ladder, true);
  await writeLines(sql, ladder, []);
  return withPluginsOf(sql, host, ladder, await enteredEntries(sql, rowId));
}

/** Removes the table and its matches, and keeps the entries. */
export async function takeDown(sql: Sql, ladder: Tournament): Promise<void> {
  await clearTable(sql, ladder);
  await resetLine(sql, ladder, false);
  await writeLines(sql, ladder, null);
}

/** Keeps the table as it stands, and ends all play on it. Returns the players who have a place, in the order of seeding. */
export async function closeLadder(sql: Sql, ladder: Tournament): Promise<number[]> {
  const { lines = [] } = await readLines(sql, ladder);
  const line = await readLine(sql, ladder.rowId);
  const unplaced = new Set(line.flatMap(({ player, isPlaced }) => (isPlaced ? [] : player)));
  await dropBotBattles(sql, ladder.rowId);
  await dropReferenceMatches(sql, ladder, { onlyOpen: true });
  await resetLine(sql, ladder, false);
  await keepLadder(sql, ladder.rowId);
  const placed = lines.filter(({ contender }) => !unplaced.has(contender));
  return (line.length > 0 ? byLowEnd(placed, ladder.rankBy) : placed).map(({ contender }) => contender);
}

async function clearTable(sql: Sql, ladder: Tournament): Promise<void> {
  const { rowId } = ladder;
  await dropReferenceMatches(sql, ladder);
  await dropBotBattles(sql, rowId);
  await clearMatches(sql, rowId);
  await deleteLadderEntries(sql, rowId);
}

export async function takeOff(sql: Sql, ladder: Tournament, player: number): Promise<void> {
  if (ladder.hasMoves) await dropBotBattles(sql, ladder.rowId, { player });
  await dropReferenceMatches(sql, ladder, { player });
  const before = await tableAround(sql, ladder, player);
  // Writing the table in any case stops a step that is about to place this player.
  if (!before.lines.some(({ contender }) => contender === player))
    return writeLines(sql, ladder, before.lines);
  await deleteLadderEntry(sql, ladder.rowId, player);
  await rankAnew(sql, ladder, before);
}

/** Call it after an entry has gone, or `rankBy` has changed. */
export async function rankAnew(
  sql: Sql,
  ladder: Tournament,
  before: { lines: Line[]; gone: Match[] },
): Promise<void> {
  const { rowId, rankBy } = ladder;
  if (!ladder.hasMoves)
    return writeLines(
      sql,
      ladder,
      ladderLines(await readSlots(sql, rowId), before.lines, { ...before, come: [] }, rankBy),
    );
  const placements: Placement[] = JSON.parse(await readPlacements(sql, rowId));
  const players = placements.map(({ player }) => player);
  await writeLines(sql, ladder, botTable(players, matchesAmong(placements), ladderRulesOf(ladder), rankBy));
}

/** The table, and those of the player's matches whose scores must come out of it when their entry goes. */
export async function tableAround(
  sql: Sql,
  ladder: Tournament,
  player: number,
): Promise<{ lines: Line[]; gone: Match[] }> {
  const { lines = [] } = await readLines(sql, ladder);
  const hasScores =
    !ladder.hasMoves && lines.some(({ contender, scored }) => contender === player && scored > 0);
  return {
    lines,
    gone: hasScores ? await readLadderMatches(sql, ladder, 0, MAX_LADDER_PLAYERS, player) : [],
  };
}
