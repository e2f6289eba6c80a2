// The queue of battles between two bots. Lock the tournament before any change to it.
// Each join here also lists its keys. A plan that was made while a table was empty would otherwise go on reading all of it.
import { CHANNELS, type Sql } from '../../db/backends/backend.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { faultsWith } from '../../db/queries/faults.js';
import type { Clock, Pair, Side } from '../../games/game.js';
import type { Rules } from '../../games/game-list.js';
import { NEW_STANDING } from '../../games/ratings.js';
import type { BotResult, CountedRow, QueueRow, Wish } from '../rules/queued.js';

/** While a tournament's results keep coming, its step counts them this often. */
const COUNT_EVERY = "interval '0.5 seconds'";
/** Each battle takes this much weight from the earlier ones, so that the pace follows a change in the number of servers. */
const PACE_DECAY = 0.98;

export interface BotSeat {
  /** 0 for a reference, and for the computer, whose entry has no bot. */
  player: number;
  elo: number;
  stored: StoredEntry;
  /** Its source is among the bots of its owner. */
  reference?: { name: string; owner: number };
}

/** For a battle in which ratings play no part. It leaves all behind that the queue does not need, such as a source. */
export function botSeatOf(player: number, { deck, boost, text, botHash }: StoredEntry): BotSeat {
  return { player, elo: NEW_STANDING.elo, stored: { deck, boost, text, botHash } };
}

/** The last two are matches against a reference, in the stage of that name. */
export type SidePurpose = 'trial' | 'try' | 'ladder' | 'rounds';

export interface QueuedBattle extends Omit<Wish, 'seats'> {
  tournament: number;
  /** The player who has caused it. In a round, 0. */
  payer: number;
  /** How many of the tournament's usual battles its payer may be ahead of an even share. */
  headStart: number;
  rules: Rules;
  botClock: Clock;
  seats: Pair<BotSeat>;
  /** Only in a match that counts in no table. `seat` is that of the payer's bot. */
  side?: { id: number; purpose: SidePurpose; seat: Side };
}

export async function queueBattles(sql: Sql, battles: readonly QueuedBattle[]): Promise<void> {
  if (battles.length === 0) return;
  const rows = battles.map((battle) => ({
    tournament_id: battle.tournament,
    payer: battle.payer,
    match_key: battle.matchKey,
    ordinal: battle.ordinal,
    first_id: battle.seats[0].player,
    second_id: battle.seats[1].player,
    side_match: battle.side?.id,
    setup: battle,
    game: battle.rules.game,
    plugins: battle.rules.plugins,
  }));
  const columns = Object.keys(rows[0] as object);
  const headStarts = Object.fromEntries(battles.map(({ payer, headStart }) => [payer, headStart]));
  // A share that wakes up is raised to the least that is waiting, since staying away earns no credit. But it is never put
  // behind the last in line, or a lone borrower would get its whole head start anew before each round of a final. A share
  // keeps the head start of a side match for as long as that waits.
  await sql.query(
    `with queued as (
       insert into bot_battles (${columns}, due_at)
       select ${columns}, now() from json_populate_recordset(null::bot_battles, $1::text::json)
       on conflict do nothing returning tournament_id, payer
     ), woken as (
       select t.id, payer, ($2::text::jsonb -> payer::text)::float8 * coalesce(timed_used_ms / nullif(timed_battles, 0), 1000) as ahead_ms
       from (select distinct * from queued) q join tournaments t on t.id = tournament_id
     ), others as (
       select min(used_ms) filter (where is_waiting) as least_ms, max(used_ms) as most_ms,
         max(used_ms - head_start_ms) filter (where is_waiting) as last_in_line_ms
       from bot_shares
     ), shared as (
       insert into bot_shares as s (tournament_id, payer, used_ms, head_start_ms)
       select id, payer, coalesce(least(least_ms, last_in_line_ms + ahead_ms), most_ms, 0), ahead_ms from woken, others
       on conflict (tournament_id, payer) do update
       set used_ms = greatest(s.used_ms, excluded.used_ms), is_waiting = true, head_start_ms = greatest(excluded.head_start_ms, (
         select s.head_start_ms from bot_battles
         where tournament_id = s.tournament_id and payer = s.payer and side_match is not null and due_at is not null limit 1))
     )
     select pg_notify('${CHANNELS.work}', 'bot_battles')::text`,
    [JSON.stringify(rows), JSON.stringify(headStarts)],
  );
}

/**
 * Chooses the `$1` rows to take. One that was in hand whenever a server died may be the cause, as a plugin can end a process.
 * It is never given up, but tried less and less often.
 */
export const nextBotBattles = (isFree: string) => `
  select id from (select * from bot_shares where is_waiting order by used_ms - head_start_ms) share, lateral (
    select id from bot_battles where tournament_id = share.tournament_id and payer = share.payer and ${isFree}
      and (tries > 3 and json_array_length(plugins) > 0 and held_until > now() - least(tries * tries, 600) * interval '1 second') is not true
    order by side_match desc nulls last, id limit $1 for no key update skip locked) waiting
  limit $1`;

/** In the order asked. */
export async function readQueued(sql: Sql, ids: readonly string[]): Promise<(QueuedBattle | undefined)[]> {
  const rows = await sql.query<{ id: string; setup: QueuedBattle }>(
    'select id::text, setup from bot_battles where id = any($1::bigint[]) and due_at is not null',
    [ids],
  );
  const byId = new Map(rows.map(({ id, setup }) => [id, setup]));
  return ids.map((id) => byId.get(id));
}

/** The rows of the matches that count in the table. */
export function readQueue(
  sql: Sql,
  tournament: number,
): Promise<(QueueRow & Record<'first' | 'second', number>)[]> {
  return sql.query(
    `select id, payer, match_key as "matchKey", ordinal, first_id as first, second_id as second, result
     from bot_battles where tournament_id = $1 and side_match is null`,
    [tournament],
  );
}

export interface FinishedRow {
  id: string;
  result: BotResult;
  battle_id?: string | undefined;
  fault_player?: number | undefined;
  /** The JSON of its `Reason` and `Output`. */
  fault?: string | undefined;
  /** In a trial or a try, the JSON of a `BotReport`. */
  report?: string | undefined;
}

/** Returns the ids of the rows that had no result yet, and have not been dropped. */
export async function putResults(sql: Sql, rows: readonly FinishedRow[]): Promise<Set<string>> {
  const stored = await sql.query<{ id: string }>(
    `update bot_battles b set (result, battle_id, fault_player, fault, report, due_at) = (n.result::json, n.battle_id, n.fault_player, n.fault, n.report, null)
     from json_to_recordset($1::text::json) n (id bigint, result text, battle_id uuid, fault_player int, fault text, report text)
     where b.id = n.id and b.id = any($2::bigint[]) and b.result is null returning b.id::text`,
    [
      JSON.stringify(rows.map((row) => ({ ...row, result: JSON.stringify(row.result) }))),
      rows.map(({ id }) => id),
    ],
  );
  return new Set(stored.map(({ id }) => id));
}

/** What some of one payer's battles have just taken of threads' time. */
export interface Usage extends Pick<QueuedBattle, 'tournament' | 'payer'> {
  usedMs: number;
  /** The battles that show the tournament's pace: their number, their time, and how long ago the first began. */
  timed: Record<'battles' | 'usedMs' | 'spanMs', number>;
  /** Whether any is for a step to count. */
  isForStep: boolean;
}

/**
 * Books the time. A round has the shares of all its players. If the step has something to count, the tournament becomes
 * due: at once if somebody waits for that, and otherwise soon.
 */
export async function bookUsage(
  sql: Sql,
  { tournament, payer, usedMs, timed, isForStep }: Usage,
): Promise<void> {
  await sql.query(
    `with booked as (
       update bot_shares set used_ms = used_ms + $7::float8 / (select case when $2 = 0 then players else 1 end from tournaments where id = $1),
         is_waiting = exists (select from bot_battles where tournament_id = $1 and payer = $2 and due_at is not null)
       where tournament_id = $1 and payer = $2 returning is_waiting)
     update tournaments set wakes = wakes + $8::bool::int, timed_at = clock_timestamp(),
       due_at = least(due_at, case
         when not $8 then null
         when not (select is_waiting from booked) and ($2 = 0
           or exists (select from tournament_entries where player_id = $2 and tournament_id = $1 and placed_for is distinct from queued)
           or not exists (select from bot_shares where tournament_id = $1 and payer <> $2 and is_waiting))
         then now() else now() + ${COUNT_EVERY} end),
       timed_battles = timed_battles * $6 + $3::int, timed_used_ms = timed_used_ms * $6 + $4::float8,
       timed_ms = timed_ms * $6 + least($5, date_part('epoch', clock_timestamp() - timed_at) * 1000)
     where id = $1 and $3::int > 0`,
    [
      tournament,
      payer,
      timed.battles,
      timed.usedMs,
      timed.spanMs,
      PACE_DECAY ** timed.battles,
      usedMs,
      isForStep,
    ],
  );
}

/** For time whose battle was dropped. Without this, whoever keeps replacing a slow bot would never pay for it. */
export async function bookWaste(
  sql: Sql,
  { tournament, payer }: QueuedBattle,
  usedMs: number,
): Promise<void> {
  await sql.query(
    'update bot_shares set used_ms = used_ms + $3 where tournament_id = $1 and payer = $2 and payer <> 0',
    [tournament, payer, usedMs],
  );
}

/** Takes the rows off the queue, puts their battles into their matches, and gives their faults to the bots' owners. */
export async function fileCounted(sql: Sql, tournament: number, rows: readonly CountedRow[]): Promise<void> {
  if (rows.length === 0) return;
  const added = `array(select concat('{"Match":', match, ',', substr(fault, 2)) from counted where fault_player = player_id order by id)`;
  await sql.query(
    `with counted as (
       delete from bot_battles b using json_to_recordset($2::text::json) c (id bigint, match int, repeats int)
       where b.id = c.id and b.id = any($3::bigint[]) returning b.*, c.match, c.repeats
     ), listed as (
       update battles b set match = c.match, repeats = c.repeats from counted c
       where b.id = c.battle_id and b.id = any(array(select battle_id from counted))
     )
     update tournament_entries set faults = ${faultsWith(added)}
     where player_id = any(array(select fault_player from counted where fault is not null)) and tournament_id = $1`,
    [tournament, JSON.stringify(rows), rows.map(({ id }) => id)],
  );
}

/**
 * Drops a tournament's rows, with the battles that were played for them. Without `sideMatches` it takes those that count
 * in the table: all, or those of a player or with these ids.
 */
export async function dropBotBattles(
  sql: Sql,
  tournament: number,
  {
    player,
    ids,
    sideMatches,
  }: { player?: number; ids?: readonly number[]; sideMatches?: readonly number[] } = {},
): Promise<void> {
  await sql.query(
    `with dropped as (
       delete from bot_battles where tournament_id = $1 and ($2::int in (first_id, second_id)) is not false
         and (id = any($3::bigint[])) is not false and coalesce(side_match, 0) = any($4::bigint[]) returning battle_id)
     delete from battles where id = any(array(select battle_id from dropped))`,
    [tournament, player ?? null, ids ?? null, sideMatches ?? [0]],
  );
  await sql.query(
    `update bot_shares set is_waiting = false where tournament_id = $1 and is_waiting
       and payer not in (select payer from bot_battles where tournament_id = $1 and due_at is not null)`,
    [tournament],
  );
}
