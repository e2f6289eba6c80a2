// Who has a row in a tournament's grades. None of it may reach anyone but the admin.
import type { Sql } from '../../db/backends/backend.js';
import type { KeptColumn } from '../../db/queries/class-lists.js';
import type { Out } from '../rules/crosstable.js';

export interface Student {
  id: number;
  username: string;
  name: string | null;
  keptColumns: KeptColumn[] | null;
  /** When the bot that counts was sent. */
  sentAt: Date | null;
  /** For a player who no longer has an entry, how they lost it. */
  left: Out | null;
}

/** Every entrant, everyone who has sent a bot, and every account from a class list, in the order of their usernames. */
export function listStudents(
  sql: Sql,
  tournament: number,
): Promise<{ id: number; contender: number | null }[]> {
  return sql.query(
    `select id, (select seed from tournament_entries where player_id = p.id and tournament_id = $1) as contender
     from players p where id = any(array(
       select id from players where kept_columns is not null
       union select player_id from tournament_entries where tournament_id = $1
       union select player_id from submissions where tournament_id = $1)) order by name_key`,
    [tournament],
  );
}

/** In the order asked. */
export function readStudents(sql: Sql, tournament: number, players: readonly number[]): Promise<Student[]> {
  const own = 'tournament_id = $1 and player_id = p.id';
  return sql.query(
    `select p.id, username, coalesce(real_name, name) as name, kept_columns as "keptColumns",
       (select sent_at from submissions where ${own} and number = e.submission) as "sentAt",
       case when e.id is null then coalesce(
         (select 'removed' from suspended_entries where ${own}),
         (select out from submissions where ${own} order by number desc limit 1)) end as left
     from unnest($2::int[]) with ordinality asked (player, position)
     cross join lateral (select * from players where id = player limit 1) p
     left join lateral (select id, submission from tournament_entries where ${own} limit 1) e on true order by position`,
    [tournament, players],
  );
}

/** The headers of all kept columns, in the order of their lists. */
export async function readKeptHeaders(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ header: string }>(
    `select pair ->> 0 as header from players, json_array_elements(kept_columns) with ordinality kept (pair, position)
     where kept_columns is not null group by 1 order by min(position), min(id)`,
  );
  return rows.map(({ header }) => header);
}
