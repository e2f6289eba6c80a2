// Players enter. Each change is called in a transaction.

import type { Entry } from '../../battles/entries.js';
import { outsetOf } from '../../battles/moves/outset.js';
import { playOut } from '../../battles/play.js';
import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { readFaults } from '../../db/queries/faults.js';
import { lockPlayers } from '../../db/queries/players.js';
import { PlayFailed } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';
import { newSeed } from '../../lib/seed.js';
import type { Language } from '../../sandbox/languages.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Host } from '../host.js';
import { type NumberedEntry, putEntry } from '../queries/entries.js';
import { setPlaces } from '../queries/seasons.js';
import { retireSubmissions } from '../queries/submissions.js';
import { saveTournament, type Tournament } from '../queries/tournaments.js';
import { limitPassedBy } from '../rules/limits.js';
import { joinLine } from '../running/ladder-table.js';
import { locked, refuseUnlessOpen } from '../running/stages.js';

/** An entry that breaks its game would stop the tournament for everyone. Call it before the transaction. */
export async function refuseBreakingEntry(
  pool: BattlePool,
  game: string,
  name: string,
  entry: Entry,
): Promise<void> {
  if (!entry.runsPlugins) return;
  const seat = { id: 0, name, entry: entry.value };
  const start = { ...pool.games.rulesOf(game), seed: newSeed() };
  const selfPlay = pool.games.hasMoves(game)
    ? outsetOf(pool, start, [seat, seat])
    : playOut(pool, start, [seat, seat], [], true);
  await selfPlay.catch((error: unknown) => {
    if (!(error instanceof PlayFailed) || pool.pluginsDown.length > 0) throw error;
    throw new Refusal('invalid_entry', `${game} fails when this entry meets itself: ${error.shown}`);
  });
}

/** @param language That of the entry's bot, if it has one. */
export function refuseWrongKind(
  { id, game, bots, languages }: Tournament,
  language: Language | undefined,
): void {
  const isBot = language !== undefined;
  if (isBot && bots === null)
    throw new Refusal(
      'wrong_kind_of_entry',
      `${game} plays itself, so it has no bots. PUT /tournaments/${id}/entry enters you.`,
    );
  if (bots === (isBot ? 'forbidden' : 'required'))
    throw new Refusal(
      'wrong_kind_of_entry',
      `Bots are ${bots} in tournament ${id}. PUT /tournaments/${id}/${isBot ? 'entry' : 'bot'} enters you.`,
    );
  if (isBot && !languages.includes(language))
    throw new Refusal(
      'wrong_kind_of_entry',
      `Tournament ${id} takes bots in ${languages.join(' or ')}, and this one is in ${language}.`,
    );
}

/** For an entry without a bot. */
export async function enter(
  sql: Sql,
  host: Host,
  id: string,
  player: number,
  entry: StoredEntry,
): Promise<Tournament> {
  await lockPlayers(sql, player);
  const tournament = await locked(sql, id);
  refuseUnlessOpen(tournament);
  refuseWrongKind(tournament, undefined);
  if (tournament.hasMoves) await retireSubmissions(sql, tournament.rowId, player, 'withdrew');
  const next = await withEntry(sql, host, tournament, player, entry);
  return next === tournament ? tournament : saveTournament(sql, next);
}

/** Makes this the player's entry. The caller saves the result, which is the same object if nothing has changed. */
export async function withEntry(
  sql: Sql,
  host: Host,
  tournament: Tournament,
  player: number,
  entry: NumberedEntry,
): Promise<Tournament> {
  const { rowId, isLadder, qualified, awaitsSource } = tournament;
  const change = await putEntry(sql, tournament, player, entry);
  const mayRetry = isLadder && (await readFaults(sql, rowId, player)).length > 0;
  if (change === 'none' && !mayRetry) return tournament;
  if (change === 'entered') {
    const refusal = whyNoRoom(tournament, player);
    if (refusal) throw refusal;
    if (qualified && !awaitsSource) await setPlaces(sql, rowId, qualified);
  }
  const next = { ...tournament, players: tournament.players + Number(change === 'entered') };
  return isLadder ? joinLine(sql, host, next, player) : next;
}

/** For a player who has no entry in it. */
export function whyNoRoom(tournament: Tournament, player: number): Refusal | undefined {
  const { id, players, top, source, awaitsSource, qualified } = tournament;
  if (top !== null && !awaitsSource && !qualified?.includes(player))
    return new Refusal('tournament_closed', `Tournament ${id} is for the best ${top} of ${source}.`);
  const limit = limitPassedBy(players + 1, tournament);
  return limit
    ? new Refusal('tournament_full', `With you, tournament ${id} would have over ${limit}.`)
    : undefined;
}
