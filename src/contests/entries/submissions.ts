// Every bot that is sent is kept, and plays a trial before it replaces one that works. Each function is called in a transaction.
import type { Sql } from '../../db/backends/backend.js';
import { dropUnusedBots, putBot } from '../../db/queries/bots.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { lockPlayers } from '../../db/queries/players.js';
import { Refusal } from '../../lib/refusal.js';
import type { Source } from '../../sandbox/languages.js';
import type { Host } from '../host.js';
import { type BotSeat, botSeatOf } from '../queries/bot-battles.js';
import { findEntry } from '../queries/entries.js';
import { dropSideMatches } from '../queries/side-matches.js';
import {
  chooseSubmission,
  dropOldSubmissions,
  insertSubmission,
  type NewSubmission,
  putVerdict,
} from '../queries/submissions.js';
import { saveTournament, type Tournament } from '../queries/tournaments.js';
import { beginSideMatches, type EndedSideMatch } from '../running/side-matches.js';
import { locked, refuseUnlessOpen } from '../running/stages.js';
import { refuseWrongKind, withEntry } from './joining.js';
import { sparringOf } from './sparring.js';

/** Stores the source that the entry carries. Lock its owner first. */
export async function keepBot(sql: Sql, owner: number, { bot }: StoredEntry): Promise<void> {
  if ((await putBot(sql, owner, bot as Source)) !== bot?.language)
    throw new Refusal(
      'invalid_bot',
      'You have sent this very file in another language. Change it, if only by a comment.',
    );
}

/** @param computer Its rival in the trial. Without one, it meets itself. */
export async function submit(
  sql: Sql,
  host: Host,
  id: string,
  sent: NewSubmission,
  computer: BotSeat | undefined,
): Promise<Tournament> {
  const { player, stored } = sent;
  await lockPlayers(sql, player);
  const tournament = await locked(sql, id);
  const { rowId } = tournament;
  refuseUnlessOpen(tournament);
  refuseWrongKind(tournament, stored.bot?.language);
  await keepBot(sql, player, stored);
  const number = await insertSubmission(sql, rowId, sent);
  const next = await withChosenBot(sql, host, tournament, player);

  const dropped = await dropOldSubmissions(sql, rowId, player, number);
  if (dropped.length > 0) await dropSideMatches(sql, rowId, { purpose: 'trial', player, subjects: dropped });
  await dropUnusedBots(sql, player);

  const own = botSeatOf(player, stored);
  const setup = sparringOf(host, tournament, own, computer ?? own);
  await beginSideMatches(sql, rowId, [{ player, purpose: 'trial', subject: String(number), setup }]);
  return saveTournament(sql, next);
}

/** A bot fails if it forfeits both battles. A game that fails says nothing against it. The caller saves the result. */
export async function settleTrial(
  sql: Sql,
  host: Host,
  tournament: Tournament,
  { player, subject, reports }: EndedSideMatch,
): Promise<Tournament> {
  const { rowId, stage, status } = tournament;
  const faults = reports.flatMap(({ Fault, Output }) => (Fault === null ? [] : { Reason: Fault, Output }));
  await putVerdict(sql, rowId, player, { number: Number(subject), hasPassed: faults.length < 2, faults });
  const mayChange = stage !== 'rounds' && status !== 'cancelled';
  return mayChange && (await findEntry(sql, rowId, player))?.submission
    ? withChosenBot(sql, host, tournament, player)
    : tournament;
}

/** Has the right one of the player's submissions count. The caller saves the result. */
export async function withChosenBot(
  sql: Sql,
  host: Host,
  tournament: Tournament,
  player: number,
): Promise<Tournament> {
  const chosen = await chooseSubmission(sql, tournament, player);
  const entry = await findEntry(sql, tournament.rowId, player);
  if (!chosen || chosen.submission === entry?.submission) return tournament;
  return withEntry(sql, host, tournament, player, chosen);
}
