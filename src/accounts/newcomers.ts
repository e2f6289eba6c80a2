import { markSecure } from '../db/admin/store.js';
import type { Sql } from '../db/backends/backend.js';
import { holdersOfLooks, lockLooks, lookAlikeKey } from '../db/queries/look-alikes.js';
import { erasedAmong } from '../db/queries/moderation.js';
import { ADMIN_KEY, insertPlayers, nameKey, type Profile } from '../db/queries/players.js';
import { giveStartingCoins } from '../economy/coins.js';

type Newcomer = Profile & { passwordHash: string };

const mayMimic = (username: string) => /[^ -~]/.test(username);

/** Maps each of these new names that cannot be registered to a sentence that says why. */
export async function whyUnavailable(sql: Sql, usernames: readonly string[]): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  const mimics = usernames.filter(mayMimic);
  if (mimics.length > 0) {
    const holders = new Map<string, string[]>();
    const own = [ADMIN_KEY, ...usernames].map((name) => ({ look: lookAlikeKey(name), key: nameKey(name) }));
    for (const { look, key } of [...own, ...(await holdersOfLooks(sql, mimics))])
      holders.set(look, [...(holders.get(look) ?? []), key]);
    for (const name of mimics) {
      if (holders.get(lookAlikeKey(name))?.some((key) => key !== nameKey(name)))
        reasons.set(name, `The username ${name} looks just like one that is taken.`);
    }
  }
  for (const name of await erasedAmong(sql, usernames)) reasons.set(name, `The username ${name} is taken.`);
  return reasons;
}

/** Adds the newcomers whose names have no account yet. Call it in a transaction, and roll back if any name is `unavailable`. */
export async function addPlayers<Each extends Newcomer>(
  sql: Sql,
  newcomers: readonly Each[],
  isSecure: boolean,
): Promise<{ added: Each[]; unavailable: Map<string, string> }> {
  const usernames = newcomers.map(({ Username }) => Username);
  if (isSecure) await markSecure(sql);
  // Two lists with the same names in another order would deadlock, so those take turns too.
  if (usernames.length > 1 || usernames.some(mayMimic)) await lockLooks(sql);
  const players = await insertPlayers(sql, newcomers);
  await giveStartingCoins(
    sql,
    players.map(({ id }) => id),
  );
  const inserted = new Set(players.map(({ username }) => username));
  return {
    added: newcomers.filter(({ Username }) => inserted.has(Username)),
    // This comes after the insert, which may have waited for the deletion of an account with the same name.
    unavailable: await whyUnavailable(sql, [...inserted]),
  };
}
