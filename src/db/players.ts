import type { Sql } from './backends/backend.js';
import { theRow } from './database.js';
import { lookOf } from './look-alikes.js';

export const ADMIN_KEY = 'admin';

export interface Player {
  id: number;
  username: string;
  passwordHash: string;
}

export interface Profile {
  username: string;
  name: string | null;
  bio: string | null;
  image: string | null;
}

const PLAYER = 'id, username, password_hash as "passwordHash"';
const PROFILE = 'username, name, bio, image';

/** In UTF-16 units, with room for any spelling of a name. Normalising takes time by the square of the length. */
export const MAX_SPELLING_LENGTH = 255;

/**
 * A username in NFC and without case. The way through upper case folds `ß` and a final sigma too.
 * A text that is too long for a name gives the empty key, which is nobody's.
 */
export function nameKey(username: string): string {
  if (username.length > MAX_SPELLING_LENGTH) return '';
  return username.normalize('NFD').toLowerCase().toUpperCase().toLowerCase().normalize('NFC');
}

/** Returns nothing if the name is taken. */
export async function insertPlayer(
  sql: Sql,
  username: string,
  passwordHash: string,
): Promise<Player | undefined> {
  const [player] = await sql.query<Player>(
    `with player as (
       insert into players (username, name_key, password_hash, look) values ($1, $2, $3, $5)
       on conflict (name_key) do nothing
       returning *
     ), standing as (
       insert into standings (player_id, game, listed) select p.id, g.name, p.name_key <> $4 from player p, games g
     )
     select ${PLAYER} from player`,
    [username, nameKey(username), passwordHash, ADMIN_KEY, lookOf(username)],
  );
  return player;
}

export async function findPlayer(sql: Sql, username: string): Promise<Player | undefined> {
  const [player] = await sql.query<Player>(`select ${PLAYER} from players where name_key = $1`, [
    nameKey(username),
  ]);
  return player;
}

/**
 * Every change to coins, cards, decks or deals first locks the players whose they are. Taking the
 * locks in id order is what rules out deadlocks. Returns each player's coins.
 */
export async function lockPlayers(sql: Sql, ids: readonly number[]): Promise<Map<number, number>> {
  const rows = await sql.query<{ id: number; coins: number }>(
    'select id, coins from players where id = any($1::int[]) order by id for no key update',
    [ids],
  );
  return new Map(rows.map(({ id, coins }) => [id, coins]));
}

export async function readProfile(sql: Sql, id: number): Promise<Profile> {
  return theRow(await sql.query<Profile>(`select ${PROFILE} from players where id = $1`, [id]));
}

/** A missing key keeps its value, and `null` clears it. */
export async function updateProfile(
  sql: Sql,
  id: number,
  changes: Partial<Omit<Profile, 'username'>>,
): Promise<Profile> {
  const rows = await sql.query<Profile>(
    `update players set
       name = case when c ? 'name' then c ->> 'name' else name end,
       bio = case when c ? 'bio' then c ->> 'bio' else bio end,
       image = case when c ? 'image' then c ->> 'image' else image end
     from cast($2::text as jsonb) c
     where id = $1
     returning ${PROFILE}`,
    [id, JSON.stringify(changes)],
  );
  return theRow(rows);
}

/** False if the password has changed since `player` was read. */
export async function replacePassword(sql: Sql, player: Player, newHash: string): Promise<boolean> {
  const rows = await sql.query(
    'update players set password_hash = $3 where id = $1 and password_hash = $2 returning id',
    [player.id, player.passwordHash, newHash],
  );
  return rows.length > 0;
}
