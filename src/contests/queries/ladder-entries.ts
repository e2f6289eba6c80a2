// The entries that stand in a ladder's table, and their matches.

import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import {
  COUNTS,
  heldMatch,
  higherSlotOf,
  matchBetween,
  type PlacedSlot,
  type Placement,
  type Slot,
  seenBy,
} from '../rules/ladder.js';
import type { Match } from '../rules/match.js';
import { ENTRY } from './entries.js';
import type { Tournament } from './tournaments.js';

export interface LadderEntry extends Slot, StoredEntry {
  playedAt: Date;
}

const SLOT = 'slot, player_id as player, digest';
const LADDER_ENTRY = `${SLOT}, ${ENTRY}, played_at as "playedAt"`;
const ARRAYS: Record<(typeof COUNTS)[number], string> = {
  firstWins: 'wins',
  secondWins: 'losses',
  draws: 'draws',
  scored: 'scored',
  firstScore: 'scores',
  secondScore: 'rivals_scores',
  samples: 'samples',
  leadSquares: 'lead_squares',
  firstSquares: 'score_squares',
  secondSquares: 'rivals_score_squares',
  repeated: 'repeated',
};

/** In the order of their placements. */
export function readSlots(sql: Sql, tournament: number): Promise<PlacedSlot[]> {
  return sql.query(`select ${SLOT}, outcomes from ladder_entries where tournament_id = $1 order by turn`, [
    tournament,
  ]);
}

/** The slot that the player has, or else the lowest free one. */
export async function slotFor(sql: Sql, tournament: number, player: number): Promise<number> {
  const [row] = await sql.query<{ slot: number | null }>(
    `select coalesce((select slot from ladder_entries where player_id = $2 and tournament_id = $1), min(place) filter (where place < slot), count(*)) as slot
     from (select slot, row_number() over (order by slot) - 1 as place from ladder_entries where tournament_id = $1) taken`,
    [tournament, player],
  );
  return row?.slot ?? 0;
}

/** The entries in the slots after `slot`, in order. */
export function entriesAfter(
  sql: Sql,
  tournament: number,
  slot: number,
  limit: number,
): Promise<LadderEntry[]> {
  return sql.query(
    `select ${LADDER_ENTRY} from ladder_entries where tournament_id = $1 and slot > $2 order by slot limit $3`,
    [tournament, slot, limit],
  );
}

export async function findLadderEntry(sql: Sql, { rowId, game }: Tournament, player: number) {
  const [entry] = await sql.query<LadderEntry & { name: string; elo: number | null }>(
    `select ${LADDER_ENTRY}, (select username from players where id = $2) as name,
       (select elo from standings where player_id = $2 and game = $3) as elo
     from ladder_entries where player_id = $2 and tournament_id = $1`,
    [rowId, player, game],
  );
  return entry;
}

/** As the JSON text of `Placement`s in order, since only a thread is to spend time on it. */
export async function readPlacements(sql: Sql, tournament: number): Promise<string> {
  const rows = await sql.query<{ text: string }>(
    `select json_build_object('slot', slot, 'player', player_id, 'digest', digest, 'turn', turn, 'outcomes', outcomes,
       'counts', json_strip_nulls(json_build_object(${COUNTS.map((key) => `'${key}', ${ARRAYS[key]}`)})))::text as text
     from ladder_entries where tournament_id = $1 order by turn`,
    [tournament],
  );
  return `[${rows.map(({ text }) => text)}]`;
}

const MATCH_COLUMNS = ['outcomes', ...Object.values(ARRAYS)];

function rowOf({ slot, player, digest, turn, outcomes, counts }: Placement) {
  const arrays = Object.fromEntries(COUNTS.map((key) => [ARRAYS[key], counts[key] ?? null]));
  return { slot, player_id: player, digest, turn, outcomes, ...arrays };
}

/** Replaces the player's earlier placement. */
export async function putPlacement(
  sql: Sql,
  tournament: number,
  placement: Placement,
  { deck, boost, text, botHash }: StoredEntry,
): Promise<void> {
  const row = { ...rowOf(placement), tournament_id: tournament, deck, boost, entry: text, bot_hash: botHash };
  await deleteLadderEntry(sql, tournament, placement.player);
  await sql.query(
    `insert into ladder_entries (${Object.keys(row)})
     select ${Object.keys(row)} from json_populate_record(null::ladder_entries, $1::text::json)`,
    [JSON.stringify(row)],
  );
}

export async function updatePlacements(
  sql: Sql,
  tournament: number,
  placements: readonly Placement[],
): Promise<void> {
  if (placements.length === 0) return;
  await sql.query(
    `update ladder_entries e set (${MATCH_COLUMNS}) = (${MATCH_COLUMNS.map((column) => `n.${column}`)})
     from json_populate_recordset(null::ladder_entries, $2::text::json) n
     where e.tournament_id = $1 and e.slot = n.slot and e.slot = any($3::smallint[])`,
    [tournament, JSON.stringify(placements.map(rowOf)), placements.map(({ slot }) => slot)],
  );
}

/** Only bots' battles are stored. They can still be read by their ids, until the sweep takes them. */
const RETIRE = 'update battles set match = null, retired_at = now() where tournament_id = $1';

export async function deleteLadderEntry(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query(
    `with gone as (delete from ladder_entries where player_id = $2 and tournament_id = $1 returning slot, bot_hash)
     ${RETIRE} and match = any(array(
       select ${numberOf('least(gone.slot, rival.slot)', 'greatest(gone.slot, rival.slot)')} from gone, ladder_entries rival
       where gone.bot_hash is not null and rival.tournament_id = $1 and rival.slot <> gone.slot))`,
    [tournament, player],
  );
}

export async function deleteLadderEntries(sql: Sql, tournament: number): Promise<void> {
  await sql.query(
    `with gone as (delete from ladder_entries where tournament_id = $1) ${RETIRE} and match > 0`,
    [tournament],
  );
}

/** Sets a ladder's table and battles aside, so that its rounds can have their own. */
export async function keepLadder(sql: Sql, tournament: number): Promise<void> {
  await sql.query(
    `with kept as (update tournaments set ladder_lines = lines, ladder_estimates = estimates where id = $1)
     update battles set match = -match where tournament_id = $1 and match > 0`,
    [tournament],
  );
}

const numberOf = (low: string, high: string) => `${high}::int * (${high} - 1) / 2 + ${low} + 1`;

/** Pairs of slots, in the order of their matches' numbers. `$2` is the number before the first, and `$3` their limit. */
const ALL_PAIRS = `
  select low.slot as one, high.slot as other from ladder_entries high, lateral (
    select slot from ladder_entries
    where tournament_id = $1 and slot < high.slot and slot > $2::int - (${numberOf('0', 'high.slot')}) order by slot limit $3) low
  where tournament_id = $1 and high.slot >= $4 order by high.slot, low.slot limit $3`;

const PAIRS_OF_PLAYER = `
  select own.slot as one, rival.slot as other
  from (select slot from ladder_entries where player_id = $4 and tournament_id = $1 limit 1) own, ladder_entries rival
  where tournament_id = $1 and rival.slot <> own.slot
    and ${numberOf('least(own.slot, rival.slot)', 'greatest(own.slot, rival.slot)')} > $2::int
  order by rival.slot limit $3`;

const slotOf = (row: string) =>
  `json_build_object('slot', ${row}.slot, 'player', ${row}.player_id, 'digest', ${row}.digest) as ${row}`;

interface MatchRow {
  later: Slot;
  earlier: Slot;
  outcome: string;
  items: (number | null)[];
}

/** Up to `limit` of the matches after the one numbered `after`. */
export async function readLadderMatches(
  sql: Sql,
  { rowId, seed }: Tournament,
  after: number,
  limit: number,
  player?: number,
): Promise<Match[]> {
  const rows = await sql.query<MatchRow>(
    `select ${slotOf('later')}, ${slotOf('earlier')}, substr(later.outcomes, earlier.slot + 1, 1) as outcome,
       json_build_array(${COUNTS.map((key) => `later.${ARRAYS[key]}[earlier.slot + 1]`)}) as items
     from (${player === undefined ? ALL_PAIRS : PAIRS_OF_PLAYER}) pair,
       lateral (select * from ladder_entries where tournament_id = $1 and slot in (one, other) order by turn desc limit 1) later,
       lateral (select * from ladder_entries where tournament_id = $1 and slot = one + other - later.slot limit 1) earlier`,
    [rowId, after, limit, player ?? higherSlotOf(after + 1)],
  );
  const matches = rows.map(({ later, earlier, outcome, items }) => {
    const { number, first, dice } = matchBetween(later, earlier, seed);
    const counts = Object.fromEntries(COUNTS.map((key, index) => [key, items.slice(index, index + 1)]));
    const held = heldMatch({ outcomes: outcome, counts }, 0, [later.player, earlier.player]);
    return { ...seenBy(first, held), number, dice: dice as string };
  });
  return matches.sort((one, other) => one.number - other.number);
}
