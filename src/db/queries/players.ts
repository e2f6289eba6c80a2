import { BUILT_IN_GAMES } from '../../games/built-in.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { lookAlikeKey } from './look-alikes.js';

export const ADMIN_KEY = 'admin';

/**
 * Whether a player who has had no rated battle in a game is on its scoreboard, as SQL. The course wants that in
 * the built-in games. In a plugin's, most players may never play.
 */
export const isListedUnplayed = (player: string, game: string) =>
  `${player}.name_key <> '${ADMIN_KEY}' and ${player}.ban is null and ${game} = any('{${BUILT_IN_GAMES.names}}')`;

export interface Player {
  id: number;
  username: string;
  passwordHash: string;
  /** The reason, if the player is banned. */
  ban: string | null;
  /** True until the password has been given rightly for the first time. */
  neverLoggedIn: boolean;
}

export type Profile = { Username: string } & Record<'Name' | 'Bio' | 'Image', string | null>;

const PLAYER = 'id, username, password_hash as "passwordHash", ban, never_logged_in as "neverLoggedIn"';
const PROFILE = 'username as "Username", name as "Name", bio as "Bio", image as "Image"';

/** In UTF-16 units. Any spelling of a name fits, and a bound is needed because normalising takes quadratic time. */
export const MAX_SPELLING_LENGTH = 255;
const NOT_ASCII = /[^ -~]/;

/**
 * A username in NFC and without case. The way through upper case folds `ß` and a final sigma too.
 * A text that is too long for a name gives the empty key, which is nobody's.
 */
export function nameKey(username: string): string {
  if (username.length > MAX_SPELLING_LENGTH) return '';
  if (!NOT_ASCII.test(username)) return username.toLowerCase();
  return username.normalize('NFD').toLowerCase().toUpperCase().toLowerCase().normalize('NFC');
}

/** Returns those whose name was not taken. */
export function insertPlayers(
  sql: Sql,
  newcomers: readonly (Profile & { passwordHash: string })[],
): Promise<Pick<Player, 'id' | 'username'>[]> {
  const rows = newcomers.map(({ Username, Name, Bio, Image, passwordHash }) => [
    Username,
    nameKey(Username),
    passwordHash,
    lookAlikeKey(Username),
    Name,
    Bio,
    Image,
  ]);
  return sql.query(
    `with player as (
       insert into players (username, name_key, password_hash, look_alike_key, name, bio, image, never_logged_in)
       select r ->> 0, r ->> 1, r ->> 2, r ->> 3, r ->> 4, r ->> 5, r ->> 6, true from jsonb_array_elements($1::text::jsonb) r
       on conflict (name_key) do nothing
       returning *
     ), standing as (
       insert into standings (player_id, game, listed) select p.id, g.name, ${isListedUnplayed('p', 'g.name')} from player p, games g
     )
     select id, username from player`,
    [JSON.stringify(rows)],
  );
}

export async function findPlayer(sql: Sql, username: string): Promise<Player | undefined> {
  const [player] = await sql.query<Player>(`select ${PLAYER} from players where name_key = $1`, [
    nameKey(username),
  ]);
  return player;
}

/** Also finds a deleted player by their placeholder, under which their battles and matches stay. */
export async function findPlayerId(sql: Sql, shownName: string): Promise<number | undefined> {
  const [, id] = /^\(deleted-(\d{1,9})\)$/i.exec(shownName) ?? [];
  if (!id) return (await findPlayer(sql, shownName))?.id;
  return (await sql.query<{ id: number }>('select id from players where id = $1 and deleted', [id]))[0]?.id;
}

export function unknownPlayer(username: string): Refusal {
  return new Refusal('unknown_player', `No player is called "${excerpt(username)}".`);
}

export function banned(reason = ''): Refusal {
  return new Refusal('banned', `The admin has banned you.${reason && ` The reason: ${reason}`}`);
}

/**
 * Every change that a player makes to coins, cards, decks, deals, friends or entries first locks the players
 * whose they are. Taking the locks in id order is what rules out deadlocks. Returns the actor's coins, and
 * refuses if a ban or a deletion has come since their token was checked.
 */
export async function lockPlayers(sql: Sql, actorId: number, otherId = actorId): Promise<number> {
  const rows = await sql.query<{ id: number; coins: number; ban: string | null; deleted: boolean }>(
    'select id, coins, ban, deleted from players where id = any($1::int[]) order by id for no key update',
    [[actorId, otherId]],
  );
  const actor = rows.find(({ id }) => id === actorId);
  if (!actor || actor.deleted) throw new Refusal('invalid_token', 'This account is gone.');
  if (actor.ban !== null) throw banned(actor.ban);
  return actor.coins;
}

/** For a change to an account, banned or not. This lock also holds back the player's first standing in a game. */
export async function lockAccount(sql: Sql, username: string): Promise<Player & { coins: number }> {
  const [player] = await sql.query<Player & { coins: number }>(
    `select ${PLAYER}, coins from players where name_key = $1 for update`,
    [nameKey(username)],
  );
  if (!player) throw unknownPlayer(username);
  return player;
}

export type ListedPlayer = Pick<Profile, 'Username' | 'Name'> & {
  key: string;
  Coins: number;
  Banned: boolean;
};

/** Those whose username starts with `prefix`, in the order of their keys. It is for the admin, as it has real names. */
export function listPlayers(
  sql: Sql,
  { prefix, part }: { prefix: string; part: string },
  afterKey: string,
  limit: number,
): Promise<ListedPlayer[]> {
  // The store's own lower() may know only ASCII, so the pattern names each letter in both cases.
  const pattern = [...part.normalize('NFC')]
    .map((letter) => `(${[letter.toLowerCase(), letter.toUpperCase()].map(asLiteral).join('|')})`)
    .join('');
  return sql.query(
    `select name_key as key, username as "Username", coalesce(real_name, name) as "Name", coins as "Coins", ban is not null as "Banned"
     from players where name_key >= $1 and name_key < $1 || chr(1114111) and name_key > $2 and not deleted
       and ($4 = '' or username ~ $4 or coalesce(real_name, name) ~ $4)
     order by name_key limit $3`,
    [nameKey(prefix), afterKey, limit, pattern],
  );
}

/** For a regular expression of PostgreSQL's. */
function asLiteral(text: string): string {
  return text.replace(/[^\p{L}\p{N}\P{ASCII}]/gu, '\\$&');
}

/** False if the player has claimed already on this UTC day. */
export async function noteDailyClaim(sql: Sql, id: number): Promise<boolean> {
  const rows = await sql.query(
    `update players set claimed_on = today from cast(now() at time zone 'UTC' as date) today
     where id = $1 and (claimed_on < today) is not false returning id`,
    [id],
  );
  return rows.length > 0;
}

export async function readProfile(sql: Sql, id: number): Promise<Profile> {
  return theRow(await sql.query<Profile>(`select ${PROFILE} from players where id = $1`, [id]));
}

/** A missing key keeps its value, and `null` clears it. */
export async function updateProfile(
  sql: Sql,
  id: number,
  { Name, Bio, Image }: Partial<Omit<Profile, 'Username'>>,
): Promise<void> {
  await sql.query(
    `update players set
       name = case when c ? 'Name' then c ->> 'Name' else name end,
       bio = case when c ? 'Bio' then c ->> 'Bio' else bio end,
       image = case when c ? 'Image' then c ->> 'Image' else image end
     from cast($2::text as jsonb) c
     where id = $1`,
    [id, JSON.stringify({ Name, Bio, Image })],
  );
}

/** False if the password has changed since `player` was read. */
export async function replacePassword(sql: Sql, player: Player, newHash: string): Promise<boolean> {
  const rows = await sql.query(
    'update players set password_hash = $3 where id = $1 and password_hash = $2 returning id',
    [player.id, player.passwordHash, newHash],
  );
  return rows.length > 0;
}

/** Notes nothing if the password has changed since `player` was read, as the new one has not been used. */
export async function noteFirstLogin(sql: Sql, { id, passwordHash }: Player): Promise<void> {
  await sql.query('update players set never_logged_in = false where id = $1 and password_hash = $2', [
    id,
    passwordHash,
  ]);
}

export async function namesById(sql: Sql, players: readonly number[]) {
  const rows = await sql.query<{ id: number; name: string }>(
    'select id, username as name from players where id = any($1::int[])',
    [players],
  );
  const names = new Map(rows.map(({ id, name }) => [id, name]));
  return (player: number) => names.get(player) as string;
}
