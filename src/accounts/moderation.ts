import { removeEverywhere, returnEverywhere } from '../contests/entries/leaving.js';
import type { Host } from '../contests/host.js';
import type { Sql } from '../db/backends/backend.js';
import { eraseBots } from '../db/queries/bots.js';
import { readClassListEntry } from '../db/queries/class-lists.js';
import { forfeitAll } from '../db/queries/endings.js';
import { clearBan, erasePlayer, setBan } from '../db/queries/moderation.js';
import { ADMIN_KEY, lockAccount, nameKey, type Player } from '../db/queries/players.js';
import { eraseSubmissions } from '../db/queries/submissions.js';
import { Refusal } from '../lib/refusal.js';

// Call each of these in a transaction. A player that is returned is as they were before the change.

export async function ban(sql: Sql, username: string, reason: string, isForGood = false): Promise<Player> {
  if (nameKey(username) === ADMIN_KEY)
    throw new Refusal('admin_protected', 'Without its admin, nobody could run this server.');
  const player = await lockAccount(sql, username);
  await setBan(sql, player.id, reason);
  await removeEverywhere(sql, player.id, isForGood);
  await forfeitAll(sql, player.id);
  return player;
}

export async function liftBan(sql: Sql, host: Host, username: string): Promise<Player> {
  const player = await lockAccount(sql, username);
  await clearBan(sql, player.id);
  await returnEverywhere(sql, host, player.id);
  return player;
}

/** A deletion is a ban that nobody can lift, with the player's own data erased. */
export async function deleteAccount(sql: Sql, username: string, isByAdmin: boolean): Promise<void> {
  const { id } = await lockAccount(sql, username);
  // A student could otherwise take their row out of the grades.
  if (!isByAdmin && (await readClassListEntry(sql, id)).keptColumns)
    throw new Refusal('admin_only', 'Your account came from a class list, so only the admin can delete it.');
  const player = await ban(sql, username, '', true);
  await eraseSubmissions(sql, player.id);
  await eraseBots(sql, player.id);
  await erasePlayer(sql, player);
}
