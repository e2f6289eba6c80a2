// Bots' sources, which are read only to be played, and for their owners.
import type { Sql } from '../backends/backend.js';

/** Of the player's entry, or of the earlier one that stands in the ladder. Nothing once it is replaced or erased. */
export async function readBot(
  sql: Sql,
  tournament: number,
  player: number,
  hash: string,
): Promise<string | undefined> {
  const inTable = (table: string) =>
    `select bot from ${table} where player_id = $2 and tournament_id = $1 and bot_hash = $3`;
  const [row] = await sql.query<{ bot: string | null }>(
    `${inTable('tournament_entries')} union all ${inTable('ladder_entries')} limit 1`,
    [tournament, player, hash],
  );
  return row?.bot ?? undefined;
}

/** Of the seat that the server plays in a running battle. */
export async function readRunningBot(sql: Sql, battle: string): Promise<string | undefined> {
  const [row] = await sql.query<{ bot: string | null }>('select bot from running_battles where id = $1', [
    battle,
  ]);
  return row?.bot ?? undefined;
}

/** How many of a tournament's entries are bots. */
export async function countBots(sql: Sql, tournament: number): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    'select count(bot_hash) from tournament_entries where tournament_id = $1',
    [tournament],
  );
  return row?.count ?? 0;
}

export async function eraseBots(sql: Sql, player: number): Promise<void> {
  await sql.query(
    `with entered as (update tournament_entries set bot = null where player_id = $1 and bot is not null),
       ranked as (update ladder_entries set bot = null where player_id = $1 and bot is not null)
     update running_battles set bot = null
     where (first_id = $1 and server_seat = 0) or (second_id = $1 and server_seat = 1)`,
    [player],
  );
}
