import { CHANNELS, type Session, type Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { migrate } from '../migrate.js';

/** The tables that a backup holds, each after those that it refers to. */
export const DATA_TABLES = [
  'players',
  'invitations',
  'packages',
  'cards',
  'deals',
  'ledger',
  'idempotency_keys',
  'standings',
  'bots',
  'battles',
  'running_battles',
  'moves',
  'inboxes',
  'events',
  'tournaments',
  'tournament_entries',
  'tournament_rounds',
  'tournament_matches',
  'ladder_entries',
  'submissions',
  'suspended_entries',
  'reference_bots',
  'side_matches',
  'bot_battles',
  'bot_shares',
] as const;

export async function isSecure(sql: Sql): Promise<boolean> {
  return theRow(await sql.query<{ secure: boolean }>('select secure from store')).secure;
}

export async function markSecure(sql: Sql): Promise<void> {
  await sql.query('update store set secure = true where not secure');
}

/** Tells running servers that the rows they knew are gone. */
export async function startEpoch(sql: Session): Promise<void> {
  await sql.script(
    `update store set epoch = gen_random_uuid(); ${Object.values(CHANNELS)
      .map((channel) => `notify ${channel};`)
      .join(' ')}`,
  );
}

/** Running servers reach the tables in many orders, so this may lose a deadlock. It then starts over, or at last throws. */
export async function lockTables(sql: Session, tables: string): Promise<void> {
  await sql.script(`do $$ begin
    for attempt in 1..20 loop
      begin lock table ${tables}; return; exception when deadlock_detected then null; end;
    end loop;
    raise 'Running servers keep the tables locked, so nothing was changed. Try again, or stop them first.';
  end $$`);
}

/** Ids go on counting, so that nothing a running server still holds can name a new row. */
export async function emptyStore(sql: Session): Promise<void> {
  await migrate(sql);
  const tables = `tickets, attempts, sessions, ${DATA_TABLES.join(', ')}`;
  await lockTables(sql, tables);
  await sql.script(`truncate ${tables}; update store set secure = false`);
  await startEpoch(sql);
}
