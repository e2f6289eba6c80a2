// In a game with moves, an entry such as a ship's place serves for many battles. So it stays secret for as long as a
// tournament may still play with it. Only its owner and the admin see it before.
import type { Sql } from '../../db/backends/backend.js';
import type { Battle } from '../../db/queries/battles.js';
import type { Caller } from '../../db/queries/callers.js';
import type { Side } from '../../games/game.js';
import type { SubmittedEntry } from '../../games/plugins/entry.js';
import { Refusal } from '../../lib/refusal.js';
import { hasSentEntries } from '../queries/entries.js';
import { stillPlayingWith, stillPlayingWithLadders } from '../queries/seasons.js';
import type { Tournament } from '../queries/tournaments.js';

/** The seats of a stored battle whose entries this reader may not see. */
export async function hiddenSeatsOf(sql: Sql, battle: Battle, reader: Caller | undefined): Promise<Side[]> {
  const { place, practiceSeat, players, game } = battle;
  const secret = ([0, 1] as const).filter((seat) => {
    const { id, entry } = players[seat];
    const isBorrowed = seat === practiceSeat && (id !== 0 || battle.botTerms?.isTry);
    return (place || isBorrowed) && id !== reader?.id && ((entry as SubmittedEntry).Entry ?? null) !== null;
  });
  if (secret.length === 0 || reader?.isAdmin) return [];
  if (battle.botTerms?.isTry) return secret;
  // A practice battle does not name the ladder that its rival came from.
  return (await (place ? stillPlayingWith(sql, place.tournament) : stillPlayingWithLadders(sql, game)))
    ? secret
    : [];
}

/** A tournament's record has all its entries, and cannot be replayed without them. */
export async function refuseWhileSecret(
  sql: Sql,
  { id, rowId, hasMoves }: Tournament,
  reader: Caller | undefined,
): Promise<void> {
  if (!hasMoves || reader?.isAdmin || !(await hasSentEntries(sql, rowId))) return;
  const season = await stillPlayingWith(sql, rowId);
  if (season)
    throw new Refusal(
      'tournament_unfinished',
      `The record of ${id} shows entries that ${season} takes over. Until that has ended, only the admin can read it.`,
    );
}
