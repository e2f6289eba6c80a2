// What went wrong in an entry's matches, for its owner to read.
import type { Sql } from '../backends/backend.js';

const KEPT_FAULTS = 10;

interface EntryFault {
  Match: number;
  Reason: string;
  Output: string;
}

export interface PlayersFault extends EntryFault {
  player: number;
}

/** Holds back a deletion, which must find every fault that it is to erase. */
export async function holdEntry(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query(
    'select from tournament_entries where player_id = $2 and tournament_id = $1 for no key update',
    [tournament, player],
  );
}

/** SQL for an entry's last few faults, once the array `added` has joined them. */
export const faultsWith = (added: string) =>
  `(select joined[cardinality(joined) - ${KEPT_FAULTS - 1}:] from array_cat(faults, ${added}) joined)`;

/** Lock the tournament first, or hold the entry. */
export async function addFaults(
  sql: Sql,
  tournament: number,
  faults: readonly PlayersFault[],
): Promise<void> {
  if (faults.length === 0) return;
  const texts: Record<number, string[]> = {};
  // As text, since PostgreSQL cannot look into JSON with some escapes.
  for (const { player, ...fault } of faults)
    texts[player] = [...(texts[player] ?? []), JSON.stringify(fault)].slice(-KEPT_FAULTS);
  await sql.query(
    `with given as materialized (select $3::text::jsonb as by_player)
     update tournament_entries
     set faults = ${faultsWith('array(select jsonb_array_elements_text(by_player -> player_id::text) from given)')}
     where player_id = any($2::int[]) and tournament_id = $1`,
    [tournament, Object.keys(texts).map(Number), JSON.stringify(texts)],
  );
}

export async function clearFaults(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query(
    'update tournament_entries set faults = null where player_id = $2 and tournament_id = $1 and faults is not null',
    [tournament, player],
  );
}

/** Oldest first. */
export async function readFaults(sql: Sql, tournament: number, player: number): Promise<EntryFault[]> {
  const rows = await sql.query<{ fault: string }>(
    'select unnest(faults) as fault from tournament_entries where player_id = $2 and tournament_id = $1',
    [tournament, player],
  );
  return rows.map(({ fault }) => JSON.parse(fault));
}
