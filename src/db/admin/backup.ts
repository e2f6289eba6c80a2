import { messageOf, UserError } from '../../lib/errors.js';
import type { Session, Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { migrate, storedVersion } from '../migrate.js';
import { completeOldRows } from '../old-rows.js';
import { SHORT_MOVES } from '../queries/battles.js';
import { GAME_NOW } from '../queries/game-clock.js';
import { ADMIN_KEY } from '../queries/players.js';
import { storedGames } from '../queries/standings.js';
import type { Backup, Manifest } from './backup-file.js';
import { DATA_TABLES, isSecure, lockTables, markSecure, startEpoch } from './store.js';

// A player's row may hold an image of a megabyte or two, and a tournament's the table of thousands.
const LONG_ROWS = [
  'players',
  'tournaments',
  'tournament_rounds',
  'tournament_entries',
  'running_battles',
  'ladder_entries',
  'bot_battles',
  'submissions',
  'suspended_entries',
  'side_matches',
];
/** A bot's row can have 8 MB. */
const rowsPerFetch = (table: string) => (table === 'bots' ? 4 : LONG_ROWS.includes(table) ? 50 : 2_000);
const INSERT_CHARACTERS = 1_000_000;
/** Today's columns by the names that they have in older backups. */
const OLD_NAMES: Record<string, string> = { look_alike_key: 'look' };
const DROPPED_COLUMNS = ['bot', 'lost_tries', 'lapsed_after'];
/** In a backup of 2.0.0, each entry and running battle holds its bot's source. */
const INSERT_OLD_BOTS = `insert into bots
  select coalesce(player_id, case server_seat when 0 then first_id else second_id end), encode(sha256(source), 'hex'), 'javascript', source
  from json_to_recordset($1::text::json) as saved (player_id int, server_seat int, first_id int, second_id int, bot text),
    convert_to(bot, 'UTF8') source
  where bot is not null on conflict do nothing`;

type Table = Manifest['tables'][number];

/**
 * Reads the store without migrating it, so that the release that wrote it can restore the backup. Call it in one snapshot,
 * and read the rows before that ends.
 */
export async function readStore(sql: Session): Promise<Backup> {
  const tables: Table[] = [];
  for (const name of DATA_TABLES) {
    const columns = (await columnsOf(sql, name)).map((column) => column.name);
    if (columns.length === 0) continue;
    const { count } = theRow(await sql.query<{ count: number }>(`select count(*) from ${name}`));
    tables.push({ name, columns, rows: count });
  }
  const games = await storedGames(sql);

  async function* rows(): AsyncGenerator<string> {
    for (const table of tables) {
      if (table.name === 'battles' && table.columns.includes('moves')) {
        yield* linesOf(table, `moves is null or ${SHORT_MOVES} is not null`, rowsPerFetch(table.name));
        yield* linesOf(table, `moves is not null and ${SHORT_MOVES} is null`, 1);
      } else yield* linesOf(table, 'true', rowsPerFetch(table.name));
    }
  }

  let cursors = 0;
  async function* linesOf(
    { name, columns }: Table,
    condition: string,
    atOnce: number,
  ): AsyncGenerator<string> {
    const cursor = `dump_${cursors++}`;
    // Not `to_jsonb`, which reorders keys and refuses some strings that a `json` column can hold.
    await sql.script(`declare ${cursor} cursor for
      select to_json(t)::text as line from (select ${columns.join(', ')} from ${name} where ${condition}) t`);
    for (;;) {
      const fetched = await sql.query<{ line: string }>(`fetch ${atOnce} from ${cursor}`);
      if (fetched.length === 0) break;
      for (const { line } of fetched) yield line;
    }
  }
  return {
    manifest: { schema: await storedVersion(sql), secure: await isSecure(sql), games, tables },
    rows: rows(),
  };
}

/** Call it in one transaction. A column that is newer than the backup gets its default. */
export async function fillStore(sql: Session, { manifest, rows }: Backup): Promise<void> {
  await migrate(sql);
  await lockTables(sql, `games, sessions, ${DATA_TABLES.join(', ')}`);
  await removeUnusedAdmin(sql);
  const used = await sql.query(
    'select from players union all select from cards union all select from tournaments limit 1',
  );
  if (used.length > 0)
    throw new UserError('This store is not empty. Restore into a new one, or run mtcg reset --yes first.');

  const lines = rows[Symbol.asyncIterator]();
  for (const table of manifest.tables) {
    // Older backups hold logins, some of which may have been ended since.
    if (table.name === 'sessions') for (let row = 0; row < table.rows; row++) await lines.next();
    else await fillTable(sql, table, lines);
  }
  // Reading on to the end is what checks the file's checksum.
  await lines.next();
  await sql.query('insert into games select unnest($1::text[]) on conflict do nothing', [manifest.games]);
  await completeOldRows(sql, manifest.schema);
  // The game clock is this store's own, so each present turn begins anew.
  await sql.query(`update running_battles set turn_at = ${GAME_NOW}, due_at = now(), held_until = null`);
  if (manifest.secure) await markSecure(sql);
  await startEpoch(sql);
  await sql.script(`analyze ${DATA_TABLES.join(', ')}`);
}

/** A secure server makes its admin by itself, so a store that holds only an unused admin still counts as empty. */
async function removeUnusedAdmin(sql: Session): Promise<void> {
  const { isUnused } = theRow(
    await sql.query<{ isUnused: boolean }>(
      `select secure
         and not exists (select from players where name_key <> $1 or num_nonnulls(name, bio, image, real_name) > 0)
         and not exists (select from ledger where kind <> 'signup')
         and not exists (select from tournaments)
         and not exists (select from battles)
         and not exists (select from cards) as "isUnused"
       from store`,
      [ADMIN_KEY],
    ),
  );
  if (!isUnused) return;
  for (const table of ['sessions', 'idempotency_keys', 'ledger', 'standings', 'players']) {
    await sql.script(`delete from ${table}`);
  }
}

async function fillTable(sql: Session, table: Table, lines: AsyncIterator<string>): Promise<void> {
  // Only names that the database itself gave go into the statement.
  const columns = (await columnsOf(sql, table.name)).flatMap(({ name, type }) => {
    const saved = [name, OLD_NAMES[name]].find((candidate) => candidate && table.columns.includes(candidate));
    return saved ? [{ name, saved, type }] : [];
  });
  const hasBots = table.columns.includes('bot');
  if (columns.length < table.columns.filter((name) => !DROPPED_COLUMNS.includes(name)).length)
    throw new UserError(`The backup has unknown columns in ${table.name}.`);
  const jsonColumns = columns.filter(({ type }) => type === 'json').map(({ name }) => name);
  const insert = `insert into ${table.name} (${columns.map(({ name }) => name)})
    select ${columns.map(({ saved, type }) => `${saved}::${type}`)} from json_to_recordset($1::text::json)
      as saved (${columns.map(({ saved, type }) => `${saved} ${type === 'json' ? 'text' : type}`)})`;

  for (let left = table.rows; left > 0; ) {
    let json = '';
    for (; left > 0 && json.length < INSERT_CHARACTERS; left--)
      json += `,${withJsonAsText((await lines.next()).value, jsonColumns)}`;
    const rows = `[${json.slice(1)}]`;
    if (hasBots) await sql.query(INSERT_OLD_BOTS, [rows]);
    await sql.query(insert, [rows]).catch((error: unknown) => {
      throw new UserError(
        `Cannot restore the table ${table.name}: ${messageOf(error)}. Nothing was changed.`,
      );
    });
  }
  const [{ sequence } = { sequence: null }] = await sql.query<{ sequence: string | null }>(
    `select pg_get_serial_sequence($1::text, attname) as sequence from pg_attribute
     where attrelid = $1::text::regclass and attidentity <> ''`,
    [table.name],
  );
  if (sequence) {
    await sql.query(`select setval($1::text, greatest(max(id), nextval($1::text))) from ${table.name}`, [
      sequence,
    ]);
  }
}

/** PostgreSQL would refuse to read a row whose JSON holds a NUL or half a surrogate pair, as a plugin's may. */
function withJsonAsText(line: string, jsonColumns: readonly string[]): string {
  if (jsonColumns.length === 0) return line;
  const row = JSON.parse(line);
  for (const name of jsonColumns) if (row[name] !== null) row[name] = JSON.stringify(row[name]);
  return JSON.stringify(row);
}

/**
 * A missing table has no columns. `cards_version`, which was once called `stamp`, is left out, because a restored version
 * could match what a running server has cached.
 */
function columnsOf(sql: Sql, table: string): Promise<{ name: string; type: string }[]> {
  return sql.query(
    `select attname::text as name, format_type(atttypid, atttypmod) as type from pg_attribute
     where attrelid = to_regclass($1::text) and attnum > 0 and not attisdropped and attname not in ('cards_version', 'stamp') order by attnum`,
    [table],
  );
}
