// A try plays a file for one pair of battles, and enters nothing.
import type { Sql } from '../../db/backends/backend.js';
import { dropUnusedBots } from '../../db/queries/bots.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { findPlayer, lockPlayers } from '../../db/queries/players.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import type { Host } from '../host.js';
import { type BotSeat, botSeatOf } from '../queries/bot-battles.js';
import { findEntry } from '../queries/entries.js';
import { readReferences } from '../queries/references.js';
import { trimTries } from '../queries/side-matches.js';
import type { Tournament } from '../queries/tournaments.js';
import { seatOfReference } from '../running/reference-matches.js';
import { beginSideMatches } from '../running/side-matches.js';
import { locked } from '../running/stages.js';
import { referenceNamed } from './references.js';
import { computerAgainst, sparringOf } from './sparring.js';
import { keepBot } from './submissions.js';

export const COMPUTER_RIVAL = 'computer';
const MOST_OPEN_TRIES = 4;

export function refuseTryAfterEnd({ id, status }: Tournament): void {
  if (status === 'finished' || status === 'cancelled')
    throw new Refusal('tournament_closed', `Tournament ${id} is ${status}, so it takes no more tries.`);
}

/** `name` is the computer's, a reference's or a player's, and is looked up in that order. */
export async function rivalNamed(
  host: Host,
  tournament: Tournament,
  name: string,
  own: BotSeat,
): Promise<BotSeat> {
  const { db } = host;
  const { id, rowId, game, status, stage, isPastClose } = tournament;
  if (name.toLowerCase() === COMPUTER_RIVAL) {
    const computer = await computerAgainst(host, tournament, own.stored);
    if (computer) return computer;
    throw new Refusal('no_computer', `${game} has no computer. Name a reference or a player as the rival.`);
  }
  const reference = referenceNamed(tournament, name);
  const found = reference && (await readReferences(db, tournament)).find((one) => one.name === reference);
  if (found) return seatOfReference(found);

  const rival = await findPlayer(db, name);
  if (!rival)
    throw new Refusal('unknown_player', `No player and no reference of ${id} has the name ${excerpt(name)}.`);
  if (rival.id !== own.player && (stage !== 'ladder' || status !== 'open' || isPastClose))
    throw new Refusal(
      'tournament_closed',
      `You can try a bot against another player only on an open ladder, which ${id} is not.`,
    );
  const entry = await findEntry(db, rowId, rival.id);
  if (!entry?.botHash) throw new Refusal('not_entered', `${rival.username} has no bot in tournament ${id}.`);
  return botSeatOf(rival.id, entry);
}

/** Call it in a transaction. Returns the id of its side match. */
export async function beginTry(
  sql: Sql,
  host: Host,
  id: string,
  { player, stored }: { player: number; stored: StoredEntry },
  rival: BotSeat,
): Promise<number> {
  await lockPlayers(sql, player);
  const tournament = await locked(sql, id);
  refuseTryAfterEnd(tournament);
  if ((await trimTries(sql, player)) >= MOST_OPEN_TRIES)
    throw new Refusal(
      'too_many_waiting',
      `You have ${MOST_OPEN_TRIES} tries under way. Wait for one to end.`,
    );
  await keepBot(sql, player, stored);
  const setup = sparringOf(host, tournament, botSeatOf(player, stored), rival);
  const subject = stored.botHash as string;
  const [begun] = await beginSideMatches(sql, tournament.rowId, [{ player, purpose: 'try', subject, setup }]);
  await dropUnusedBots(sql, player);
  return begun as number;
}
