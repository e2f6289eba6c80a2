// The entries that stand in a ladder's table, and their matches.

import type { Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import {
  higherSlotOf,
  inSlots,
  matchBetween,
  OUTCOME,
  type PlacedSlot,
  type Slot,
  sidesOf,
} from '../rules/ladder.js';
import { FORFEIT, type Match } from '../rules/match.js';
import { ENTRY } from './entries.js';
import type { Tournament } from './tournaments.js';

export interface LadderEntry extends Slot, StoredEntry {
  playedAt: Date;
}

const SLOT = 'slot, player_id as player, digest';
const LADDER_ENTRY = `${SLOT}, ${ENTRY}, played_at as "playedAt"`;
const ARRAYS = ['wins', 'losses', 'draws', 'scored', 'scores', 'rivals_scores'];

/** In the order of their placements. */
export function readSlots(sql: Sql, tournament: number): Promise<PlacedSlot[]> {
  return sql.query(`select ${SLOT}, outcomes from ladder_entries where tournament_id = $1 order by turn`, [
    tournament,
  ]);
}

/** The player's own, or the lowest that is free. */
export async function slotFor(sql: Sql, tournament: number, player: number): Promise<number> {
  const [row] = await sql.query<{ slot: number | null }>(
    `select coalesce((select slot from ladder_entries where player_id = $2 and tournament_id = $1), min(place) filter (where place < slot), count(*)) as slot
     from (select slot, row_number() over (order by slot) - 1 as place from ladder_entries where tournament_id = $1) taken`,
    [tournament, player],
  );
  return row?.slot ?? 0;
}

/** Those in the slots after `slot`, in order. */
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

/** In place of the player's earlier one. `matches` are by their rivals' slots. */
export async function putLadderEntry(
  sql: Sql,
  { rowId, revision }: Tournament,
  { slot, player, digest, deck, boost, text, botHash, outcomes }: PlacedSlot & StoredEntry,
  matches: ReadonlyMap<number, Match>,
): Promise<void> {
  const items = inSlots(matches).map((match) =>
    match
      ? [
          ...sidesOf(match, player, match.firstWins, match.secondWins),
          match.draws,
          match.scored,
          ...sidesOf(match, player, match.firstScore, match.secondScore),
        ]
      : [],
  );
  const arrays = ARRAYS.map((column, index) => {
    const array = items.map((item) => item[index] ?? 0);
    return [column, array.some(Boolean) ? `{${array}}` : null];
  });
  const row = {
    tournament_id: rowId,
    slot,
    player_id: player,
    turn: revision,
    deck,
    boost,
    entry: text,
    digest,
    bot_hash: botHash,
    outcomes,
    ...Object.fromEntries(arrays),
  };
  await deleteLadderEntry(sql, rowId, player);
  await sql.query(
    `insert into ladder_entries (${Object.keys(row)})
     select ${Object.keys(row)} from json_populate_record(null::ladder_entries, $1::text::json)`,
    [JSON.stringify(row)],
  );
}

/** With the battles of its matches, which only bots have. */
export async function deleteLadderEntry(sql: Sql, tournament: number, player: number): Promise<void> {
  await sql.query(
    `with gone as (delete from ladder_entries where player_id = $2 and tournament_id = $1 returning slot, bot_hash)
     delete from battles where tournament_id = $1 and match = any(array(
       select ${numberOf('least(gone.slot, rival.slot)', 'greatest(gone.slot, rival.slot)')} from gone, ladder_entries rival
       where gone.bot_hash is not null and rival.tournament_id = $1 and rival.slot <> gone.slot))`,
    [tournament, player],
  );
}

export async function deleteLadderEntries(sql: Sql, tournament: number): Promise<void> {
  await sql.query(
    'with gone as (delete from ladder_entries where tournament_id = $1) delete from battles where tournament_id = $1',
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
  items: [number, number, number, number, number, number];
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
       json_build_array(${ARRAYS.map((array) => `coalesce(later.${array}[earlier.slot + 1], 0)`)}) as items
     from (${player === undefined ? ALL_PAIRS : PAIRS_OF_PLAYER}) pair,
       lateral (select * from ladder_entries where tournament_id = $1 and slot in (one, other) order by turn desc limit 1) later,
       lateral (select * from ladder_entries where tournament_id = $1 and slot = one + other - later.slot limit 1) earlier`,
    [rowId, after, limit, player ?? higherSlotOf(after + 1)],
  );
  const matches = rows.map(
    ({ later, earlier, outcome, items: [wins, losses, draws, scored, own, rivals] }) => {
      const match = matchBetween(later, earlier, seed);
      [match.firstWins, match.secondWins] = sidesOf(match, later.player, wins, losses);
      [match.firstScore, match.secondScore] = sidesOf(match, later.player, own, rivals);
      return { ...match, draws, scored, forfeit: outcome === OUTCOME.failed ? FORFEIT.both : 0 };
    },
  );
  return matches.sort((one, other) => one.number - other.number);
}
