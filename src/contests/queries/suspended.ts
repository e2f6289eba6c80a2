// The entries that a ban has taken out of open tournaments. Lock the player first.
import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { ENTRY, OWN_COLUMNS } from './entries.js';

/** Keeps a copy of the player's entry, if they have one. */
export async function suspendEntry(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query(
    `insert into suspended_entries (player_id, tournament_id, ${OWN_COLUMNS})
     select player_id, tournament_id, ${OWN_COLUMNS} from tournament_entries where player_id = $2 and tournament_id = $1`,
    [tournament, player],
  );
}

/** Takes them all out, in the order in which to lock their tournaments. */
export function takeSuspended(sql: Sql, player: number): Promise<(StoredEntry & { tournament: string })[]> {
  return sql.query(
    `with taken as (delete from suspended_entries where player_id = $1 returning *)
     select ${ENTRY}, (select public_id from tournaments where id = tournament_id) as tournament from taken order by tournament_id`,
    [player],
  );
}
