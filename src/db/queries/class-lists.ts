// What class lists say of accounts. None of it may reach anyone but the admin.
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { nameKey } from './players.js';

export type KeptColumn = [header: string, cell: string];

interface ClassListEntry {
  realName: string | null;
  /** Null for an account that is on no class list. */
  keptColumns: KeptColumn[] | null;
}

export interface ListedAccount extends ClassListEntry {
  id: number;
  username: string;
  profileName: string | null;
  neverLoggedIn: boolean;
}

const ENTRY = 'real_name as "realName", kept_columns as "keptColumns"';

/** Gives a lookup of the account behind any of these usernames. With `lock`, call it in a transaction. */
export async function findAccounts(sql: Sql, usernames: readonly string[], { lock = false } = {}) {
  const rows = await sql.query<ListedAccount>(
    `select id, username, name as "profileName", never_logged_in as "neverLoggedIn", ${ENTRY}
     from players where name_key = any($1::text[]) ${lock ? 'order by id for no key update' : ''}`,
    [usernames.map(nameKey)],
  );
  const byKey = new Map(rows.map((row) => [nameKey(row.username), row]));
  return (username: string) => byKey.get(nameKey(username));
}

/** Call it with the accounts locked. An account without a `passwordHash` keeps its password. */
export async function updateAccounts(
  sql: Sql,
  accounts: readonly (ListedAccount & { passwordHash: string | undefined })[],
): Promise<void> {
  await sql.query(
    `update players p set real_name = "realName", kept_columns = "keptColumns", name = "profileName",
       password_hash = coalesce("passwordHash", password_hash)
     from json_to_recordset($1::text::json)
       as a (id int, "realName" text, "keptColumns" json, "profileName" text, "passwordHash" text)
     where p.id = a.id`,
    [JSON.stringify(accounts)],
  );
}

export async function readClassListEntry(sql: Sql, playerId: number): Promise<ClassListEntry> {
  return theRow(await sql.query<ClassListEntry>(`select ${ENTRY} from players where id = $1`, [playerId]));
}

export async function setRealName(sql: Sql, playerId: number, realName: string | null): Promise<void> {
  await sql.query('update players set real_name = $2 where id = $1', [playerId, realName]);
}
