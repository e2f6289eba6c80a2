// Making a tournament, and changing its settings. Each is called in a transaction.
import type { Sql } from '../db/backends/backend.js';
import {
  insertTournament,
  type NewTournament,
  saveTournament,
  type Tournament,
  type TournamentSettings,
} from '../db/queries/tournaments.js';
import { Refusal } from '../lib/refusal.js';
import { locked, refuseUnlessOpen } from './lifecycle.js';
import { limitPassedBy } from './limits.js';

export async function create(sql: Sql, asked: NewTournament): Promise<Tournament> {
  const tournament = await insertTournament(sql, asked);
  if (!tournament) throw new Refusal('tournament_exists', `A tournament has the id ${asked.id} already.`);
  return tournament;
}

export async function change(
  sql: Sql,
  id: string,
  settingsFor: (now: Tournament) => TournamentSettings,
): Promise<Tournament> {
  const before = await locked(sql, id);
  refuseUnlessOpen(before);
  const after = { ...before, ...settingsFor(before) };
  const limit = limitPassedBy(after.players, after);
  if (limit)
    throw new Refusal(
      'tournament_full',
      `With its ${after.players} players, it would then have over ${limit}.`,
    );
  return saveTournament(sql, after);
}
