import type { Sql } from '../../db/backends/backend.js';
import { findPlayer, type Player } from '../../db/players.js';
import type { Tournament } from '../../db/tournaments.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { unknownTournament } from '../../tournaments/lifecycle.js';
import { ID_PATTERN } from '../input/fields.js';
import type { Access, Call } from '../route.js';

export async function playerNamed(sql: Sql, username: string): Promise<Player> {
  const player = await findPlayer(sql, username);
  if (!player) throw new Refusal('unknown_player', `No player is called "${excerpt(username)}".`);
  return player;
}

/** The tournament that the path names. */
export async function tournamentOf({ app, param }: Call<Access>): Promise<Tournament> {
  const tournament = ID_PATTERN.test(param) && (await app.tournaments.find(param.toLowerCase()));
  if (!tournament) throw unknownTournament(param);
  return tournament;
}
