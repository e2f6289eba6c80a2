// Players leave, are removed or are banned. Each change is called in a transaction.
import type { Sql } from '../../db/backends/backend.js';
import { forfeitInTournament } from '../../db/queries/endings.js';
import { Refusal } from '../../lib/refusal.js';
import type { Host } from '../host.js';
import { dropBotBattles } from '../queries/bot-battles.js';
import { deleteEntry, findEntry, markOut, tournamentsBusyWith } from '../queries/entries.js';
import { readLines, writeLines } from '../queries/lines.js';
import { clearMatches } from '../queries/matches.js';
import { dropSideMatches } from '../queries/side-matches.js';
import { chooseSubmission, retireSubmissions } from '../queries/submissions.js';
import { suspendEntry, takeSuspended } from '../queries/suspended.js';
import { saveTournament, type Tournament } from '../queries/tournaments.js';
import { OUT, type Out } from '../rules/crosstable.js';
import { orderOf } from '../rules/index.js';
import { ranked } from '../rules/lines.js';
import { takeOff } from '../running/ladder-table.js';
import { dropReferenceMatches } from '../running/reference-matches.js';
import { isRoundSeen, locked } from '../running/stages.js';
import { whyNoRoom, withEntry } from './joining.js';

/** The admin can remove a player even from a tournament that has finished. */
export async function leave(sql: Sql, id: string, player: number, out: Out): Promise<Tournament> {
  const tournament = await locked(sql, id);
  const obstacle = whyNobodyLeaves(tournament, out === 'removed');
  if (obstacle) throw new Refusal('tournament_closed', `Tournament ${tournament.id} ${obstacle}.`);
  if (tournament.hasMoves) await retireSubmissions(sql, tournament.rowId, player, out);
  return without(sql, tournament, player, out);
}

/**
 * Takes a banned player out of every tournament. Lock the player first.
 *
 * @param isForGood If not, the trials go on, so that the right bot counts once the ban is lifted.
 */
export async function removeEverywhere(sql: Sql, player: number, isForGood: boolean): Promise<void> {
  for (const id of await tournamentsBusyWith(sql, player)) {
    const tournament = await locked(sql, id);
    const { rowId, stage } = tournament;
    await dropSideMatches(sql, rowId, { purpose: 'try', player, onlyOpen: true });
    if (isForGood) await dropSideMatches(sql, rowId, { purpose: 'trial', player });
    if (whyNobodyLeaves(tournament, false)) continue;
    if (stage !== 'rounds') await suspendEntry(sql, rowId, player);
    await without(sql, tournament, player, 'removed');
  }
}

/** For a ban that is lifted: puts the player back wherever that is still possible. Lock the player first. */
export async function returnEverywhere(sql: Sql, host: Host, player: number): Promise<void> {
  for (const { tournament: id, ...suspended } of await takeSuspended(sql, player)) {
    const tournament = await locked(sql, id);
    const { rowId, status, isPastStart, bots } = tournament;
    const entry = suspended.botHash ? await chooseSubmission(sql, tournament, player) : suspended;
    const isWelcome =
      bots !== (suspended.botHash ? 'forbidden' : 'required') && !whyNoRoom(tournament, player);
    if (entry && isWelcome && status === 'open' && !isPastStart)
      await saveTournament(sql, await withEntry(sql, host, tournament, player, entry));
    else await retireSubmissions(sql, rowId, player, 'removed');
  }
}

function whyNobodyLeaves(
  { status, stage, formatVersion }: Tournament,
  mayBeFinished: boolean,
): string | undefined {
  if (status === 'cancelled' || (status === 'finished' && !mayBeFinished)) return `is ${status}`;
  return stage === 'rounds' && formatVersion === 1
    ? 'began under earlier rules, by which nobody leaves'
    : undefined;
}

async function without(sql: Sql, tournament: Tournament, player: number, out: Out): Promise<Tournament> {
  const { rowId, players, round } = tournament;
  if (!(await findEntry(sql, rowId, player))) return tournament;
  if (tournament.stage === 'ladder') await takeOff(sql, tournament, player);
  if (tournament.stage !== 'rounds') {
    await deleteEntry(sql, rowId, player);
    return saveTournament(sql, { ...tournament, players: players - 1 });
  }
  const isSeen = await isRoundSeen(sql, tournament);
  const contender = await markOut(sql, rowId, player, out, round + Number(isSeen));
  if (contender === undefined) return tournament;
  if (tournament.hasMoves) await dropBotBattles(sql, rowId, { player });
  await dropReferenceMatches(sql, tournament, { player, onlyOpen: true });
  // A round that nobody has seen is paired anew.
  await (isSeen ? forfeitInTournament(sql, rowId, player) : clearMatches(sql, rowId));
  const { lines = [] } = await readLines(sql, tournament);
  const marked = lines.map((line) =>
    line.contender === contender ? { ...line, out: OUT.indexOf(out) } : line,
  );
  await writeLines(sql, tournament, ranked(marked, orderOf(tournament)));
  return saveTournament(sql, tournament);
}
