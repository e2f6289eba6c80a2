import type { Sql } from '../backends/backend.js';
import type { Player } from './players.js';

/** False if the password has changed since `player` was read: that login came too late. */
export async function insertSession(sql: Sql, player: Player, tokenHash: string): Promise<boolean> {
  const rows = await sql.query(
    `insert into sessions (token_hash, player_id, expires_at)
     select $3, id, now() + interval '30 days' from players where id = $1 and password_hash = $2 for share
     returning player_id`,
    [player.id, player.passwordHash, tokenHash],
  );
  return rows.length > 0;
}

export async function deleteSession(sql: Sql, tokenHash: string): Promise<void> {
  await sql.query('delete from sessions where token_hash = $1', [tokenHash]);
}

export async function deleteSessionsOf(sql: Sql, playerId: number, keptTokenHash = ''): Promise<void> {
  await sql.query('delete from sessions where player_id = $1 and token_hash <> $2', [
    playerId,
    keptTokenHash,
  ]);
}
