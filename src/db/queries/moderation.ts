import { hash } from 'node:crypto';
import type { Sql } from '../backends/backend.js';
import { lookAlikeKey } from './look-alikes.js';
import { ADMIN_KEY, isListedUnplayed, nameKey, type Player } from './players.js';

// Call each change here with the account locked.

/** Also ends the player's battle requests, takes them off the scoreboards and withdraws their deals. */
export async function setBan(sql: Sql, playerId: number, reason: string): Promise<void> {
  await sql.query('update players set ban = $2 where id = $1', [playerId, reason]);
  await sql.query('update standings set listed = false, withdrawals = withdrawals + 1 where player_id = $1', [
    playerId,
  ]);
  await sql.query('delete from deals where owner_id = $1', [playerId]);
}

export async function clearBan(sql: Sql, playerId: number): Promise<void> {
  await sql.query(
    `with lifted as (update players set ban = null where id = $1 and ban is not null returning *)
     update standings set listed = wins + losses + draws > 0 or ${isListedUnplayed('lifted', 'game')}
     from lifted where player_id = lifted.id`,
    [playerId],
  );
}

export async function isBanned(sql: Sql, playerId: number): Promise<boolean> {
  return (await sql.query('select from players where id = $1 and ban is not null', [playerId])).length > 0;
}

/** Its capitals keep it from being the key of any name, so no lookup finds the row. */
function erasedKey(username: string): string {
  return `DELETED ${hash('sha256', nameKey(username))}`;
}

export async function erasedAmong(sql: Sql, usernames: readonly string[]): Promise<string[]> {
  const keys = usernames.map(erasedKey);
  const rows = await sql.query<{ key: string }>(
    'select name_key as key from players where name_key = any($1::text[])',
    [keys],
  );
  return rows.map(({ key }) => usernames[keys.indexOf(key)] as string);
}

/** Leaves a placeholder, and hashes that keep the name and its look-alikes from being registered again. */
export async function erasePlayer(sql: Sql, { id, username }: Player): Promise<void> {
  await sql.query(
    `with logins as (delete from sessions where player_id = $1),
       friends as (delete from invitations where from_id = $1 or to_id = $1),
       news as (delete from events where player_id = $1),
       faults as (update tournament_entries set faults = null where player_id = $1 and faults is not null),
       own_answers as (delete from idempotency_keys where player_id = $1),
       admins_answers as (
         update idempotency_keys set answer = jsonb_set(answer::jsonb, '{Username}', to_jsonb($3::text))::json
         where player_id = (select id from players where name_key = $6) 
           -- PostgreSQL cannot look into JSON with some escapes, and the answers that name a player have none.
           and case when strpos(answer::text, '\\u') = 0 then answer ->> 'Username' = $2 end)
     update players set deleted = true, username = $3, name_key = $4, look_alike_key = $5, password_hash = '',
       name = null, bio = null, image = null, real_name = null, kept_columns = null
     where id = $1`,
    [id, username, `(deleted-${id})`, erasedKey(username), lookAlikeKey(username), ADMIN_KEY],
  );
}
