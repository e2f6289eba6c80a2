import type { Tournament } from '../contests/queries/tournaments.js';
import { unknownTournament } from '../contests/running/stages.js';
import type { Sql } from '../db/backends/backend.js';
import { findPlayer, findPlayerId, type Player, unknownPlayer } from '../db/queries/players.js';
import { Refusal } from '../lib/refusal.js';
import { ID_PATTERN } from './input/fields.js';
import type { Access, Call } from './route.js';

export async function playerNamed(sql: Sql, username: string): Promise<Player> {
  const player = await findPlayer(sql, username);
  if (!player) throw unknownPlayer(username);
  return player;
}

/** For a filter on battles or matches, which also takes the placeholder of a deleted player. */
export async function idOfShownName(sql: Sql, name: string | undefined): Promise<number | undefined> {
  if (name === undefined) return undefined;
  const id = await findPlayerId(sql, name);
  if (id === undefined) throw unknownPlayer(name);
  return id;
}

/** The account that `name` stands for, or the caller's own without one. Only the admin may name another's. */
export async function accountNamed(
  { app, caller }: Call,
  name: string | undefined,
): Promise<Pick<Player, 'id' | 'username'>> {
  const player = name === undefined ? caller : await playerNamed(app.db, name);
  if (player.id === caller.id || caller.isAdmin) return player;
  throw new Refusal(
    'not_your_account',
    `You are ${caller.username}, not ${player.username}. GET /players/${player.username} is open to you.`,
  );
}

/** The tournament that the path names. */
export async function tournamentOf({ app, param }: Call<Access>): Promise<Tournament> {
  const tournament = ID_PATTERN.test(param) && (await app.tournaments.find(param.toLowerCase()));
  if (!tournament) throw unknownTournament(param);
  return tournament;
}
