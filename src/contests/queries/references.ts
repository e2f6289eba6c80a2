// The organiser's own bots, and the matches that entries have had against them.
import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { ENTRY } from './entries.js';
import type { Tournament } from './tournaments.js';

export interface Reference {
  name: string;
  /** The player among whose bots its source is stored. */
  owner: number;
  stored: StoredEntry;
}

/** Replaces a reference of the same name. */
export async function putReference(sql: Sql, tournament: number, reference: Reference): Promise<void> {
  const { name, owner, stored } = reference;
  await sql.query(
    `insert into reference_bots values ($1, $2, $3, $4, $5)
     on conflict (tournament_id, name) do update set player_id = $3, bot_hash = $4, entry = $5`,
    [tournament, name, owner, stored.botHash, stored.text ?? null],
  );
}

export async function deleteReference(sql: Sql, tournament: number, name: string): Promise<void> {
  await sql.query('delete from reference_bots where tournament_id = $1 and name = $2', [tournament, name]);
}

/** In the order of the tournament's `references`. */
export async function readReferences(sql: Sql, { rowId, references }: Tournament): Promise<Reference[]> {
  const rows = await sql.query<Omit<Reference, 'stored'> & Pick<StoredEntry, 'text' | 'botHash'>>(
    `select name, player_id as owner, entry as text, bot_hash as "botHash"
     from reference_bots where tournament_id = $1 order by array_position($2::text[], name)`,
    [rowId, references],
  );
  return rows.map(({ name, owner, ...own }) => ({ name, owner, stored: { deck: [], boost: null, ...own } }));
}

export interface Challenger extends StoredEntry {
  player: number;
  /** On a ladder, the digest of its entry. In the rounds, its contender. */
  key: string;
  /** The references against which it has a match already. */
  met: string[];
}

/** The bots that are to meet the references in the present stage: all, or those of these players. */
export function readChallengers(
  sql: Sql,
  { rowId, stage }: Tournament,
  players?: readonly number[],
): Promise<Challenger[]> {
  const [key, isDue] =
    stage === 'rounds'
      ? ['seed::text', 'out is null']
      : [
          '(select digest from ladder_entries where player_id = e.player_id and tournament_id = $1)',
          '(queued is null or placed_for = queued)',
        ];
  return sql.query(
    `select player_id as player, ${ENTRY}, ${key} as key,
       array(select subject::text from side_matches where tournament_id = $1 and purpose = $2 and player_id = e.player_id) as met
     from tournament_entries e
     where tournament_id = $1 and bot_hash is not null and ${isDue} and (player_id = any($3::int[])) is not false order by id desc`,
    [rowId, stage, players ?? null],
  );
}

interface ReferenceMatch {
  contender: number;
  name: string;
  share: number | null;
}

/** By contender, the share of battles won against each reference. It is null until that match has ended. */
export async function readReferenceShares(
  sql: Sql,
  { rowId, references }: Tournament,
  isSeeded: boolean,
): Promise<(contender: number | undefined) => Record<string, number | null>> {
  const seed = '(select seed from tournament_entries where player_id = s.player_id and tournament_id = $1)';
  const rows =
    references.length === 0
      ? []
      : await sql.query<ReferenceMatch>(
          `select ${isSeeded ? seed : 'player_id'} as contender, subject as name, share from side_matches s where tournament_id = $1 and purpose = $2`,
          [rowId, isSeeded ? 'rounds' : 'ladder'],
        );
  const shares = new Map(rows.map(({ contender, name, share }) => [`${contender} ${name}`, share]));
  return (contender) =>
    Object.fromEntries(references.map((name) => [name, shares.get(`${contender} ${name}`) ?? null]));
}

/** By reference, the ids of the player's battles against it in the present stage. */
export async function readReferenceBattleIds(sql: Sql, { rowId, stage }: Tournament, player: number) {
  const rows = await sql.query<{ name: string; ids: string[] }>(
    `select subject as name, to_json(battle_ids) as ids from side_matches
     where tournament_id = $1 and purpose = $2 and player_id = $3 order by subject`,
    [rowId, stage, player],
  );
  return Object.fromEntries(rows.map(({ name, ids }) => [name, ids]));
}
