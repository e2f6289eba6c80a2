// Changes to a ladder. Each is called with the tournament locked, which the caller then saves.
import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import type { Host } from '../host.js';
import { dropBotBattles } from '../queries/bot-battles.js';
import { enteredEntries } from '../queries/entries.js';
import {
  deleteLadderEntries,
  deleteLadderEntry,
  readLadderMatches,
  readSlots,
} from '../queries/ladder-entries.js';
import { readLines, writeLines } from '../queries/lines.js';
import { clearMatches } from '../queries/matches.js';
import { queueUnlessPlayed, resetLine } from '../queries/pending.js';
import type { Tournament } from '../queries/tournaments.js';
import { FORMAT_VERSION } from '../rules/index.js';
import { digestOf, ladderLines } from '../rules/ladder.js';
import { MAX_LADDER_PLAYERS } from '../rules/limits.js';
import type { Line } from '../rules/lines.js';
import type { Match } from '../rules/match.js';

export function digestOfEntry(player: number, { deck, boost, text, botHash }: StoredEntry): string {
  return digestOf(player, deck, boost, text, ...(botHash ? [botHash] : []));
}

/** For an entry that has just been stored. A newer one keeps the place of one that waits. */
export async function joinLine(
  sql: Sql,
  host: Host,
  ladder: Tournament,
  player: number,
  entry: StoredEntry,
): Promise<Tournament> {
  const digest = digestOfEntry(player, entry);
  await queueUnlessPlayed(sql, ladder, player, digest, true);
  if (ladder.hasMoves) await dropBotBattles(sql, ladder.rowId, player, digest);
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
    formatVersion: FORMAT_VERSION,
    ladderVersion: rulesVersion,
    plugins: [...plugins],
  };
  await clearTable(sql, rowId);
  await resetLine(sql, ladder, true);
  await writeLines(sql, ladder, []);
  return withPluginsOf(sql, host, ladder, await enteredEntries(sql, rowId));
}

/** Leaves only the entries. Returns the players in the order of the last table. */
export async function takeDown(sql: Sql, ladder: Tournament): Promise<number[]> {
  const { lines = [] } = await readLines(sql, ladder.rowId);
  await clearTable(sql, ladder.rowId);
  await resetLine(sql, ladder, false);
  await writeLines(sql, ladder, null);
  return lines.map(({ contender }) => contender);
}

async function clearTable(sql: Sql, rowId: number): Promise<void> {
  await dropBotBattles(sql, rowId);
  await clearMatches(sql, rowId);
  await deleteLadderEntries(sql, rowId);
}

export async function takeOff(sql: Sql, ladder: Tournament, player: number): Promise<void> {
  if (ladder.hasMoves) await dropBotBattles(sql, ladder.rowId, player);
  const before = await tableAround(sql, ladder, player);
  if (!before.lines.some(({ contender }) => contender === player)) return;
  await deleteLadderEntry(sql, ladder.rowId, player);
  const placed = await readSlots(sql, ladder.rowId);
  await writeLines(sql, ladder, ladderLines(placed, before.lines, { ...before, come: [] }, ladder.rankBy));
}

/** The table, and those of the player's matches whose scores must come out of it when their entry goes. */
export async function tableAround(
  sql: Sql,
  ladder: Tournament,
  player: number,
): Promise<{ lines: Line[]; gone: Match[] }> {
  const { lines = [] } = await readLines(sql, ladder.rowId);
  const hasScores = lines.some(({ contender, scored }) => contender === player && scored > 0);
  return {
    lines,
    gone: hasScores ? await readLadderMatches(sql, ladder, 0, MAX_LADDER_PLAYERS, player) : [],
  };
}
