import { GAMES } from '../games/index.js';
import { NOTICE_CHANNEL, type Session, type Sql } from './backends/backend.js';
import { theRow } from './database.js';
import { ADMIN_KEY } from './players.js';

/** The tables that hold players' data, each after those that it refers to. */
export const DATA_TABLES = [
  'players',
  'sessions',
  'invitations',
  'packages',
  'cards',
  'deals',
  'ledger',
  'idempotency_keys',
  'standings',
  'battles',
] as const;

/** Gives every player a standing in each game that the store has not seen before. */
export async function addGames(sql: Session): Promise<void> {
  const names = [...GAMES.keys()];
  const known = await sql.query('select from games where name = any($1::text[])', [names]);
  if (known.length === names.length) return;
  // Holds back registrations, which would miss the new game and be missed by it.
  await sql.script('lock table games');
  await sql.query('insert into games select unnest($1::text[]) on conflict do nothing', [names]);
  await addMissingStandings(sql);
}

export async function addMissingStandings(sql: Sql): Promise<void> {
  await sql.query(
    `insert into standings (player_id, game, listed)
     select p.id, g.name, p.name_key <> $1 from players p, games g
     where not exists (select from standings s where s.player_id = p.id and s.game = g.name)`,
    [ADMIN_KEY],
  );
}

export async function isSecure(sql: Sql): Promise<boolean> {
  return theRow(await sql.query<{ secure: boolean }>('select secure from store')).secure;
}

export async function markSecure(sql: Sql): Promise<void> {
  await sql.query('update store set secure = true where not secure');
}

/** Tells running servers that the players they knew are gone. */
export async function startEpoch(sql: Session): Promise<void> {
  await sql.script(`update store set epoch = gen_random_uuid(); notify ${NOTICE_CHANNEL}`);
}

/** Running servers reach the tables in many orders, so this may lose a deadlock. It then starts over. */
export async function lockTables(sql: Session, tables: string): Promise<void> {
  await sql.script(`do $$ begin
    for attempt in 1..20 loop
      begin lock table ${tables}; return; exception when deadlock_detected then null; end;
    end loop;
  end $$`);
}

/** Ids go on counting, so that nothing a running server still holds can name a new row. */
export async function emptyStore(sql: Session): Promise<void> {
  const tables = `tickets, attempts, ${DATA_TABLES.join(', ')}`;
  await lockTables(sql, tables);
  await sql.script(`truncate ${tables}; update store set secure = false`);
  await startEpoch(sql);
}

/** Deletes a bounded number of rows that have outlived their use. */
export async function sweepExpired(sql: Session): Promise<void> {
  for (const table of ['sessions', 'attempts', 'idempotency_keys']) {
    await sql.query(
      `delete from ${table} where ctid = any(array(
         select ctid from ${table} where expires_at < now() limit 50000 for update skip locked))`,
    );
  }
  await sql.query(`delete from servers where lease_until < now() - interval '15 minutes'`);
}
