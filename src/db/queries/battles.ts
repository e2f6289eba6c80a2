import type { Clock, Pair, PluginId, Side } from '../../games/game.js';
import type { Rules } from '../../games/game-list.js';
import type { Reason } from '../../games/moves/types.js';
import { practiceRivalName, referenceName } from '../../games/record.js';
import type { Sql } from '../backends/backend.js';
import { type Database, EPOCH } from '../database.js';
import {
  ENTRY_COLUMNS,
  type EntryColumns,
  type SeatName,
  type StoredEntry,
  storedEntriesIn,
} from './entries.js';

/** What is settled when a battle starts, besides its players. */
export interface BattleStart extends Rules {
  id: string;
  playedAtMs: number;
  seed: string;
  isRated: boolean;
}

export interface BattlePlayer<Entry = object> {
  id: number;
  name: string;
  entry: Entry;
  eloBefore: number;
  eloAfter: number;
}

/** A battle's place in a tournament. `ordinal` counts a match's battles from 0, the void ones too. */
export interface Place {
  tournament: number;
  /** `null` for a battle of two bots, until a step has counted it. */
  match: number | null;
  ordinal: number;
}

/** What it takes to run a battle's bots again, and what kind of rival the server has played. */
export interface BotTerms {
  clock: Clock;
  /** How many moves were drawn. */
  opening?: number;
  /** Whether it was the second of a pair. */
  isReturn?: boolean | undefined;
  reference?: string | undefined;
  isTry?: true | undefined;
}

/** All that a battle's record holds, except the rounds. */
export interface Battle<Entry = object> extends BattleStart {
  checksum: number;
  winner: Side | null;
  players: Pair<BattlePlayer<Entry>>;
  // The rest is for games with moves. Lists have only the reason.
  reason?: Reason | 'running' | undefined;
  /** From the end on: the JSON text of `SeatedMove[]`. A long battle is read without it; see `History.withMoves`. */
  moves?: string | undefined;
  /** From the end on: the milliseconds that each seat had left. */
  clocks?: Pair<number> | undefined;
  /** The seat that the server plays: in practice, in a try, and for a reference. */
  practiceSeat?: Side | undefined;
  place?: Place | undefined;
  botTerms?: BotTerms | undefined;
}

/** A battle as it was read, with the store's `EPOCH` at that moment. */
export type StoredBattle = Battle<StoredEntry> & { epoch: string };

type Row = Pick<Battle, 'id' | 'game' | 'seed' | 'checksum' | 'winner'> &
  EntryColumns &
  Record<`${SeatName}_${'id' | 'elo_before' | 'elo_after'}` | 'rules_version' | 'played_at', number> & {
    plugins: PluginId[] | null;
    rated: boolean | null;
    reason: Battle['reason'] | null;
    moves?: string | null;
    clocks?: Pair<number> | null;
    practice_seat?: Side | null;
    tournament_id?: number | null;
    match?: number;
    bout?: number;
    bot_terms?: BotTerms | null;
  };

type Columns = { [Name in keyof Row]-?: Row[Name][] } & { names: Record<number, string>; epoch: string };

const LISTED_COLUMNS = `id, played_at, game, seed, rules_version, plugins, checksum, winner, rated, reason,
  ${ENTRY_COLUMNS},
  first_id, first_elo_before, first_elo_after, second_id, second_elo_before, second_elo_after`;

export const BATTLE_COLUMNS = `${LISTED_COLUMNS}, moves, clocks, practice_seat, tournament_id, match, bout, bot_terms`;
/** The condition of the indexes on a player's history, which a query must repeat to use them. */
const IS_LISTED = "tournament_id is null and practice_seat is null and reason is distinct from 'running'";

const LISTED_AS = 'coalesce(listed_as, id)';

const PLAYED_AT_MS = "round(date_part('epoch', played_at) * 1000)::bigint";

/** A battle's moves can have 8 MB. Only those of a short battle are read along with others. */
export const SHORT_MOVES = 'case when octet_length(moves) <= 16384 then moves end';

const READ_AS: Partial<Record<keyof Row, string>> = { played_at: PLAYED_AT_MS, moves: SHORT_MOVES };

// One row, with a list for each column. Both PostgreSQL and its drivers take far longer over thousands of fields.
function readingOf(columns: string) {
  const keys = columns.split(/,\s*/) as (keyof Row)[];
  const select = `
    select ${keys.map((name) => `json_agg(${READ_AS[name] ?? name}) as ${name}`)},
      (select json_object_agg(p.id, username) from players p
       where p.id = any(array_agg(first_id) || array_agg(second_id))) as names, ${EPOCH}`;
  return { keys, select };
}
const [WHOLE, LISTED] = [readingOf(BATTLE_COLUMNS), readingOf(LISTED_COLUMNS)];

export const AFTER_EVERY_BATTLE = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

async function readBattles(
  sql: Sql,
  { keys, select }: typeof WHOLE,
  from: string,
  values: readonly unknown[],
): Promise<StoredBattle[]> {
  const [columns] = await sql.query<Columns>(`${select} from ${from} having count(*) > 0`, values);
  return (columns?.id ?? []).map((_, index) => {
    const { names, epoch } = columns as Columns;
    const row = rowAt(columns as Columns, keys, index);
    const entries = storedEntriesIn(row);
    const reference = row.bot_terms?.reference;
    const rivalsName = (id: number) => (reference ? referenceName(reference) : practiceRivalName(names[id]));
    const player = (side: Side, id: number, eloBefore: number, eloAfter: number) => ({
      id,
      name: side === row.practice_seat ? rivalsName(id) : (names[id] as string),
      entry: entries[side],
      eloBefore,
      eloAfter,
    });
    return {
      epoch,
      id: row.id,
      game: row.game,
      playedAtMs: row.played_at,
      seed: row.seed,
      rulesVersion: row.rules_version,
      plugins: row.plugins ?? [],
      checksum: row.checksum,
      winner: row.winner,
      isRated: row.rated ?? true,
      reason: row.reason ?? undefined,
      moves: row.moves ?? undefined,
      clocks: row.clocks ?? undefined,
      practiceSeat: row.practice_seat ?? undefined,
      botTerms: row.bot_terms ?? undefined,
      place: row.tournament_id
        ? ({ tournament: row.tournament_id, match: row.match, ordinal: row.bout } as Place)
        : undefined,
      players: [
        player(0, row.first_id, row.first_elo_before, row.first_elo_after),
        player(1, row.second_id, row.second_elo_before, row.second_elo_after),
      ],
    };
  });
}

function rowAt(columns: Columns, keys: readonly (keyof Row)[], index: number): Row {
  const row: Record<string, unknown> = {};
  for (const name of keys) row[name] = columns[name][index];
  return row as Row;
}

/** The battles come back in any order. */
export function findBattles(sql: Sql, ids: readonly string[]): Promise<StoredBattle[]> {
  return readBattles(sql, WHOLE, 'battles where id = any($1::uuid[])', [ids]);
}

export interface BattleFilter {
  playerId: number;
  game: string | undefined;
  opponentId: number | undefined;
}

/** Newest first, and the rated ones in the order in which they changed the Elo. */
export function listBattles(
  db: Database,
  { playerId, game, opponentId }: BattleFilter,
  beforeId: string,
  limit: number,
): Promise<StoredBattle[]> {
  const filter = game === undefined && opponentId === undefined ? [] : [game ?? null, opponentId ?? null];
  const before = `coalesce((select listed_as from battles where id = $2), $2)`;
  const onSeat = (own: SeatName, other: SeatName) => `(
    select * from battles where ${own}_id = $1 and (${own}_id, ${LISTED_AS}) < ($1, ${before}) and ${IS_LISTED}
      ${filter.length > 0 ? `and (game = $4) is not false and (${other}_id = $5) is not false` : ''}
    order by ${LISTED_AS} desc limit $3)`;
  const both = `select * from (${onSeat('first', 'second')} union all ${onSeat('second', 'first')}) seats
    order by ${LISTED_AS} desc limit $3`;
  return readBattles(filter.length > 0 ? db : db.reads, LISTED, `(${both}) page`, [
    playerId,
    beforeId,
    limit,
    ...filter,
  ]);
}
