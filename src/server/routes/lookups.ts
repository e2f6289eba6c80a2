import type { Sql } from '../../db/backends/backend.js';
import { findPlayer, type Player } from '../../db/players.js';
import { excerpt, Refusal } from '../../lib/refusal.js';

export async function playerNamed(sql: Sql, username: string): Promise<Player> {
  const player = await findPlayer(sql, username);
  if (!player) throw new Refusal('unknown_player', `No player is called "${excerpt(username)}".`);
  return player;
}
